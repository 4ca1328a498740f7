package gametime

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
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

// Settings are what a Stepper needs to know of the loop's.
type Settings struct {
	Step     exact.Duration // of a fixed tick
	Variable bool
	Paused   bool
}

// A Stepper turns game time into ticks. Until it saturates,
//
//	time = tickedTo + pending x size + progress
type Stepper struct {
	settings Settings       // for the next frame; the ticks of this one do not read them
	step     exact.Duration // of a fixed tick, as in force

	time     exact.Duration // game time
	tickedTo exact.Duration // game time at the end of the last tick consumed
	size     exact.Duration // of each pending tick
	progress exact.Duration // toward the next tick; below zero by at most earlyAllowance

	// The pending ticks, which are due and not yet consumed, go from nextIndex to
	// just before endIndex.
	nextIndex, endIndex int64

	halted   bool // the pending ticks are not to be run
	deferred bool // a hold has stopped them, so they are not lost
	single   bool // the pending tick comes from a step in a pause

	// For placing ticks on the loop's clock.
	speed     float64       // at which game time last accrued
	now       time.Duration // the start of the frame
	coveredTo time.Duration // the To of the last tick consumed
}

// NewStepper returns a stepper at game time zero.
func NewStepper() Stepper {
	zero := exact.Duration{Fraction: roundingMargin}
	return Stepper{time: zero, tickedTo: zero, speed: 1, coveredTo: exact.Longest}
}

// Configure applies settings from the next frame.
func (s *Stepper) Configure(settings Settings) { s.settings = settings }

// Time returns the game time.
func (s *Stepper) Time() time.Duration { return s.time.Whole }

// Variable reports whether each frame is one tick.
func (s *Stepper) Variable() bool { return s.settings.Variable }

// Step returns the size of a fixed tick.
func (s *Stepper) Step() exact.Duration { return s.step }

// Pending returns how many ticks are due and not yet consumed.
func (s *Stepper) Pending() int64 { return s.endIndex - s.nextIndex }

// Progress returns the game time since the last tick came due.
func (s *Stepper) Progress() time.Duration { return s.progress.Whole }

// UntilTick returns the game time left before another fixed tick is due.
func (s *Stepper) UntilTick() exact.Duration { return s.dueAt().Sub(s.progress) }

// dueAt is the progress that makes a fixed tick due.
func (s *Stepper) dueAt() exact.Duration { return s.step.Sub(exact.Duration{Fraction: earlyAllowance}) }

// Alpha returns the progress as a share of a step, or 1 with a variable step.
func (s *Stepper) Alpha() float64 {
	if s.settings.Variable {
		return 1
	}
	return float64(max(s.progress.Whole, 0)) / float64(s.step.Whole)
}

// Restart says that a frame at now has no past, so that no tick stands for a
// stretch of the clock that is still to come.
func (s *Stepper) Restart(now time.Duration) { s.coveredTo = min(s.coveredTo, now) }

// Burst returns how much to drop of a wait that was planned for slower ticks, so
// that it holds no more of the new ones than it would have of the old. When 1 TPS becomes 60
// after 900 ms of a wait, one tick runs, not 54.
func (s *Stepper) Burst(passed, planned, period time.Duration) time.Duration {
	if planned <= period || s.settings.Step == s.step {
		return 0
	}
	kept := float64(passed) * min(s.settings.Step.Float()/s.step.Float(), 1)
	if kept >= float64(passed) {
		return 0
	}
	// A period and a step are rounded down, so it takes 1 ns more to hold one.
	return max(passed-max(time.Duration(kept), period+1, s.settings.Step.Whole+1), 0)
}

// Unsettled reports whether Settle has anything to do.
func (s *Stepper) Unsettled() bool { return s.Pending() > 0 || s.step != s.settings.Step }

// Settle takes the ticks that were not consumed off game time, and puts a new size
// of tick in force. It returns the real time lost by both. While the picture is frozen the
// new size waits, so that Alpha and game time stay still.
func (s *Stepper) Settle(frozen bool) (dropped time.Duration) {
	if s.Pending() > 0 {
		s.endIndex, dropped = s.nextIndex, s.rewind()
	}
	if s.step == s.settings.Step || frozen {
		return dropped
	}
	s.step = s.settings.Step
	if left := s.UntilTick(); left.Whole < 1 {
		s.progress.Whole -= 1 - left.Whole // Progress beyond one new step would run as a burst.
	}
	return dropped + s.rewind()
}

// rewind sets game time back to the last tick consumed plus the progress.
func (s *Stepper) rewind() (lost time.Duration) {
	if s.progress.Whole < 0 {
		s.progress = exact.Duration{}
	}
	before := s.time.Whole
	s.time = later(s.tickedTo, s.progress)
	return s.RealTime(max(before-s.time.Whole, 0))
}

// An Advance is the game time that a frame brings.
type Advance struct {
	Now   time.Duration // the start of the frame, on the loop's clock
	Speed float64

	// Rounded says that the time was derived, from a cap or a display, and not
	// read off the clock. A tick that comes due a fraction of a nanosecond early
	// then moves game time up to its end, so the fractions do not add up.
	Rounded bool

	// Single runs one fixed tick more, as a step in a pause does.
	Single bool
}

// Add moves game time on, makes ticks due, and returns the frame's Delta.
func (s *Stepper) Add(delta exact.Duration, a Advance) time.Duration {
	before := s.time.Whole
	s.now, s.single, s.halted, s.deferred = a.Now, a.Single, false, false
	switch {
	case !s.settings.Variable:
		s.addFixed(delta, a.Rounded)
	case !s.settings.Paused || a.Single:
		// This uses up the progress, which a pause must keep for Alpha.
		s.addVariable(delta)
	}
	if a.Single {
		s.size, s.endIndex, s.time = s.step, s.nextIndex+1, later(s.time, s.step)
		s.speed, delta = 1, s.step
	} else if a.Speed > 0 {
		s.speed = a.Speed
	}
	if s.time.Whole == exact.Longest {
		return delta.Whole // Game time has stopped, but the game need not.
	}
	return s.time.Whole - before
}

// addFixed makes due as many whole steps as delta completes.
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

// RealTime converts game time at the speed at which it accrued.
func (s *Stepper) RealTime(game time.Duration) time.Duration {
	if s.speed == 1 {
		return game
	}
	// At a speed near zero, game time accrued earlier would convert to ages.
	return time.Duration(min(math.Round(float64(game)/s.speed), float64(longestRealTime)))
}
