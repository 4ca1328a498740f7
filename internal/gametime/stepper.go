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

// A Stepper turns game time into ticks. A frame calls Settle and then Step, after which Take hands
// out its ticks. Until it saturates,
//
//	time = tickedTo + pending x size + progress
type Stepper struct {
	// HoldBefore is the first tick that may not run, or NoHold. It may change at any time.
	HoldBefore int64

	step exact.Duration // of a fixed tick, as in force

	time     exact.Duration // game time
	tickedTo exact.Duration // game time at the end of the last tick taken
	size     exact.Duration // of each pending tick
	progress exact.Duration // toward the next tick; below zero by at most earlyAllowance

	// The pending ticks, which are due and not yet taken, go from nextIndex to
	// just before endIndex.
	nextIndex, endIndex int64

	// For placing ticks on the loop's clock.
	speed     float64       // at which game time last accrued
	now       time.Duration // the start of the frame
	coveredTo time.Duration // the To of the last tick taken

	gate gate

	upToNow  bool // the pending tick takes in all input so far
	whole    bool // the last tick has been shown whole, and the picture must not go back
	halted   bool // the rest of this frame's ticks are not handed out
	deferred bool // those that are not taken wait for a later frame, and are not dropped
}

// A Past is how the last frame left things.
type Past struct {
	Step    exact.Duration // of its fixed ticks
	Untaken int64          // the ticks that it did not run
	Dropped time.Duration  // the real time that is given up with those, or for a new step
	Held    bool
}

// A Picture is the ticks that a frame runs, and the moment that it shows.
type Picture struct {
	Ticks int64
	Delta time.Duration
	Lost  time.Duration // real time that is dropped because too many ticks are owed
	Alpha float64
}

// NewStepper returns a stepper at game time zero.
func NewStepper() Stepper {
	zero := exact.Duration{Fraction: roundingMargin}
	return Stepper{HoldBefore: NoHold, time: zero, tickedTo: zero, speed: 1, coveredTo: exact.Longest}
}

// Next returns the index of the next tick to be taken, and how many are due from there.
func (s *Stepper) Next() (index, pending int64) { return s.nextIndex, s.pending() }

// Time returns game time.
func (s *Stepper) Time() time.Duration { return s.time.Whole }

// Held reports whether game time stands still at the hold.
func (s *Stepper) Held() bool { return s.gate.held }

// Progress returns the game time since the last tick came due, and the size of a fixed tick.
func (s *Stepper) Progress() (time.Duration, exact.Duration) { return s.progress.Whole, s.step }

// Owed returns the ticks that wait to be run, and the game time that they make up.
func (s *Stepper) Owed() (ticks int64, total time.Duration) {
	return s.gate.owed, s.step.Times(s.gate.owed).Whole
}

// UntilTick returns the game time until another fixed tick is due.
func (s *Stepper) UntilTick() exact.Duration { return s.dueAt().Sub(s.progress) }

func (s *Stepper) pending() int64 { return s.endIndex - s.nextIndex }

func (s *Stepper) atHold() bool { return s.nextIndex >= s.HoldBefore }

// dueAt is the progress that makes a fixed tick due.
func (s *Stepper) dueAt() exact.Duration { return s.step.Sub(exact.Duration{Fraction: earlyAllowance}) }

// Settle closes the last frame, as one begins at now, and writes what that left. It carries out a seek,
// takes untaken ticks off game time, and puts a new size of tick in force.
func (s *Stepper) Settle(now time.Duration, set *Settings, orders *Orders, past *Past) {
	past.Step, past.Untaken, past.Held = s.step, s.pending(), s.gate.held
	s.now = now
	if orders.Seek {
		s.seekTo(orders.SeekTo, set.Step)
	}
	if orders.Forget {
		s.coveredTo = min(s.coveredTo, now) // No tick may stand for a stretch of the clock that is still to come.
	}
	if s.pending() > 0 {
		past.Dropped = s.takeBack(s.deferred || set.CatchUp != nil)
	}
	s.halted, s.deferred, s.gate.stacked = false, false, 0
	if s.step == set.Step {
		return
	}
	// While the picture stands still a new step has to wait, as it would move Alpha.
	frozen := set.Paused && !orders.Stepping || past.Held && s.atHold()
	if !frozen || s.step.Whole == 0 {
		past.Dropped += s.changeStep(set.Step)
	}
}

// takeBack takes the pending ticks off game time, to be owed or else dropped.
func (s *Stepper) takeBack(owe bool) (dropped time.Duration) {
	if owe {
		// A game that pauses in every frame must not pile up more than one frame's ticks.
		s.gate.owed += max(s.pending()-int64(s.gate.stacked), 0)
		s.whole = true
		s.setPending(0)
		return 0
	}
	s.endIndex = s.nextIndex
	return s.rewind()
}

func (s *Stepper) changeStep(step exact.Duration) (dropped time.Duration) {
	_, owed := s.Owed()
	s.step, s.gate.owed = step, int64(float64(owed)/step.Float())
	if until := s.UntilTick(); until.Whole < 1 {
		s.progress.Whole -= 1 - until.Whole // Progress beyond one new step would run as a burst.
	}
	return s.rewind()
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

// Step moves game time on by a span, and makes pending the ticks that may run.
func (s *Stepper) Step(span *Span, set *Settings, orders *Orders) (p Picture) {
	added := span.Game
	if span.Jump {
		s.jumpTo(span.Game.Whole, set.Step)
		added = exact.Duration{}
	}
	before := s.time.Whole
	switch {
	case !set.Variable:
		s.addFixed(added, set.Rounded)
	case !set.Paused || orders.OneTick:
		s.addVariable(added) // This uses up the progress, which a pause must keep for Alpha.
	}
	if orders.OneTick {
		s.size, s.endIndex, s.time = s.step, s.nextIndex+1, later(s.time, s.step)
		s.speed, added = 1, s.step
	} else if set.Speed > 0 {
		s.speed = set.Speed
	}
	p.Delta = s.time.Whole - before
	if s.time.Whole == exact.Longest {
		p.Delta = added.Whole // Game time has stopped, but the game need not.
	}

	if room := max(s.HoldBefore-s.nextIndex, 0); s.gate.concerns(s.pending(), room, set) {
		moved, lost := s.passGate(room, span.Moving, set)
		p.Delta, p.Lost = p.Delta+moved, lost
	}
	p.Ticks, p.Alpha = s.pending(), 1

	newest := span.Newest || set.LowLatency && set.TickEachFrame
	s.upToNow = orders.OneTick || newest
	s.whole = newest || orders.Seek || orders.Still || s.gate.held || s.whole && p.Ticks == 0
	if !s.whole && !set.Variable {
		p.Alpha = float64(max(s.progress.Whole, 0)) / float64(s.step.Whole)
	}
	return p
}

// passGate leaves pending the ticks that the gate admits. It returns how far that moves game time, and the
// real time that is lost. At a hold, game time goes as far as it can with no other fixed tick due.
func (s *Stepper) passGate(room int64, moving bool, set *Settings) (moved, lost time.Duration) {
	ticks, lostTicks := s.gate.admit(s.pending(), room, moving, s.step, set)
	stopsShort := s.gate.held && !set.Variable
	if stopsShort {
		s.progress = s.dueAt().Sub(exact.Duration{Fraction: 1})
	}
	if stopsShort || ticks != s.pending() {
		moved = s.setPending(ticks)
	}
	return moved, s.realTime(s.step.Times(lostTicks).Whole)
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
	if s.speed == 1 {
		return min(game, longestRealTime)
	}
	// At a speed near zero, game time accrued earlier would convert to ages.
	return time.Duration(min(math.Round(float64(game)/s.speed), float64(longestRealTime)))
}
