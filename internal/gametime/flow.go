// Package gametime turns real time into game time, and game time into ticks.
package gametime

import (
	"cmp"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// absence is the shortest gap after a pause that is taken to have been part of
// it, as a host may stop calling while the game is paused.
const absence = 250 * time.Millisecond

// Limit writes the Span. It keeps at most MaxLag more than was planned, so that slow ticks
// cannot make ever longer frames: at 50 FPS with a MaxLag of 100 ms, a frame of 1 s keeps
// 120 ms and drops 880. Time spent paused or held is neither kept nor dropped.
func Limit(f *stage.Frame) {
	planned, capped := max(f.Longest, f.Planned), f.Period.Whole != 0
	f.Dropped = max(f.Passed.Whole-planned-f.Set.MaxLag, burst(f, planned))
	f.Kept, f.Moving = f.Passed.Sub(exact.Of(f.Dropped)), !f.Set.Paused
	f.Smooth = max(f.Kept.Whole, 0)

	switch {
	case f.Set.Paused, f.Resumed && !capped && f.Kept.Whole >= min(f.Set.MaxLag, absence):
		keepAtMost(f, exact.Duration{})
	case f.Resumed && capped:
		keepAtMost(f, f.Period)
	case f.WasHeld && f.Expected > f.Period.Whole:
		keepAtMost(f, exact.Of(f.Expected))
	case f.WasHeld:
		keepAtMost(f, cmp.Or(f.Period, f.OldStep))
	case f.Resumed:
		f.Dropped = 0
	}

	expected := max(f.Expected, f.OldStep.Whole)
	if f.OnDisplay {
		f.Behind = f.Dropped > 0 || 2*f.Kept.Whole > 3*expected
	} else {
		f.Behind = f.Dropped > 0 || f.Overdue && f.Kept.Whole > expected+f.Window
	}
}

func keepAtMost(f *stage.Frame, most exact.Duration) {
	if f.Dropped = 0; most.Less(f.Kept) {
		f.Kept = most
	}
}

// burst returns how much to drop of a wait that was planned for slower ticks, so
// that it holds no more of the new ones than it would have of the old. When 1 TPS becomes 60
// after 900 ms of a wait, one tick runs, not 54.
func burst(f *stage.Frame, planned time.Duration) time.Duration {
	passed, period, step := f.Passed.Whole, f.Period.Whole, f.Set.Step
	if planned <= period || !step.Less(f.OldStep) {
		return 0
	}
	kept := float64(passed) * (step.Float() / f.OldStep.Float())
	// A period and a step are rounded down, so it takes 1 ns more to hold one.
	return max(passed-max(time.Duration(kept), period+1, step.Whole+1), 0)
}

// ApplySpeed turns the real time that was kept into game time.
func ApplySpeed(f *stage.Frame) { f.Game = f.Kept.Scale(f.Set.Speed) }
