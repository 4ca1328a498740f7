package ebitenloop_test

import (
	"context"
	"fmt"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/looptest"
)

type game struct {
	x     gameloop.Motion[float64]
	speed float64
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	if in.Keys.Pressed(ebiten.KeySpace) { // was inpututil.IsKeyJustPressed
		g.speed = -g.speed
	}
	g.x.Set(tick, g.x.Current+g.speed*tick.Delta.Seconds())
	return nil
}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	vector.FillRect(screen, float32(g.x.At(frame)), 100, 20, 20, color.White, false)
}

func (*game) Layout(int, int) (int, int) { return 320, 240 }

func ExampleRun() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(30)})
	if err != nil {
		log.Fatal(err)
	}
	if err := ebitenloop.Run(context.Background(), loop, &game{speed: 50}, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
}

func ExampleAuto() {
	g := &game{speed: 50}
	simulation, err := ebitenloop.Auto(g)
	if err != nil {
		log.Fatal(err)
	}
	tapSpace := func(tick gameloop.Tick) (in ebitenloop.Input) {
		if tick.Index%30 == 0 {
			in.Keys.Change(ebiten.KeySpace, true)
		}
		in.Keys.Hold(ebiten.KeyRight)
		return in
	}
	fmt.Println(looptest.CheckDeterminism(simulation, gameloop.Hz(60), 1000, tapSpace))
	// Output: <nil>
}

type plainGame struct{}

func (*plainGame) Update() error              { return nil }
func (*plainGame) Draw(*ebiten.Image)         {}
func (*plainGame) Layout(int, int) (int, int) { return 320, 240 }

func ExampleWrap() {
	game := new(plainGame) // any ebiten.Game
	err := ebiten.RunGame(ebitenloop.Wrap(game))
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleWrapper_RunAndRecord() {
	game := new(plainGame)
	err := ebitenloop.Wrap(game).RunAndRecord("run.csv")
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleWrapper_Loop() {
	game := new(plainGame)
	wrapper := ebitenloop.Wrap(game)
	wrapper.Loop().SetLowLatency(true)
	if err := ebiten.RunGame(wrapper); err != nil {
		log.Fatal(err)
	}
}
