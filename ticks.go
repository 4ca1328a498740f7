package gameloop

import (
	"iter"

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
	var tick gametime.Tick
	s := l.lock()
	pauses, budget, spent := s.pauses, s.settings.tickBudget, s.stopwatch.TickTime()
	taken, more := s.takeTick(&tick)
	l.unlock()
	if !taken {
		return
	}
	began := l.clock.Now()
	for taken {
		wanted := yield(Tick{Index: tick.Index, Delta: tick.Delta, Time: tick.Time, From: tick.From, To: tick.To, Carry: tick.Carry})
		if !more {
			break
		}
		overBudget := budget > 0 && spent+l.clock.Now()-began >= budget
		s := l.lock()
		s.last.halted = s.last.halted || overBudget || s.pauses != pauses && s.settings.paused
		s.last.deferred = s.last.deferred || s.atHold()
		if taken = wanted; wanted {
			taken, more = s.takeTick(&tick)
		}
		l.unlock()
	}
	took := l.clock.Now() - began
	l.lock().stopwatch.AddTicks(0, took)
	l.unlock()
}

// takeTick writes the next tick, if one may run, and says whether more are due.
func (s *state) takeTick(tick *gametime.Tick) (taken, more bool) {
	_, pending := s.stepper.Next()
	switch {
	case pending == 0, s.last.halted:
		return false, false
	case s.atHold():
		s.last.deferred = true
		return false, false
	}
	s.ticksRun++
	s.stopwatch.AddTicks(1, 0)
	s.stepper.Take(tick)
	return true, pending > 1
}

// atHold reports whether the next tick must wait, for a hold or for a seek.
func (s *state) atHold() bool {
	next, _ := s.stepper.Next()
	return s.commands.kind&seek != 0 || next >= s.steering.holdBefore
}
