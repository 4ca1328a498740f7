package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/examples/server/arena"
)

var (
	green  = color.RGBA{R: 79, G: 214, B: 156, A: 255}
	blue   = color.RGBA{R: 90, G: 169, B: 255, A: 255}
	yellow = color.RGBA{R: 255, G: 194, B: 75, A: 255}
)

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	screen.Fill(color.RGBA{R: 16, G: 20, B: 28, A: 255})
	from, to, alpha, ok := g.snapshots.Around()
	if !ok || !g.joined {
		ebitenutil.DebugPrint(screen, "Connecting...")
		return
	}
	vector.FillCircle(screen, float32(to.CoinX), float32(to.CoinY), arena.Radius/2, yellow, false)
	for _, other := range from.Players {
		if next, ok := to.Find(other.ID); ok && other.ID != g.me.ID {
			drawPlayer(screen, other.X+(next.X-other.X)*alpha, other.Y+(next.Y-other.Y)*alpha, other.Score, blue)
		}
	}
	drawPlayer(screen, g.x.At(frame), g.y.At(frame), g.me.Score, green)

	stats := g.client.Stats()
	ebitenutil.DebugPrint(screen, fmt.Sprintf("RTT %d ms  jitter %d ms  lead %d ms  late %.1f%%  jumps %d",
		stats.RTT.Milliseconds(), stats.Jitter.Milliseconds(), stats.Lead.Milliseconds(), 100*stats.LateShare, stats.Jumps))
	if frame.Index%15 == 0 {
		ebiten.SetWindowTitle(fmt.Sprintf("arena: player %d of %d, x %.0f, tick %d", g.me.ID, len(to.Players), g.me.X, to.Tick))
	}
}

func drawPlayer(screen *ebiten.Image, x, y float64, score int, c color.Color) {
	vector.FillCircle(screen, float32(x), float32(y), arena.Radius, c, false)
	ebitenutil.DebugPrintAt(screen, fmt.Sprint(score), int(x)-3, int(y)-3*arena.Radius)
}

func (*game) Layout(int, int) (int, int) { return arena.Width, arena.Height }
