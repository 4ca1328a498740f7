package gametime

import (
	"cmp"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// absence is the shortest gap after a pause that is taken to have been part of
// it, as a host may stop calling while the game is paused.
const absence = 250 * time.Millisecond

// A Flow turns real time into game time. It keeps nothing but its features, each nil unless it is in use.
type Flow struct {
	Cadence  *smooth.Cadence
	Follower *Follower
}

// A Span is the game time that a frame adds, and what became of the rest of its real time.
type Span struct {
	Game    exact.Duration // or with Jump, the game time to go to
	Smooth  time.Duration  // the real time that would be kept with no pause or hold
	Dropped time.Duration

	Moving bool // game time runs of its own accord
	Behind bool // time was dropped, or more was kept than was planned
	Newest bool // every frame runs one tick, and is to show that one whole
	Jump   bool
}

// Take writes the span of a frame. It only reads the stepper, which has settled the last one.
func (f *Flow) Take(beat *pace.Beat, set *Settings, orders *Orders, past *Past, stepper *Stepper, span *Span) {
	span.Dropped = past.Dropped
	var kept exact.Duration
	if !orders.Forget {
		var dropped time.Duration
		kept, span.Smooth, dropped = limit(beat, set, orders, past)
		span.Behind = dropped > 0 || beat.Overran(kept.Whole, past.Step.Whole)
		span.Moving = !set.Paused && !orders.Seek && !orders.Still
		if span.Moving {
			span.Dropped += dropped
		}
	}
	if !span.Moving {
		if f.Follower != nil {
			f.Follower.Rest()
		}
		return
	}
	if f.Cadence != nil {
		kept, span.Newest = f.keepEven(kept, beat.Run, set, stepper)
	}
	span.Game = kept
	if set.Speed != 1 {
		span.Game = kept.Scale(set.Speed)
	}
	if f.Follower != nil {
		f.Follower.steer(span, kept, beat, set, stepper)
	}
}

// limit keeps at most MaxLag more than was planned, so that slow ticks cannot make ever longer
// frames: at 50 FPS with a MaxLag of 100 ms, a frame of 1 s keeps 120 ms and drops 880. Time spent
// paused or held is neither kept nor dropped.
func limit(beat *pace.Beat, set *Settings, orders *Orders, past *Past) (kept exact.Duration, smooth, dropped time.Duration) {
	planned := max(beat.Planned, orders.Planned)
	dropped = max(beat.Passed.Whole-planned-set.MaxLag, 0)
	if planned > beat.Period.Whole && set.Step.Less(past.Step) {
		dropped = max(dropped, burst(beat, set.Step, past.Step))
	}
	kept = exact.Duration{Whole: beat.Passed.Whole - dropped, Fraction: beat.Passed.Fraction}
	smooth = max(kept.Whole, 0)
	if !set.Paused && !orders.Resumed && !past.Held {
		return kept, smooth, dropped
	}

	var most exact.Duration
	switch capped := beat.Period.Whole != 0; {
	case set.Paused, orders.Resumed && !capped && kept.Whole >= min(set.MaxLag, absence):
	case orders.Resumed && capped:
		most = beat.Period
	case !past.Held:
		most = kept
	case beat.Expected > beat.Period.Whole:
		most = exact.Of(beat.Expected)
	default:
		most = cmp.Or(beat.Period, past.Step)
	}
	if most.Less(kept) {
		kept = most
	}
	return kept, smooth, 0
}

// burst returns how much to drop of a wait that was planned for slower ticks, so
// that it holds no more of the new ones than it would have of the old. When 1 TPS becomes 60
// after 900 ms of a wait, one tick runs, not 54.
func burst(beat *pace.Beat, step, oldStep exact.Duration) time.Duration {
	passed := beat.Passed.Whole
	kept := float64(passed) * (step.Float() / oldStep.Float())
	// A period and a step are rounded down, so it takes 1 ns more to hold one.
	return passed - max(time.Duration(kept), beat.Period.Whole+1, step.Whole+1)
}

// keepEven has the cadence adjust the real time that a frame keeps.
func (f *Flow) keepEven(kept exact.Duration, run *smooth.Run, set *Settings, stepper *Stepper) (_ exact.Duration, newest bool) {
	step := stepper.step.Float()
	ticks := smooth.Ticks{Progress: float64(stepper.progress.Whole), Speed: set.Speed}
	if !set.Variable {
		ticks.Step = step
	}
	if change := f.Cadence.Adjust(float64(kept.Whole), run, ticks); change != 0 {
		kept = kept.Add(exact.OfFloat(change))
	}
	return kept, set.LowLatency && f.Cadence.InStep(run, step, set.Speed)
}
