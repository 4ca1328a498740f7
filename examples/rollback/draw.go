package main

import (
	"fmt"
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
)

var colors = [...]color.RGBA{{79, 214, 156, 255}, {90, 169, 255, 255}}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	w := g.world
	for cue := range w.hits.News() { // A game with sound would play it here.
		if g.flashes[cue.What] = 150 * time.Millisecond; cue.TakenBack {
			g.flashes[cue.What] = 0
		}
	}
	for i, p := range w.paddles {
		at, fill := g.easer.At(frame, &p.at), colors[i]
		if g.flashes[i] -= frame.RealDelta; g.flashes[i] > 0 {
			fill = color.RGBA{255, 255, 255, 255}
		}
		vector.FillRect(screen, float32(at.X-3), float32(at.Y-paddleHeight/2), 6, paddleHeight, fill, false)
	}
	at := g.easer.At(frame, &w.ball.at)
	vector.FillRect(screen, float32(at.X-2), float32(at.Y-2), 4, 4, color.White, false)

	stats := g.session.Stats()
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("%d : %d", w.paddles[0].score, w.paddles[1].score), width/2-15, 4)
	ebitenutil.DebugPrintAt(screen, g.news(), 20, height-34)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("RTT %d ms  delay %d  rollback %.1f", stats.RTT.Milliseconds(), stats.Delay, stats.Depth), 20, height-18)
}

func (g *game) news() string {
	if progress := g.session.Progress(); progress < 1 {
		return fmt.Sprintf("catching up: %.0f%%", 100*progress)
	}
	for wait := range g.session.Waiting() {
		return fmt.Sprintf("waiting: player %d %v", wait.Peer, wait.Reason)
	}
	return g.status
}
