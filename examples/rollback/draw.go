package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
)

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	w := g.exchange()
	screen.Fill(color.RGBA{R: 16, G: 20, B: 28, A: 255})
	for i, y := range w.Paddles {
		c := color.RGBA{R: 90, G: 169, B: 255, A: 255}
		if i == g.me {
			c = color.RGBA{R: 79, G: 214, B: 156, A: 255}
		}
		vector.FillRect(screen, float32(paddleX-6+i*(width-2*paddleX+6)), float32(y-paddleHeight/2), 6, paddleHeight, c, false)
	}
	vector.FillRect(screen, float32(w.X-2), float32(w.Y-2), 4, 4, color.White, false)

	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("%d : %d", w.Scores[0], w.Scores[1]), width/2-15, 4)
	stats := g.peers.Stats(0)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("RTT %d ms  lead %d ms  guessing %d ticks",
		stats.RTT.Milliseconds(), stats.Lead.Milliseconds(), g.loop.NextTick()-g.settledTo), 4, height-18)
	if frame.Held {
		ebitenutil.DebugPrintAt(screen, "Waiting for the other player", width/2-84, height/3)
	}
}

func (*game) Layout(int, int) (int, int) { return width, height }
