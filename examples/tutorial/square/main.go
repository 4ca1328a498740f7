// A square crosses the window.
package main

import (
	"context"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

type game struct{ x gameloop.Motion[float64] }

func (g *game) Update(tick gameloop.Tick, _ *ebitenloop.Input) error {
	g.x.Set(tick, g.x.Current+float64(60*tick.Delta.Seconds()))
	if g.x.Current > 320 {
		g.x.Teleport(-20)
	}
	return nil
}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	vector.FillRect(screen, float32(g.x.At(frame)), 110, 20, 20, color.White, false)
}

func (*game) Layout(int, int) (int, int) { return 320, 240 }

func main() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(10)})
	if err != nil {
		log.Fatal(err)
	}
	if err := ebitenloop.Run(context.Background(), loop, &game{}, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
}
