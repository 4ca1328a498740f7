// Client plays the example server's game, on the desktop or in a browser. It predicts
// its own disc, corrects that by each snapshot, and draws the others a little in the
// past. Arrows move and Escape quits. Try -lag 150ms -loss 0.1.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"log"
	"net/url"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/examples/server/arena"
	"github.com/gameloop-go/gameloop/netcode"
)

const (
	remembered = 256 // ticks of inputs, and of snapshots
	repeated   = 16  // inputs in each packet
)

type game struct {
	loop     *gameloop.Loop
	client   *netcode.Client
	playout  *netcode.Playout
	link     link
	incoming chan arena.ToClient

	joined    bool
	inputs    *netcode.Buffer[arena.Input]
	snapshots *netcode.Buffer[arena.Snapshot]
	me        arena.Player // predicted
	x, y      gameloop.Interpolated
}

// receive runs on the network's goroutine.
func (g *game) receive(packet arena.ToClient) {
	if g.loop.SetTickRate(packet.Rate) == nil {
		g.client.Receive(packet.Report)
		offer(g.incoming, packet)
	}
}

func (g *game) UpdateFrame(frame gameloop.Frame) error {
	g.joined = g.client.Update(frame)
	for len(g.incoming) > 0 {
		packet := <-g.incoming
		g.playout.Receive(packet.Tick)
		g.snapshots.MoveTo(int64(g.playout.Position()) - remembered/2)
		g.snapshots.Put(packet.Tick, packet.Snapshot)
		g.reconcile(packet)
	}
	return nil
}

// reconcile starts from where the server had us, and runs the later inputs again.
func (g *game) reconcile(packet arena.ToClient) {
	g.me, _ = packet.Find(packet.You)
	next := g.loop.NextTick()
	for index := max(packet.Tick+1, next-remembered); index < next; index++ {
		in, _ := g.inputs.Get(index)
		g.me.Move(packet.Rate.Tick(index), in)
	}
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	if in.Keys.Pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	packet := arena.ToServer{Stamp: g.client.Stamp(), First: tick.Index + 1 - repeated}
	if g.joined {
		// Pressed keeps a tap that was over within the tick.
		key := func(k ebiten.Key) bool { return in.Keys.Down(k) || in.Keys.Pressed(k) }
		input := arena.Input{Left: key(ebiten.KeyLeft), Right: key(ebiten.KeyRight), Up: key(ebiten.KeyUp), Down: key(ebiten.KeyDown)}
		g.inputs.MoveTo(tick.Index + 1 - remembered)
		g.inputs.Put(tick.Index, input)
		g.me.Move(tick, input)
		for index := packet.First; index <= tick.Index; index++ {
			earlier, _ := g.inputs.Get(index)
			packet.Inputs = append(packet.Inputs, earlier)
		}
	}
	g.x.Set(g.me.X)
	g.y.Set(g.me.Y)
	g.link.send(packet)
	return nil
}

func main() {
	server := flag.String("server", "ws://127.0.0.1:8080", "the server's `URL`")
	room := flag.String("room", "lobby", "the room's `name`")
	lag := flag.Duration("lag", 0, "add this to the round trip")
	loss := flag.Float64("loss", 0, "lose this `share` of packets, from 0 to 1")
	flag.Parse()
	address := *server + "/play?" + url.Values{"room": {*room}, "token": {rand.Text()}}.Encode()
	if err := play(address, *lag, *loss); err != nil {
		log.Fatal(err)
	}
}

func play(address string, lag time.Duration, loss float64) error {
	loop, err := gameloop.New(gameloop.Config{})
	if err != nil {
		return err
	}
	g := &game{
		loop: loop, playout: netcode.NewPlayout(loop),
		link: link{lag / 2, loss, make(chan arena.ToServer, 64)}, incoming: make(chan arena.ToClient, 64),
		inputs: netcode.NewBuffer[arena.Input](remembered), snapshots: netcode.NewBuffer[arena.Snapshot](remembered),
	}
	if g.client, err = netcode.NewClient(loop, netcode.ClientConfig{}); err != nil {
		return err
	}
	go g.link.run(address, g.receive)
	ebiten.SetWindowTitle("arena: connecting")
	ebiten.SetWindowSize(3*arena.Width/2, 3*arena.Height/2)
	return ebitenloop.Run(context.Background(), loop, g, ebitenloop.Config{Hidden: gameloop.BackgroundTick})
}
