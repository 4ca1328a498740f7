// Rollback is table tennis for two, over UDP, with no server. Up and Down move, R asks for a rematch, and
// Escape quits. Start it twice, and add -delay 60ms -loss 0.1 to try a bad network:
//
//	go run ./rollback -player 0
//	go run ./rollback -player 1
//
// Kill one and start it again: the other waits, and the match goes on.
package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/netcode"
	"github.com/gameloop-go/gameloop/rollback"
	"github.com/gameloop-go/gameloop/snapshot"
)

var (
	me     = flag.Int("player", 0, "0 for the left, or 1 for the right")
	listen = flag.String("listen", "", "our `address`; the default is 127.0.0.1:7000, or 7001 for player 1")
	peer   = flag.String("peer", "", "the other player's `address`; the default is the other of those")
	delay  = flag.Duration("delay", 0, "delay each packet that we send by this")
	loss   = flag.Float64("loss", 0, "lose this `share` of the packets that we send, from 0 to 1")
	points = flag.Int("points", 11, "the score that wins")
)

type game struct {
	world   *world
	session *rollback.Session[rollback.Buttons, snapshot.State]
	easer   *netcode.Easer[point]
	flashes [2]time.Duration // what is left of each paddle's
	status  string
	over    bool
}

func (g *game) UpdateMenu(frame gameloop.Frame, in *ebitenloop.FrameInput) error {
	switch {
	case in.Keys.Pressed(ebiten.KeyEscape):
		return ebiten.Termination
	case in.Keys.Pressed(ebiten.KeyR):
		g.over = false
		return g.session.Rematch()
	}
	return g.session.Update(frame)
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	buttons := rollback.Buttons(0).With(up, in.Keys.Down(ebiten.KeyUp)).With(down, in.Keys.Down(ebiten.KeyDown))
	return g.session.Tick(tick, buttons)
}

// confirm ends the match only in a tick that is final, so both players see the same result.
func (g *game) confirm(c rollback.Confirmed[rollback.Buttons, snapshot.State]) {
	if c.Tick.Index%120 == 0 {
		fmt.Printf("tick %d: checksum %016x\n", c.Tick.Index, c.Checksum)
	}
	if w := g.world; w.winner != nil && c.Tick.Index >= w.wonAt && !g.over {
		g.over, g.status = true, fmt.Sprintf("player %d won at tick %d", w.winner.player, w.wonAt)
		fmt.Println(g.status)
	}
}

func (g *game) hear(e rollback.Event) {
	g.status = fmt.Sprintf("player %d: %v", e.Peer, e.Kind)
	log.Print(g.status)
}

func (*game) Layout(int, int) (int, int) { return width, height }

func main() {
	flag.Parse()
	if err := play(); err != nil {
		log.Fatal(err)
	}
}

func play() error {
	local, err := net.ResolveUDPAddr("udp", cmp.Or(*listen, fmt.Sprint("127.0.0.1:", 7000+*me)))
	if err != nil {
		return err
	}
	conn, err := (&net.Dialer{LocalAddr: local}).DialContext(context.Background(), "udp", cmp.Or(*peer, fmt.Sprint("127.0.0.1:", 7001-*me)))
	if err != nil {
		return err
	}
	loop, _ := gameloop.New(gameloop.Config{}) // The defaults are valid.
	g := &game{world: newWorld(*points, netcode.NewCues[hit](loop)), easer: netcode.NewEaser[point](loop)}
	simulation, err := snapshot.Auto(g.world, g.world.Update)
	if err != nil {
		return err
	}
	g.session, err = rollback.New(loop, simulation, rollback.Config[rollback.Buttons, snapshot.State]{
		Peer: *me, Version: "tennis 2", Delay: rollback.AutoDelay, Wait: time.Minute,
		Send:    func(_ int, packet []byte) { send(conn, packet) },
		OnEvent: g.hear, OnConfirm: g.confirm,
	})
	if err != nil {
		return err
	}
	defer g.session.Leave()
	go func() {
		for packet := make([]byte, rollback.MaxPacket); ; {
			if n, err := conn.Read(packet); err == nil { // It fails while the other player is not there.
				g.session.Receive(1-*me, packet[:n])
			}
		}
	}()
	ebiten.SetWindowTitle(fmt.Sprint("rollback: player ", *me))
	return ebitenloop.Run(context.Background(), loop, g, ebitenloop.Config{Hidden: gameloop.BackgroundTick})
}

// send ignores errors: a packet that fails is one that was lost.
func send(conn net.Conn, packet []byte) {
	switch kept := bytes.Clone(packet); {
	case rand.Float64() < *loss:
	case *delay > 0:
		time.AfterFunc(*delay, func() { _, _ = conn.Write(kept) })
	default:
		_, _ = conn.Write(kept)
	}
}
