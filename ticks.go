package gameloop

import (
	"iter"
	"time"
)

// Ticks yields the ticks that are due in this frame. A tick that has been
// yielded has run. Those still untaken when the next frame begins are given up
// and count as Dropped, so a title screen may ignore Ticks, and a high speed
// with a break means "as fast as possible".
func (l *Loop) Ticks() iter.Seq[Tick] {
	// A method value here would allocate on every frame.
	return func(yield func(Tick) bool) { l.runTicks(yield) }
}

func (l *Loop) runTicks(yield func(Tick) bool) {
	if l.stepper.due == 0 || l.halted {
		return
	}
	s, pauses, timed := &l.stepper, l.pauses.Load(), l.stopwatch.skip == 0
	var began time.Duration
	if timed {
		began = l.clock.Now()
	}
	var tick Tick // Filled in place: a literal is copied once more, which stalls the CPU.
	for more := true; more && s.due > 0 && !l.halted; {
		tick.Index = l.ticks.Add(1) - 1
		l.stopwatch.ticks++
		s.take(&tick, l.single)
		more = yield(tick)
		l.halted = s.due > 0 && l.pauses.Load() != pauses && l.Paused()
	}
	if timed {
		l.stopwatch.total += l.clock.Now() - began
	}
}
