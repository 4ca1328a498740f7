// Package demo is "gameloop demo": one ball moved four ways, in a window or
// without one.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/plain"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/progress"
	"github.com/gameloop-go/gameloop/record"
)

const (
	headlessDuration = 5 * time.Second

	// windowTickRate is low enough for the steps between ticks to be seen.
	windowTickRate = 20

	// lastFrameGrace lets in the frame that is due exactly as time runs out.
	lastFrameGrace = 2 * time.Millisecond
)

// errNoWindow wraps the reason why a window could not be opened.
var errNoWindow = errors.New("no window")

// Options are the command's flags.
type Options struct {
	TickRate, FrameRate gameloop.Rate
	Headless            bool
	Duration            time.Duration // zero: the default
	Record              string        // a path, or empty
	Status              io.Writer     // for progress and notices
}

// A Summary describes a whole run.
type Summary struct {
	Frames    int64   `json:"frames"`
	Ticks     int64   `json:"ticks"`
	Seconds   float64 `json:"seconds"` // from the first frame to the last
	AvgFPS    float64 `json:"avg_fps"`
	MinFPS    float64 `json:"min_fps"`
	MaxFPS    float64 `json:"max_fps"`
	DroppedMs float64 `json:"dropped_ms"`
	Headless  bool    `json:"headless"`
}

// String is the summary for a person to read.
func (s Summary) String() string {
	return fmt.Sprintf("%d frames and %d ticks in %.2f s\nFPS: min %.2f, avg %.2f, max %.2f\nTime dropped: %.0f ms\n",
		s.Frames, s.Ticks, s.Seconds, s.MinFPS, s.AvgFPS, s.MaxFPS, s.DroppedMs)
}

// A game is the loop and the world, with whatever watches them.
type game struct {
	loop     *gameloop.Loop
	recorder *record.Recorder
	world    world

	elapsed, shortest, longest time.Duration
}

// Run plays until the time is up, the window is closed or ctx ends. Where no
// window can be opened it says so and runs without one.
func Run(ctx context.Context, options Options) (Summary, error) {
	g, err := newGame(gameloop.Config{TickRate: options.TickRate, FrameRate: options.FrameRate})
	if err != nil {
		return Summary{}, err
	}
	if options.Record != "" {
		if g.recorder, err = record.Create(options.Record, g.loop, "input", "physics", "load", "render"); err != nil {
			return Summary{}, err
		}
		_ = g.recorder.SampleHitches() // It is not closed.
	}
	if !options.Headless {
		if err = g.runWindow(ctx, options); errors.Is(err, errNoWindow) {
			_, _ = fmt.Fprintf(options.Status, "Running headless: %s\n", plain.Text(err.Error()))
			options.Headless = true
		}
	}
	if options.Headless {
		err = g.runHeadless(ctx, options)
	}
	return g.summary(options.Headless), errors.Join(err, g.recorder.Close())
}

func newGame(config gameloop.Config) (*game, error) {
	loop, err := gameloop.New(config)
	if err != nil {
		return nil, err
	}
	g := &game{loop: loop, shortest: math.MaxInt64}
	loop.Observe(func(t gameloop.Timing) {
		g.elapsed, g.longest = g.elapsed+t.RealDelta, max(g.longest, t.RealDelta)
		if t.RealDelta > 0 {
			g.shortest = min(g.shortest, t.RealDelta)
		}
	})
	return g, nil
}

func (g *game) runHeadless(ctx context.Context, options Options) error {
	// An attempt at a window may have changed these.
	g.loop.SetVSync(false)
	if err := errors.Join(g.loop.SetTickRate(options.TickRate), g.loop.SetFrameRate(options.FrameRate)); err != nil {
		return err
	}
	duration := options.Duration
	if duration == 0 {
		duration = headlessDuration
	}
	bar := progress.New(options.Status, int64(duration))
	defer bar.Clear()

	const showEvery = 200 * time.Millisecond
	var shown, end time.Duration
	for frame := range g.loop.Frames(ctx) {
		g.recorder.Begin("physics")
		g.world.frame(frame)
		for tick := range g.loop.Ticks() {
			g.world.tick(tick)
		}
		g.world.place(frame)
		g.recorder.End()
		if frame.Index == 0 {
			end = g.loop.Now() + duration + lastFrameGrace
		}
		if g.loop.Due() > end {
			break
		}
		if g.elapsed-shown >= showEvery {
			stats := g.loop.Stats()
			bar.Set(int64(g.elapsed), fmt.Sprintf("%6.2f FPS %6.2f TPS", stats.FPS, stats.TPS))
			shown = g.elapsed
		}
	}
	return nil
}

func (g *game) summary(headless bool) Summary {
	stats := g.loop.Stats()
	s := Summary{
		Frames: stats.Frames, Ticks: stats.Ticks, Seconds: g.elapsed.Seconds(),
		DroppedMs: float64(stats.Dropped) / float64(time.Millisecond), Headless: headless,
	}
	if g.elapsed > 0 {
		s.AvgFPS, s.MinFPS, s.MaxFPS = float64(s.Frames-1)/s.Seconds, 1/g.longest.Seconds(), 1/g.shortest.Seconds()
	}
	return s
}
