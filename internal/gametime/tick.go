package gametime

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A Tick is a pending tick, as game time sees it.
type Tick struct {
	Index int64
	Delta time.Duration  // its size, rounded down
	End   exact.Duration // in game time
}

// Ready reports whether a tick is waiting to be run.
func (s *Stepper) Ready() bool { return s.nextIndex < s.endIndex && !s.halted }

// Halt leaves the rest of this frame's ticks unrun.
func (s *Stepper) Halt() { s.halted = true }

// Defer leaves the rest of this frame's ticks for a later frame.
func (s *Stepper) Defer() { s.deferred = true }

// Deferred reports whether Defer was called in this frame.
func (s *Stepper) Deferred() bool { return s.deferred }

// NextIndex returns the index of the next tick to be consumed.
func (s *Stepper) NextIndex() int64 { return s.nextIndex }

// EndIndex returns the index of the first tick that is not yet due. Consuming ticks
// does not change it.
func (s *Stepper) EndIndex() int64 { return s.endIndex }

// Next describes the next pending tick, and changes nothing.
func (s *Stepper) Next() Tick { return Tick{s.nextIndex, s.size.Whole, later(s.tickedTo, s.size)} }

// Carry returns the nanosecond, if any, that rounding left out of the next tick's
// Delta. At 60 TPS, two ticks in three carry one.
func (s *Stepper) Carry(next Tick) time.Duration {
	return max(next.End.Whole-s.tickedTo.Whole-next.Delta, 0)
}

// Stretch returns the stretch of the loop's clock that the next tick stands for.
// In a frame at 30 ms that reaches 25 ms of game time, the tick that ends at 20 ms
// of it reaches to 25 ms on the clock.
func (s *Stepper) Stretch(next Tick) (from, to time.Duration) {
	to = s.now
	if beyond := s.time.Whole - next.End.Whole; beyond > 0 && !s.single {
		to = exact.SubClamped(to, s.RealTime(beyond))
	}
	return s.coveredTo, max(s.coveredTo, to)
}

// Consume counts the next tick as run. Its stretch reached to.
func (s *Stepper) Consume(next Tick, to time.Duration) {
	s.tickedTo, s.coveredTo = next.End, to
	s.nextIndex++
}
