// Rollback is table tennis for two, over UDP, with no server. Up and Down move, and
// Escape quits. Start it twice, and add -delay 60ms -loss 0.1 to try a bad network:
//
//	go run ./rollback -player 0
//	go run ./rollback -player 1
package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"image/color"
	"log"
	"math/rand/v2"
	"net"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/rollback"
)

var (
	me     = flag.Int("player", 0, "0 for the left, or 1 for the right")
	listen = flag.String("listen", "", "our `address`; the default is 127.0.0.1:7000, or 7001 for player 1")
	peer   = flag.String("peer", "", "the other player's `address`; the default is the other of those")
	delay  = flag.Duration("delay", 0, "delay each packet that we send by this")
	loss   = flag.Float64("loss", 0, "lose this `share` of the packets that we send, from 0 to 1")
)

type game struct {
	world   world
	session *rollback.Session[rollback.Buttons, world]
	status  string
}

func (g *game) UpdateMenu(frame gameloop.Frame, in *ebitenloop.FrameInput) error {
	if in.Keys.Pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	return g.session.Update(frame)
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	buttons := rollback.Buttons(0).With(up, in.Keys.Down(ebiten.KeyUp)).With(down, in.Keys.Down(ebiten.KeyDown))
	return g.session.Tick(tick, buttons)
}

func (g *game) Draw(screen *ebiten.Image, _ gameloop.Frame) {
	w, stats := &g.world, g.session.Stats()
	for i, c := range [...]color.RGBA{{79, 214, 156, 255}, {90, 169, 255, 255}} {
		vector.FillRect(screen, float32(paddleX-6+i*(width-2*paddleX+6)), float32(w.Paddles[i]-paddleHeight/2), 6, paddleHeight, c, false)
	}
	vector.FillRect(screen, float32(w.X-2), float32(w.Y-2), 4, 4, color.White, false)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("%d : %d", w.Scores[0], w.Scores[1]), width/2-15, 4)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("%s  RTT %d ms  delay %d  rollback %.1f", g.status, stats.RTT.Milliseconds(), stats.Delay, stats.Depth), 20, height-18)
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
	g := &game{world: world{Paddles: [2]int32{height / 2, height / 2}, X: width / 2, Y: height / 2, DX: 2, DY: 1}, status: "waiting"}
	g.session, err = rollback.New(loop, &g.world, rollback.Config[rollback.Buttons, world]{
		Peer: *me, Version: "tennis 1", Delay: rollback.AutoDelay,
		Send:    func(_ int, packet []byte) { send(conn, packet) },
		OnEvent: func(e rollback.Event) { g.status = e.Kind.String() },
		OnConfirm: func(c rollback.Confirmed[rollback.Buttons, world]) {
			if c.Tick.Index%120 == 0 {
				fmt.Printf("tick %d: paddles %v, checksum %08x\n", c.Tick.Index, c.State.Paddles, c.Checksum)
			}
		},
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
