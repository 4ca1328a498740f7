package demo

import (
	"io"
	"math"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func play(t *testing.T, options Options) *game {
	t.Helper()
	g, err := newGame(gameloop.Config{Clock: new(looptest.Clock)})
	if err != nil {
		t.Fatal(err)
	}
	options.Status = io.Discard
	if err := g.runHeadless(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	return g
}

func TestHeadlessRunsForFiveSecondsAtSixty(t *testing.T) {
	const want = "301 frames and 300 ticks in 5.00 s\nFPS: min 60.00, avg 60.00, max 60.00\nTime dropped: 0 ms\n"
	if got := play(t, Options{}).summary(true).String(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestOnlyThePerFrameBallDependsOnTheFrameRate(t *testing.T) {
	g := play(t, Options{TickRate: gameloop.Hz(4), FrameRate: gameloop.Hz(30), Duration: 2100 * time.Millisecond})
	for lane, want := range [laneCount]float64{perFrame: 1.05, byDelta: 2.1, byTicks: 2, interpolated: 1.85} {
		if got := g.world.trails[lane][0]; math.Abs(got-want) > 1e-5 {
			t.Errorf("ball %d has flown %v s, want %v", lane, got, want)
		}
	}
}

func TestRunWithASingleFrameHasNoRates(t *testing.T) {
	if got := play(t, Options{FrameRate: gameloop.Every(time.Hour)}).summary(true); got != (Summary{Frames: 1, Headless: true}) {
		t.Errorf("got %+v", got)
	}
}
