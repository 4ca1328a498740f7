// Ebitengine on gameloop: ten ticks a second, drawn smoothly. Space turns the
// square round, and Escape quits. To show two background policies, the game
// stops while the window is unfocused, and ticks on while it is minimized.
package main

import (
	"context"
	"fmt"
	"image/color"
	"log"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

type game struct {
	angle gameloop.Interpolated
	turns int
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	if in.Keys.Pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	for key, down := range in.Keys.Changes() {
		if key == ebiten.KeySpace && down {
			g.turns++
		}
	}
	g.angle.Set(g.angle.Current + float64(1-g.turns%2*2)*2*tick.Delta.Seconds())
	ebiten.SetWindowTitle(fmt.Sprintf("ebitengine: %d turns, tick %d", g.turns, tick.Index))
	return nil
}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	sin, cos := math.Sincos(g.angle.At(frame.Alpha))
	screen.Fill(color.RGBA{R: 16, G: 20, B: 28, A: 255})
	vector.FillRect(screen, float32(300+150*cos), float32(220+150*sin), 40, 40, color.RGBA{R: 79, G: 214, B: 156, A: 255}, false)
}

func (*game) Layout(int, int) (int, int) { return 640, 480 }

func main() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(10)})
	if err != nil {
		log.Fatal(err)
	}
	config := ebitenloop.Config{Unfocused: gameloop.BackgroundPause, Hidden: gameloop.BackgroundTick}
	if err := ebitenloop.Run(context.Background(), loop, &game{}, config); err != nil {
		log.Fatal(err)
	}
}
