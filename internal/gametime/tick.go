package gametime

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// Ready reports whether a tick is waiting to be run.
func (s *Stepper) Ready() bool { return s.pending > 0 && !s.halted }

// Halt leaves the rest of this frame's ticks unrun.
func (s *Stepper) Halt() { s.halted = true }

// NextIndex returns the index of the next tick.
func (s *Stepper) NextIndex() int64 { return s.nextIndex }

// NextLength describes the next pending tick in game time: its size rounded
// down, when it ends, and the nanosecond that the rounding may have left over.
// At 60 TPS, two ticks in three carry one.
func (s *Stepper) NextLength() (delta, end, carry time.Duration) {
	end = later(s.tickedTo, s.size).Whole
	return s.size.Whole, end, max(end-s.tickedTo.Whole-s.size.Whole, 0)
}

// NextStretch returns the stretch of the loop's clock that the tick ending at
// game time end stands for. In a frame at 30 ms that reaches 25 ms of game time,
// the tick that ends at 20 ms of it reaches to 25 ms on the clock.
func (s *Stepper) NextStretch(end time.Duration) (from, to time.Duration) {
	to = s.now
	if beyond := s.time.Whole - end; beyond > 0 && !s.single {
		to = exact.SubClamped(to, s.realTime(beyond))
	}
	return s.coveredTo, max(s.coveredTo, to)
}

// Consume counts the next pending tick as run. Its stretch reached to.
func (s *Stepper) Consume(to time.Duration) {
	s.tickedTo, s.coveredTo = later(s.tickedTo, s.size), to
	s.pending--
	s.nextIndex++
}
