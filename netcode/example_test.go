package netcode_test

import (
	"fmt"
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

type toServer struct {
	Stamp  netcode.Stamp
	First  int64
	Inputs []int8 // of the ticks from First; the earlier ones are repeats, in case of loss
}

type toClient struct {
	Report netcode.Report
	Tick   int64
	Hero   Hero
}

// A Hero is the part of the game that a client predicts.
type Hero struct{ X float64 }

func (h *Hero) Update(_ gameloop.Tick, stick int8) { h.X += float64(stick) }
func (h *Hero) Save(into *Hero)                    { *into = *h }
func (h *Hero) Restore(from *Hero)                 { *h = *from }
func (h *Hero) Checksum() uint64                   { return math.Float64bits(h.X) }

// A server and a client, 80 ms apart, on virtual time.
func Example() {
	var network looptest.Network
	serverMachine, _ := network.NewMachine(looptest.MachineConfig{Drift: 200e-6})
	clientMachine, _ := network.NewMachine(looptest.MachineConfig{})
	serverLoop, _ := gameloop.New(gameloop.Config{Clock: serverMachine})
	clientLoop, _ := gameloop.New(gameloop.Config{Clock: clientMachine})
	var up *looptest.Link[toServer]
	var down *looptest.Link[toClient]
	var hero, predicted Hero
	readStick, draw, blend := func() int8 { return 1 }, func(float64) {}, func(float64) {}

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
			hero.Update(tick, in)
		}
		if frame.Index%3 == 0 { // Also in a pause, so that clients wait.
			down.Send(toClient{remote.Report(), serverLoop.NextTick() - 1, hero})
		}
	}

	client, _ := netcode.NewClient(clientLoop, netcode.ClientConfig{})
	predictor, snapshots := netcode.NewPredictor(clientLoop, &predicted), netcode.NewSnapshots[Hero](clientLoop)
	clientReceives := func(p toClient) {
		client.Receive(p.Report)
		snapshots.Put(p.Tick, p.Hero)
		if c := predictor.Correct(p.Tick, &p.Hero); c.Wrong {
			blend(c.Was.X - predicted.X)
		}
	}
	clientFrame := func(frame gameloop.Frame) {
		joined := client.Update(frame)
		for tick := range clientLoop.Ticks() {
			p := toServer{Stamp: client.Stamp()} // Only the stamp counts before joining.
			if joined {
				predictor.Tick(tick, readStick())
				p.First, p.Inputs = predictor.Recent(16)
			}
			up.Send(p)
		}
		if from, to, alpha, ok := snapshots.Around(); ok {
			draw(from.X + (to.X-from.X)*alpha)
		}
	}

	link := looptest.LinkConfig{Delay: 38 * time.Millisecond, Jitter: 4 * time.Millisecond, Loss: 0.02}
	up, _ = looptest.NewLink(&network, link, serverReceives)
	down, _ = looptest.NewLink(&network, link, clientReceives)
	serverMachine.Drive(serverLoop, serverFrame)
	clientMachine.Drive(clientLoop, clientFrame)
	network.Run(time.Minute)

	fmt.Println(client.Stats().RTT.Round(10*time.Millisecond), hero.X > 0.99*3600, predicted.X > hero.X)
	// Output: 80ms true true
}
