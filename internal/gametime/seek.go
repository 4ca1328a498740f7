package gametime

import (
	"math/bits"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// Start returns the game time at which a tick begins, if all before it were of the
// same step. It is the very sum that a Stepper reaches by running them.
func Start(step exact.Duration, index int64) exact.Duration {
	if high, whole := bits.Mul64(uint64(step.Whole), uint64(index)); high > 0 || whole > uint64(exact.Longest) {
		return exact.Of(exact.Longest)
	}
	return later(step.Times(index), exact.Duration{Fraction: roundingMargin})
}

// SeekTo makes index the next tick, with game time at its start and nothing pending.
func (s *Stepper) SeekTo(index int64) {
	s.step = s.settings.Step
	s.nextIndex, s.endIndex = index, index
	s.tickedTo = Start(s.step, index)
	s.time, s.progress = s.tickedTo, exact.Duration{}
}

// JumpTo seeks to the tick in which a game time lies, and on to that time.
func (s *Stepper) JumpTo(t time.Duration) {
	s.SeekTo(int64(float64(t) / s.settings.Step.Float()))
	// The float may have picked the tick beside the right one.
	s.progress = exact.Of(min(max(t-s.time.Whole, 0), s.step.Whole-1))
	s.time = later(s.time, s.progress)
}

// SetPending makes so many ticks pending, in place of those that were, and returns
// how far that moves game time.
func (s *Stepper) SetPending(ticks int64) time.Duration {
	before := s.time.Whole
	s.endIndex = s.nextIndex + ticks
	s.time = later(later(s.tickedTo, s.size.Times(ticks)), s.progress)
	return s.time.Whole - before
}

// StopShort moves game time as far as it can go with no other fixed tick due, and
// returns how far that was.
func (s *Stepper) StopShort() time.Duration {
	s.progress = s.dueAt().Sub(exact.Duration{Fraction: 1})
	return s.SetPending(s.Pending())
}
