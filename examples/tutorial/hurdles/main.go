// Space jumps the hurdles, and P pauses.
package main

import (
	"context"
	"fmt"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

type game struct {
	loop  *gameloop.Loop
	world world
}

func (g *game) UpdateMenu(_ gameloop.Frame, in *ebitenloop.FrameInput) error {
	if in.Keys.Pressed(ebiten.KeyP) {
		if g.loop.Paused() {
			g.loop.Resume()
		} else {
			g.loop.Pause()
		}
	}
	return nil
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	g.world.step(tick, in.Keys.Pressed(ebiten.KeySpace))
	return nil
}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	height, hurdle := g.world.height.At(frame), g.world.hurdle.At(frame)
	vector.FillRect(screen, runnerX, float32(180-height), size, size, color.White, false)
	vector.FillRect(screen, float32(hurdle), 180, size, size, color.RGBA{R: 255, A: 255}, false)
	ebitenutil.DebugPrint(screen, fmt.Sprintf("Score %d, paused: %v", g.world.score, g.loop.Paused()))
}

func (*game) Layout(int, int) (int, int) { return 320, 240 }

func main() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(30)})
	if err != nil {
		log.Fatal(err)
	}
	g := &game{loop: loop}
	g.world.hurdle.Teleport(320)
	if err := ebitenloop.Run(context.Background(), loop, g, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
}
