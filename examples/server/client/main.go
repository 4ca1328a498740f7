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
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/examples/server/arena"
	"github.com/gameloop-go/gameloop/netcode"
)

// repeated is how many inputs go in each packet.
const repeated = 16

type game struct {
	loop      *gameloop.Loop
	client    *netcode.Client
	predictor *netcode.Predictor[arena.Input, arena.Player]
	snapshots *netcode.Snapshots[arena.Snapshot]
	link      link
	incoming  chan arena.ToClient

	joined bool
	me     arena.Player // predicted
	x, y   gameloop.Motion[float64]
}

// receive runs on the network's goroutine.
func (g *game) receive(packet arena.ToClient) {
	if g.loop.SetTickRate(packet.Rate) == nil {
		g.client.Receive(packet.Report)
		g.snapshots.Put(packet.Tick, packet.Snapshot)
		offer(g.incoming, packet)
	}
}

func (g *game) UpdateMenu(frame gameloop.Frame, in *ebitenloop.FrameInput) error {
	if in.Keys.Pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	for g.joined = g.client.Update(frame); len(g.incoming) > 0; {
		packet := <-g.incoming
		me, _ := packet.Find(packet.You)
		g.predictor.Correct(packet.Tick, &me)
	}
	return g.client.Err()
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	packet := arena.ToServer{Stamp: g.client.Stamp()}
	if key := in.Keys.Down; g.joined {
		g.predictor.Tick(tick, arena.Input{Left: key(ebiten.KeyLeft), Right: key(ebiten.KeyRight), Up: key(ebiten.KeyUp), Down: key(ebiten.KeyDown)})
		first, inputs := g.predictor.Recent(repeated)
		packet.First, packet.Inputs = first, slices.Clone(inputs)
	}
	g.x.Set(tick, g.me.X)
	g.y.Set(tick, g.me.Y)
	g.link.send(packet) //gameloop:ignore Sending is no part of the state.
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
		loop: loop, snapshots: netcode.NewSnapshots[arena.Snapshot](loop),
		link: link{lag / 2, loss, make(chan arena.ToServer, 64)}, incoming: make(chan arena.ToClient, 64),
	}
	g.predictor = netcode.NewPredictor(loop, &g.me)
	if g.client, err = netcode.NewClient(loop, netcode.ClientConfig{}); err != nil {
		return err
	}
	go g.link.run(address, g.receive)
	ebiten.SetWindowTitle("arena: connecting")
	ebiten.SetWindowSize(3*arena.Width/2, 3*arena.Height/2)
	return ebitenloop.Run(context.Background(), loop, g, ebitenloop.Config{Hidden: gameloop.BackgroundTick})
}
