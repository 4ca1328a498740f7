// Breakout is a small complete game, in the phases input, AI, collision and
// render. Arrows move, Space serves, A lets the computer play, P pauses, F5 saves,
// F9 restores and Escape quits.
//
// With -record-input FILE it records the game, and -replay FILE plays that again,
// at any -fps, with a timeline to drag; the arrows then step by a tick.
// With -record FILE, "gameloop report FILE" shows each phase's cost.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/record"
	"github.com/gameloop-go/gameloop/replay"
)

type game struct {
	simulation
	loop     *gameloop.Loop
	saveFile string
	menuTime time.Duration
	title    string

	// Each is nil unless its flag is set.
	recorder *replay.Recorder[ebitenloop.Input]
	viewer   *viewer
}

// UpdateMenu runs while paused too, so the pause key belongs here.
func (g *game) UpdateMenu(frame gameloop.Frame, in *ebitenloop.FrameInput) error {
	g.menuTime += frame.SmoothDelta
	if in.Keys.Pressed(ebiten.KeyF5) {
		report(g.save())
	}
	switch {
	case in.Keys.Pressed(ebiten.KeyEscape):
		return ebiten.Termination
	case in.Keys.Pressed(ebiten.KeyP) && g.loop.Paused():
		g.loop.Resume()
	case in.Keys.Pressed(ebiten.KeyP):
		g.loop.Pause()
	case g.viewer != nil:
		report(g.viewer.steer(in))
	case in.Keys.Pressed(ebiten.KeyF9):
		report(g.restore())
	}
	if title := fmt.Sprintf("breakout: score %d, paused %v", g.world.Score, g.loop.Paused()); title != g.title {
		g.title = title
		ebiten.SetWindowTitle(title)
	}
	return nil
}

func report(err error) {
	if err != nil {
		log.Print(err)
	}
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	if g.viewer != nil {
		return g.viewer.play()
	}
	err := g.recorder.Record(tick, in)
	g.simulation.Update(tick, *in)
	g.recorder.RecordChecksum(g.Checksum())
	return err
}

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	g.timings.Begin("render")
	if g.viewer != nil && g.viewer.still() {
		frame.Alpha = 1
	}
	g.world.draw(screen, frame)
	if g.viewer != nil {
		g.viewer.draw(screen)
	}
	if g.loop.Paused() {
		drawPaused(screen, g.menuTime)
	}
	g.timings.End()
}

func (*game) Layout(int, int) (int, int) { return width, height }

var (
	timingsTo  = flag.String("record", "", "write frame times to this `file`")
	inputTo    = flag.String("record-input", "", "write a replay to this `file`")
	replayFrom = flag.String("replay", "", "play the replay in this `file`")
	saveFile   = flag.String("save", "breakout.json", "the `file` for F5 and F9")
)

func main() {
	config := gameloop.Config{TickRate: gameloop.Hz(120)}
	flag.Var(&config.FrameRate, "fps", "cap the frames at this `rate`")
	flag.Parse()
	if err := play(config); err != nil {
		log.Fatal(err)
	}
}

func play(config gameloop.Config) (err error) {
	g := &game{simulation: simulation{world: newWorld()}, saveFile: *saveFile}
	if g.loop, err = gameloop.New(config); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.timings.Close(), g.recorder.Close()) }()
	if err := g.openFiles(); err != nil {
		return err
	}
	err = ebitenloop.Run(context.Background(), g.loop, g, ebitenloop.Config{Unfocused: gameloop.BackgroundPause})
	fmt.Printf("score %d, checksum %x\n", g.world.Score, g.world.checksum())
	return err
}

func (g *game) openFiles() (err error) {
	switch {
	case *replayFrom != "" && *inputTo != "":
		return errors.New("use -replay or -record-input, not both")
	case *replayFrom != "":
		g.viewer, err = openViewer(*replayFrom, g.loop, &g.simulation)
	case *inputTo != "":
		header := replay.Header{Rate: g.loop.TickRate(), FirstTick: g.loop.NextTick(), Game: map[string]string{"game": "breakout"}}
		g.recorder, err = replay.Create[ebitenloop.Input](*inputTo, header)
	}
	if err == nil && *timingsTo != "" {
		g.timings, err = record.Create(*timingsTo, g.loop, "input", "ai", "collision", "render")
	}
	return err
}
