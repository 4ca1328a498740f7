// Noughts is noughts and crosses, which takes no CPU while nothing moves. The arrow keys move the blinking cursor,
// and Space places a mark. It prints how many frames it has drawn when Escape ends it.
package main

import (
	"context"
	"fmt"
	"image/color"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

const (
	cell      = 80
	blink     = 500 * time.Millisecond
	growTicks = 15
)

var green, blue = color.RGBA{79, 214, 156, 255}, color.RGBA{90, 169, 255, 255}

type mark struct {
	turn int // from 1, or 0 for an empty square
	size gameloop.Motion[float32]
}

type game struct {
	loop         *gameloop.Loop
	marks        [9]mark
	cursor, turn int
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	for i, key := range []ebiten.Key{ebiten.KeyUp, ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyDown} {
		if in.Keys.Pressed(key) {
			g.cursor = (g.cursor + []int{6, 8, 1, 3}[i]) % 9
		}
	}
	if in.Keys.Pressed(ebiten.KeySpace) && g.marks[g.cursor].turn == 0 {
		g.turn++
		g.marks[g.cursor].turn = g.turn
	}
	for i := range g.marks {
		if m := &g.marks[i]; m.turn > 0 && m.size.Current < 1 {
			m.size.Set(tick, min(m.size.Current+1.0/growTicks, 1))
			g.loop.RequestFrame(0) // It is still growing.
		}
	}
	if in.Keys.Pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	return nil
}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	screen.Fill(color.Gray{24})
	for i := range g.marks {
		x, y, reach := float32(i%3*cell+cell/2), float32(i/3*cell+cell/2), g.marks[i].size.At(frame)*cell/3
		vector.StrokeRect(screen, x-cell/2, y-cell/2, cell, cell, 2, green, false)
		if turn := g.marks[i].turn; turn%2 == 1 {
			vector.StrokeLine(screen, x-reach, y-reach, x+reach, y+reach, 4, blue, true)
			vector.StrokeLine(screen, x-reach, y+reach, x+reach, y-reach, 4, blue, true)
		} else if turn > 0 {
			vector.StrokeCircle(screen, x, y, reach, 4, blue, true)
		}
	}
	// Game time stands still while the loop idles, so the cursor blinks by the loop's clock.
	now := g.loop.Now()
	if now/blink%2 == 0 {
		vector.StrokeRect(screen, float32(g.cursor%3*cell+5), float32(g.cursor/3*cell+5), cell-10, cell-10, 2, color.White, false)
	}
	g.loop.RequestFrame(blink - now%blink)
}

func (*game) Layout(int, int) (int, int) { return 3 * cell, 3 * cell }

func main() {
	loop, _ := gameloop.New(gameloop.Config{OnDemand: true}) // That is valid.
	ebiten.SetWindowTitle("noughts")
	if err := ebitenloop.Run(context.Background(), loop, &game{loop: loop, cursor: 4}, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
	stats := loop.Stats()
	fmt.Printf("%d frames, and %.1f s idle\n", stats.Frames, stats.Idle.Seconds())
}
