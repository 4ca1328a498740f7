package gameloop

import (
	"iter"
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
)

// Ticks yields the ticks that are due in this frame. A tick that has been
// yielded has run. Those still untaken when the next frame begins are given up
// and count as Dropped, so a title screen may ignore Ticks, and a high speed
// with [Loop.SetTickBudget] means "as fast as possible". To make ticks wait instead, see
// [Loop.HoldBefore] and [Loop.SetCatchUp].
func (l *Loop) Ticks() iter.Seq[Tick] {
	// A method value here would allocate on every frame.
	return func(yield func(Tick) bool) { l.runTicks(yield) }
}

func (l *Loop) runTicks(yield func(Tick) bool) {
	s := l.lock()
	if !s.stepper.Ready() {
		l.unlock()
		return
	}
	pauses, timed, observed := s.pauses, !s.untimed, s.observed
	var tick gametime.Tick
	more := s.takeTick(&tick)
	l.unlock()

	var began time.Duration
	if timed {
		began = l.clock.Now()
	}
	for {
		wanted := yield(Tick{
			Index: tick.Index, Delta: tick.Delta, Time: tick.Time, From: tick.From, To: tick.To, Carry: tick.Carry,
		})
		if !more {
			break
		}
		s := l.lock()
		if s.pauses != pauses && s.settings.paused {
			s.stepper.Defer()
		}
		if budget := s.settings.tickBudget; budget > 0 && timed && s.tickTime+l.clock.Now()-began >= budget {
			s.stepper.Halt()
		}
		if !s.stepper.Ready() || !wanted {
			l.unlock()
			break
		}
		more = s.takeTick(&tick)
		l.unlock()
	}
	if timed {
		s.tickTime += l.clock.Now() - began
	}
	if observed {
		l.lock().shareTickTime()
		l.unlock()
	}
}

// takeTick writes the tick that is ready, and reports whether more are due.
func (s *state) takeTick(tick *gametime.Tick) (more bool) {
	s.ticksRun++
	s.stopwatch.CountTicks(1)
	s.stepper.Take(tick)
	_, pending := s.stepper.Next()
	return pending > 0
}

// chooseTiming decides whether ticks are timed apart from their frame.
func (s *state) chooseTiming() { s.untimed = s.inRoom && !s.observed && s.settings.tickBudget == 0 }
