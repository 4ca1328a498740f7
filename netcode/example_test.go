package netcode_test

import (
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

type toServer struct {
	Stamp  netcode.Stamp
	First  int64
	Inputs [8]int8 // of the ticks from First; the earlier ones are repeats, in case of loss
}

type toClient struct {
	Report netcode.Report
	Tick   int64
	X      float64
}

// A server and a client, 80 ms apart, on virtual time.
func Example() {
	var network looptest.Network
	serverMachine, _ := network.NewMachine(looptest.MachineConfig{Drift: 200e-6})
	clientMachine, _ := network.NewMachine(looptest.MachineConfig{})
	serverLoop, _ := gameloop.New(gameloop.Config{Clock: serverMachine})
	clientLoop, _ := gameloop.New(gameloop.Config{Clock: clientMachine})
	var up *looptest.Link[toServer]
	var down *looptest.Link[toClient]
	var x float64
	readStick, draw := func() int8 { return 1 }, func(float64) {}

	remote, inputs := netcode.NewRemote(serverLoop), netcode.NewBuffer[int8](128) // for each client
	inputs.MoveTo(serverLoop.NextTick())
	serverReceives := func(p toServer) {
		remote.Receive(p.Stamp)
		for i, in := range p.Inputs {
			inputs.Put(p.First+int64(i), in)
		}
	}
	serverFrame := func(frame gameloop.Frame) {
		for tick := range serverLoop.Ticks() {
			in, _ := inputs.Take(tick.Index) // It is zero if it is late.
			x += float64(in)
		}
		if frame.Index%3 == 0 { // Also in a pause, so that clients wait.
			down.Send(toClient{remote.Report(), serverLoop.NextTick() - 1, x})
		}
	}

	client, _ := netcode.NewClient(clientLoop, netcode.ClientConfig{})
	playout, snapshots := netcode.NewPlayout(clientLoop), netcode.NewBuffer[float64](128)
	sent := netcode.NewBuffer[int8](128)
	var predicted float64
	reconcile := func(p toClient) {
		predicted = p.X
		next := clientLoop.NextTick()
		for index := max(p.Tick+1, next-128); index < next; index++ {
			in, _ := sent.Get(index)
			predicted += float64(in)
		}
	}
	clientReceives := func(p toClient) {
		client.Receive(p.Report)
		playout.Receive(p.Tick)
		snapshots.MoveTo(int64(playout.Position()) - 64)
		snapshots.Put(p.Tick, p.X)
		reconcile(p)
	}
	clientFrame := func(frame gameloop.Frame) {
		joined := client.Update(frame)
		for tick := range clientLoop.Ticks() {
			p := toServer{Stamp: client.Stamp(), First: -8} // Only the stamp counts before joining.
			if joined {
				sent.MoveTo(tick.Index - 127)
				stick := readStick()
				sent.Put(tick.Index, stick)
				predicted += float64(stick)
				p.First = tick.Index - 7
				for i := range p.Inputs {
					p.Inputs[i], _ = sent.Get(p.First + int64(i))
				}
			}
			up.Send(p)
		}
		if from, to, alpha, ok := snapshots.Around(playout.Position()); ok {
			draw(from + (to-from)*alpha)
		}
	}

	link := looptest.LinkConfig{Delay: 38 * time.Millisecond, Jitter: 4 * time.Millisecond, Loss: 0.02}
	up, _ = looptest.NewLink(&network, link, serverReceives)
	down, _ = looptest.NewLink(&network, link, clientReceives)
	serverMachine.Drive(serverLoop, serverFrame)
	clientMachine.Drive(clientLoop, clientFrame)
	network.Run(time.Minute)

	fmt.Println(client.Stats().RTT.Round(10*time.Millisecond), x > 0.99*3600, predicted > x)
	// Output: 80ms true true
}
