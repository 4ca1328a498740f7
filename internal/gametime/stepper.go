package gametime

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
)

const (
	// roundingMargin is 1/256 ns, more than rounding adds up to in 292 years.
	// Game time starts that far past zero, so that 10 s at a speed of 0.3, which
	// as a float is 0.29999999999999999, reads as 3 s and not 2.999999999.
	roundingMargin = 1 << 56

	// earlyAllowance, just under 1 ns, is how early a tick comes due. A frame of
	// 16,666,666 ns then holds a tick of 1/60 s, which is 2/3 ns longer.
	earlyAllowance = math.MaxUint64 - 2*roundingMargin

	// longestRealTime is the most that a frame can take in: a day of MaxLag, a day
	// that is owed, and an hour's period.
	longestRealTime = 49 * time.Hour
)

// A Stepper turns game time into ticks. A frame calls Settle, Advance and Show, in
// that order, and then Take hands out its ticks. Until it saturates,
//
//	time = tickedTo + pending x size + progress
type Stepper struct {
	step exact.Duration // of a fixed tick, as in force

	time     exact.Duration // game time
	tickedTo exact.Duration // game time at the end of the last tick taken
	size     exact.Duration // of each pending tick
	progress exact.Duration // toward the next tick; below zero by at most earlyAllowance

	// The pending ticks, which are due and not yet taken, go from nextIndex to
	// just before endIndex.
	nextIndex, endIndex int64

	whole bool // the last tick has been shown whole, and the picture must not go back

	// For placing ticks on the loop's clock.
	upToNow   bool          // the pending tick takes in all input so far
	speed     float64       // at which game time last accrued
	now       time.Duration // the start of the frame
	coveredTo time.Duration // the To of the last tick taken
}

// NewStepper returns a stepper at game time zero.
func NewStepper() Stepper {
	zero := exact.Duration{Fraction: roundingMargin}
	return Stepper{time: zero, tickedTo: zero, speed: 1, coveredTo: exact.Longest}
}

// Next returns the index of the next tick to be taken, and how many are due from there.
func (s *Stepper) Next() (index, pending int64) { return s.nextIndex, s.pending() }

// Progress returns the game time since the last tick came due, and the size of a fixed tick.
func (s *Stepper) Progress() (time.Duration, exact.Duration) { return s.progress.Whole, s.step }

func (s *Stepper) pending() int64 { return s.endIndex - s.nextIndex }

// dueAt is the progress that makes a fixed tick due.
func (s *Stepper) dueAt() exact.Duration { return s.step.Sub(exact.Duration{Fraction: earlyAllowance}) }

// Settle takes the ticks that the last frame left off game time, to be owed or else
// dropped, and puts a new size of tick in force.
func (s *Stepper) Settle(f *stage.Frame) {
	switch {
	case s.pending() == 0:
	case f.Deferred || f.Set.MostOwed > 0:
		f.TakenBack = s.pending()
		s.setPending(0)
	default:
		s.endIndex = s.nextIndex
		f.Dropped += s.rewind()
	}
	if s.step != f.Set.Step && (!f.Frozen || s.step.Whole == 0) {
		s.step = f.Set.Step
		if until := s.dueAt().Sub(s.progress); until.Whole < 1 {
			s.progress.Whole -= 1 - until.Whole // Progress beyond one new step would run as a burst.
		}
		f.Dropped += s.rewind()
	}
	f.Step, f.From, f.Progress = s.step, s.time.Whole, s.progress.Whole
}

// rewind sets game time back to the last tick taken plus the progress.
func (s *Stepper) rewind() (lost time.Duration) {
	if s.progress.Whole < 0 {
		s.progress = exact.Duration{}
	}
	before := s.time.Whole
	s.time = later(s.tickedTo, s.progress)
	return s.realTime(max(before-s.time.Whole, 0))
}

// Advance moves game time on, and makes ticks due.
func (s *Stepper) Advance(f *stage.Frame) {
	if f.Jump {
		s.jumpTo(f.JumpTo, f.Set.Step)
	}
	before, added := s.time.Whole, f.Game
	f.Newest = f.Newest || f.Set.LowLatency && f.Set.TickEachFrame
	s.now, s.upToNow = f.Now, f.Single || f.Newest
	switch {
	case !f.Set.Variable:
		s.addFixed(added, f.Set.VSync || f.Period.Whole != 0)
	case !f.Set.Paused || f.Single:
		// This uses up the progress, which a pause must keep for Alpha.
		s.addVariable(added)
	}
	if f.Single {
		s.size, s.endIndex, s.time = s.step, s.nextIndex+1, later(s.time, s.step)
		s.speed, added = 1, s.step
	} else if f.Set.Speed > 0 {
		s.speed = f.Set.Speed
	}
	if f.Delta = s.time.Whole - before; s.time.Whole == exact.Longest {
		f.Delta = added.Whole // Game time has stopped, but the game need not.
	}
	f.Step, f.First, f.Arrived = s.step, s.nextIndex, s.pending()
}

// Show makes pending the ticks that the gate admitted, and writes the Picture. At a hold,
// game time goes as far as it can with no other fixed tick due.
func (s *Stepper) Show(f *stage.Frame) {
	stopsShort := f.Held && !f.Set.Variable
	if stopsShort {
		s.progress = s.dueAt().Sub(exact.Duration{Fraction: 1})
	}
	if stopsShort || f.Admitted != s.pending() {
		f.Delta += s.setPending(f.Admitted)
	}
	if f.Lost > 0 {
		f.Dropped = exact.AddClamped(f.Dropped, s.realTime(f.Lost))
	}
	f.Time, f.Alpha, f.UntilTick = s.time.Whole, 1, s.dueAt().Sub(s.progress)
	if s.whole = f.Newest || f.Sought || f.Held || (s.whole || f.TakenBack > 0) && f.Admitted == 0; !s.whole && !f.Set.Variable {
		f.Alpha = float64(max(s.progress.Whole, 0)) / float64(s.step.Whole)
	}
}

// setPending makes so many ticks pending, and returns how far that moves game time.
func (s *Stepper) setPending(ticks int64) time.Duration {
	before := s.time.Whole
	s.endIndex = s.nextIndex + ticks
	s.time = later(later(s.tickedTo, s.size.Times(ticks)), s.progress)
	return s.time.Whole - before
}

// addFixed makes due as many whole steps as delta completes. If that was rounded, from a
// cap or a display, a tick that comes due a fraction of a nanosecond early moves game time
// up to its end, so that the fractions do not add up.
func (s *Stepper) addFixed(delta exact.Duration, rounded bool) {
	step, progress, ticks := s.step, s.progress.Add(delta), int64(0)
	if progress.Whole > 4*step.Whole {
		// The estimate is low rather than high; the loop below finishes it.
		ticks = int64(progress.Float()/step.Float()) - 1
		progress = progress.Sub(step.Times(ticks))
	}
	for dueAt := s.dueAt(); !progress.Less(dueAt); ticks++ {
		progress = progress.Sub(step)
	}
	if rounded && progress.Whole < 0 {
		delta, progress = delta.Sub(progress), exact.Duration{}
	}
	s.size, s.progress, s.endIndex, s.time = step, progress, s.nextIndex+ticks, later(s.time, delta)
}

// addVariable makes one tick due, of the whole nanoseconds by which delta moves
// game time, unless there are none.
func (s *Stepper) addVariable(delta exact.Duration) {
	s.size = exact.Of(exact.Duration{Fraction: s.time.Fraction}.Add(delta).Whole)
	s.tickedTo, s.progress, s.endIndex = s.time, exact.Duration{}, s.nextIndex+min(int64(s.size.Whole), 1)
	s.time = later(s.time, delta)
	s.tickedTo.Fraction = s.time.Fraction
}

// later adds to a game time, and stops at the end of a Duration's range.
func later(t, by exact.Duration) exact.Duration {
	sum := t.Add(by)
	if sum.Whole < 0 {
		return exact.Of(exact.Longest)
	}
	return sum
}

// realTime converts game time at the speed at which it accrued.
func (s *Stepper) realTime(game time.Duration) time.Duration {
	// At a speed near zero, game time accrued earlier would convert to ages.
	return time.Duration(min(math.Round(float64(game)/s.speed), float64(longestRealTime)))
}
