package gameloop

import (
	"math"
	"time"
)

// A stepper turns game time into ticks. Until it saturates, time is always
// ended + due x size + rest.
type stepper struct {
	step  fine // of a fixed tick
	size  fine // of the ticks now due
	time  fine // game time
	ended fine // game time at the end of the last tick taken
	rest  fine // game time past the last due tick; at worst a fraction of 1 ns below zero
	due   int64

	// For placing this frame's ticks on the clock.
	speed   float64
	now     time.Duration
	covered time.Duration // the To of the last tick taken
}

// edgeSlack makes a tick due in the nanosecond in which it ends, so that 1/60 s
// rounded down to a Duration still holds a tick at 60 Hz.
const edgeSlack = math.MaxUint64 - 2*crumb

// newStepper starts a crumb past zero, so that ten seconds at a speed of 0.3,
// which is a little less as a float, read as three.
func newStepper() stepper {
	return stepper{time: fine{frac: crumb}, ended: fine{frac: crumb}, speed: 1}
}

// later adds to a game time, and stops at the end of a Duration's range.
func later(t, by fine) fine {
	if t = t.add(by); t.ns < 0 {
		return whole(maxDuration)
	}
	return t
}

func (s *stepper) alpha() float64 { return float64(max(s.rest.ns, 0)) / float64(s.step.ns) }

// untilTick is the game time left before another fixed tick is due.
func (s *stepper) untilTick() fine { return s.step.sub(s.rest).sub(fine{frac: edgeSlack}) }

// giveUp forgets the ticks that were not taken, and returns the real time that
// they stood for.
func (s *stepper) giveUp() time.Duration {
	s.due = 0
	return s.rewind()
}

// setStep changes the size of fixed ticks. It drops progress beyond one new
// step, which would run as a burst, and returns the real time that stood for.
func (s *stepper) setStep(step fine) time.Duration {
	s.step = step
	if short := s.untilTick(); short.ns < 1 {
		s.rest.ns -= 1 - short.ns
	}
	return s.rewind()
}

func (s *stepper) rewind() time.Duration {
	if s.rest.ns < 0 {
		s.rest = fine{}
	}
	before := s.time.ns
	s.time = later(s.ended, s.rest)
	return s.realTime(max(before-s.time.ns, 0))
}

// addFixed makes due as many whole steps as delta completes. With settle, it
// rounds up what edgeSlack lent, so that time is never before the last tick's.
func (s *stepper) addFixed(delta fine, settle bool) {
	step, rest, due := s.step, s.rest.add(delta), int64(0)
	if rest.ns > 4*step.ns {
		// The estimate is low rather than high; the loop below finishes it.
		due = int64(rest.float()/step.float()) - 1
		rest = rest.sub(step.times(due))
	}
	for edge := step.sub(fine{frac: edgeSlack}); !rest.less(edge); due++ {
		rest = rest.sub(step)
	}
	if settle && rest.ns < 0 {
		delta, rest = delta.sub(rest), fine{}
	}
	s.size, s.rest, s.due, s.time = step, rest, due, later(s.time, delta)
}

// addVariable makes one tick due, as long as delta, unless that is zero.
func (s *stepper) addVariable(delta fine) {
	s.size = whole(fine{frac: s.time.frac}.add(delta).ns)
	s.ended, s.rest, s.due = s.time, fine{}, min(int64(s.size.ns), 1)
	s.time = later(s.time, delta)
	s.ended.frac = s.time.frac
}

// addSingle makes one fixed tick due and leaves the rest as it is.
func (s *stepper) addSingle() { s.size, s.due, s.time = s.step, 1, later(s.time, s.step) }

// take describes the next due tick. A single step ends now, whatever the rest.
func (s *stepper) take(tick *Tick, single bool) {
	began, to := s.ended.ns, s.now
	s.ended = later(s.ended, s.size)
	s.due--
	if ahead := s.time.ns - s.ended.ns; ahead > 0 && !single {
		to = subClamped(to, s.realTime(ahead))
	}
	tick.Delta, tick.Time, tick.Carry = s.size.ns, s.ended.ns, max(s.ended.ns-began-s.size.ns, 0)
	tick.From, tick.To = s.covered, max(s.covered, to)
	s.covered = tick.To
}

// realTime converts game time at the speed at which it accrued.
func (s *stepper) realTime(game time.Duration) time.Duration {
	if s.speed == 1 {
		return game
	}
	// At a speed near zero, game time accrued earlier would convert to ages.
	return time.Duration(min(math.Round(float64(game)/s.speed), float64(longestMaxLag+longestPeriod)))
}
