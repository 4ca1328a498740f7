package gametime

import (
	"math/bits"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A Tick is as gameloop.Tick.
type Tick struct {
	Index                        int64
	Delta, Time, From, To, Carry time.Duration
}

// Ready reports whether a tick may be taken. Those that a hold keeps back wait for a later frame.
func (s *Stepper) Ready() bool {
	if s.pending() == 0 || s.halted {
		return false
	}
	if s.atHold() {
		s.deferred = true
		return false
	}
	return true
}

// Halt ends this frame's ticks. The next frame drops the rest, or with catching up owes them.
func (s *Stepper) Halt() { s.halted = true }

// Defer ends this frame's ticks, and has the rest wait for a later frame.
func (s *Stepper) Defer() { s.halted, s.deferred = true, true }

// Take writes the next pending tick, and counts it as run. In a frame at 30 ms that reaches 25 ms of
// game time, the tick that ends at 20 ms of it reaches to 25 ms on the clock.
func (s *Stepper) Take(tick *Tick) {
	end, to := later(s.tickedTo, s.size), s.now
	if beyond := s.time.Whole - end.Whole; beyond > 0 && !s.upToNow {
		to = exact.SubClamped(to, s.realTime(beyond))
	}
	tick.Index, tick.Delta, tick.Time = s.nextIndex, s.size.Whole, end.Whole
	tick.From, tick.To = s.coveredTo, max(s.coveredTo, to)
	tick.Carry = max(end.Whole-s.tickedTo.Whole-s.size.Whole, 0)
	s.nextIndex, s.tickedTo, s.coveredTo = s.nextIndex+1, end, tick.To
}

// Start returns the game time at which a tick begins, if all before it were of the
// same step. It is the very sum that a Stepper reaches by running them.
func Start(step exact.Duration, index int64) exact.Duration {
	if high, whole := bits.Mul64(uint64(step.Whole), uint64(index)); high > 0 || whole > uint64(exact.Longest) {
		return exact.Of(exact.Longest)
	}
	return later(step.Times(index), exact.Duration{Fraction: roundingMargin})
}

// seekTo makes index the next tick, with game time at its start and nothing pending or owed.
func (s *Stepper) seekTo(index int64, step exact.Duration) {
	s.step, s.gate = step, gate{}
	s.nextIndex, s.endIndex = index, index
	s.tickedTo = Start(s.step, index)
	s.time, s.progress = s.tickedTo, exact.Duration{}
}

// jumpTo seeks to the tick in which a game time lies, and on to that time.
func (s *Stepper) jumpTo(t time.Duration, step exact.Duration) {
	s.seekTo(int64(float64(t)/step.Float()), step)
	// The float may have picked the tick beside the right one.
	s.progress = exact.Of(min(max(t-s.time.Whole, 0), s.step.Whole-1))
	s.time = later(s.time, s.progress)
}
