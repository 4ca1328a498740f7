package gameloop

import (
	"iter"
	"time"
)

// Ticks yields the ticks that are due in this frame. A tick that has been
// yielded has run. Those still untaken when the next frame begins are given up
// and count as Dropped, so a title screen may ignore Ticks, and a high speed
// with a break means "as fast as possible". To make ticks wait instead, see
// [Loop.HoldBefore] and [Loop.SetCatchUp].
func (l *Loop) Ticks() iter.Seq[Tick] {
	// A method value here would allocate on every frame.
	return func(yield func(Tick) bool) { l.runTicks(yield) }
}

func (l *Loop) runTicks(yield func(Tick) bool) {
	if !l.stepper.Ready() {
		return
	}
	pauses, timed := l.pauses.Load(), l.stopwatch.Timing()
	var began time.Duration
	if timed {
		began = l.clock.Now()
	}
	for more := true; more && l.stepper.Ready() && !l.atBarrier(); {
		next := l.stepper.Next()
		carry := l.stepper.Carry(next)
		from, to := l.stepper.Stretch(next)
		l.stepper.Consume(next, to)
		l.stopwatch.CountTicks(1)
		l.ticksRun.Add(1)
		more = yield(Tick{Index: next.Index, Delta: next.Delta, Time: next.End.Whole, From: from, To: to, Carry: carry})
		if l.pauses.Load() != pauses && l.Paused() {
			l.stepper.Halt()
		}
	}
	if l.atBarrier() {
		l.stepper.Defer()
	}
	if timed {
		l.stopwatch.Add(l.clock.Now() - began)
	}
}

func (l *Loop) atBarrier() bool { return l.stepper.NextIndex() >= l.barrier.Load() }

// ReportTicks takes the place of [Loop.Ticks] under a host that runs ticks by a clock
// of its own, as Ebitengine does. The ticks that are due count as run, so game time
// goes on, while [Stats], [Timing] and recordings show the count that the host ran
// in this frame and the time that they took. Only the driver may call it.
func (l *Loop) ReportTicks(count int64, took time.Duration) {
	for l.stepper.Ready() && !l.atBarrier() {
		next := l.stepper.Next()
		_, to := l.stepper.Stretch(next)
		l.stepper.Consume(next, to)
	}
	l.mu.Lock()
	l.ticksSkipped = l.stepper.NextIndex() - l.ticksRun.Add(count)
	l.mu.Unlock()
	l.stopwatch.CountTicks(count)
	if l.stopwatch.Timing() {
		l.stopwatch.Add(took)
	}
}
