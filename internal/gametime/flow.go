// Package gametime turns real time into game time, and game time into ticks.
package gametime

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// absence is the shortest gap after a pause that is taken to have been part of
// it, as a host may stop calling while the game is paused.
const absence = 250 * time.Millisecond

// A Flow decides how much real time becomes game time.
type Flow struct {
	MaxLag time.Duration
	Speed  float64
	Paused bool
}

// LimitStall keeps at most MaxLag more than was planned, so that slow ticks
// cannot make ever longer frames. At 50 FPS with a MaxLag of 100 ms, a frame of
// 1 s keeps 120 ms and drops 880. It drops at least burst.
func (f *Flow) LimitStall(passed exact.Duration, planned, burst time.Duration) (kept exact.Duration, dropped time.Duration) {
	dropped = max(passed.Whole-planned-f.MaxLag, burst)
	passed.Whole -= dropped
	return passed, dropped
}

// SkipPause leaves out the time spent paused, for a frame in a pause or the first
// after one. That one gets at most the period of its cap.
func (f *Flow) SkipPause(passed, period exact.Duration) exact.Duration {
	capped := period.Whole != 0
	switch {
	case f.Paused, !capped && passed.Whole >= min(f.MaxLag, absence):
		return exact.Duration{}
	case capped && period.Less(passed):
		return period
	}
	return passed
}

// ApplySpeed converts real time to game time.
func (f *Flow) ApplySpeed(passed exact.Duration) exact.Duration {
	if f.Speed == 1 {
		return passed
	}
	return passed.Scale(f.Speed)
}
