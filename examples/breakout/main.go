// Breakout is a small complete game, in the phases input, AI, collision and
// render. Arrows move, Space serves, A lets the computer play, P pauses and
// Escape quits. With -record FILE, "gameloop report FILE" shows each phase's cost.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/record"
)

type game struct {
	loop      *gameloop.Loop
	recorder  *record.Recorder // nil unless recording
	world     world
	autopilot bool
	menuTime  time.Duration
	title     string
}

// UpdateFrame runs while paused too, so the pause key belongs here.
func (g *game) UpdateFrame(frame gameloop.Frame) error {
	g.menuTime += frame.RealDelta
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyEscape):
		return ebiten.Termination
	case inpututil.IsKeyJustPressed(ebiten.KeyP) && g.loop.Paused():
		g.loop.Resume()
	case inpututil.IsKeyJustPressed(ebiten.KeyP):
		g.loop.Pause()
	}
	if title := fmt.Sprintf("breakout: score %d, paused %v", g.world.score, g.loop.Paused()); title != g.title {
		g.title = title
		ebiten.SetWindowTitle(title)
	}
	return nil
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	g.recorder.Begin("input")
	var steer float64
	if in.Keys.Down(ebiten.KeyLeft) {
		steer--
	}
	if in.Keys.Down(ebiten.KeyRight) {
		steer++
	}
	serve := in.Keys.Pressed(ebiten.KeySpace)
	g.autopilot = g.autopilot != in.Keys.Pressed(ebiten.KeyA)

	g.recorder.Begin("ai")
	if g.autopilot {
		steer, serve = g.world.chase(), true
	}

	g.recorder.Begin("collision")
	g.world.step(tick, steer, serve)
	g.recorder.End()
	return nil
}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	g.recorder.Begin("render")
	g.world.draw(screen, frame.Alpha)
	if g.loop.Paused() {
		drawPaused(screen, g.menuTime)
	}
	g.recorder.End()
}

func (*game) Layout(int, int) (int, int) { return width, height }

func main() {
	recordTo := flag.String("record", "", "write frame times to this `file`")
	flag.Parse()
	if err := play(*recordTo); err != nil {
		log.Fatal(err)
	}
}

func play(recordTo string) error {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(120)})
	if err != nil {
		return err
	}
	g := &game{loop: loop, world: newWorld()}
	if recordTo != "" {
		if g.recorder, err = record.Create(recordTo, loop, "input", "ai", "collision", "render"); err != nil {
			return err
		}
	}
	err = ebitenloop.Run(context.Background(), loop, g, ebitenloop.Config{Unfocused: gameloop.BackgroundPause})
	return errors.Join(err, g.recorder.Close())
}
