package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// AdvanceTo begins a frame at now, for hosts that own the outer loop. It never
// blocks. If now is too early for the cap it returns false, and the previous
// frame with Delta, RealDelta and Dropped zeroed.
func (l *Loop) AdvanceTo(now time.Duration) (frame Frame, ok bool) {
	if !l.advance(now, pace.Wait{}) {
		return Frame{Index: l.frame.Index, Time: l.frame.Time, Alpha: l.frame.Alpha, Slow: l.frame.Slow}, false
	}
	return l.frame, true
}

// advance is the only way that a frame begins.
func (l *Loop) advance(now time.Duration, wait pace.Wait) (began bool) {
	l.mu.Lock()
	l.configureStages()
	if !l.started {
		l.beginFirstFrame(now)
		l.mu.Unlock()
		return true
	}
	finished, late, began := l.beginFrame(now, wait)
	observers := l.observers
	l.mu.Unlock()

	// Observers run without the lock, as they may call the loop.
	if began && len(observers) > 0 {
		notify(observers, &l.frame, finished, late)
	}
	return began
}

func (l *Loop) beginFirstFrame(now time.Duration) {
	l.started, l.commands.resync = true, false
	l.forgetPast(now)
	l.stepper.AdoptStep()
	l.frame.Alpha = l.stepper.Alpha()
	l.meter.Count(0)
}

func (l *Loop) beginFrame(now time.Duration, wait pace.Wait) (finished meter.Work, late time.Duration, began bool) {
	var call pace.Call
	l.pacer.Arrive(&call, now, wait, l.rhythm.Refresh())
	refresh := l.rhythm.Hear(call.Signal)
	if l.pacer.TooEarly(&call, refresh) {
		return finished, 0, false
	}
	commands := l.commands.take(call.Elapsed < 0)
	var passed exact.Duration
	if commands.resync {
		l.forgetPast(now)
		refresh = smooth.Refresh{}
	} else {
		passed = l.pacer.Begin(&call, refresh)
	}
	period := l.pacer.Period()

	burst := l.stepper.LimitBurst(passed.Whole, call.Planned, period.Whole)
	passed, stalled := l.flow.LimitStall(passed, min(call.Planned, passed.Whole-burst-l.flow.MaxLag))
	passed, stalled = l.flow.SkipPause(passed, stalled, commands.resumed, period)

	untaken, step := l.stepper.Pending(), l.stepper.Step().Whole
	dropped := exact.AddClamped(stalled, l.stepper.GiveUpPending())
	if !l.flow.Paused || commands.steps > 0 {
		dropped = exact.AddClamped(dropped, l.stepper.AdoptStep())
	}
	steady := passed
	if l.vsync && (!refresh.Locked || l.variable) {
		steady = passed.Add(exact.OfFloat(l.cadence.Release(float64(passed.Whole))))
	} else if l.vsync && !l.flow.Paused {
		steady = passed.Add(exact.OfFloat(l.cadence.Adjust(&l.rhythm, smooth.Frame{
			Delta: float64(passed.Whole), Step: l.stepper.Step().Float(), Rest: float64(l.stepper.Progress()), Speed: l.flow.Speed,
		})))
	}
	delta := l.stepper.Add(l.flow.ApplySpeed(steady), gametime.Advance{
		Now: now, Speed: l.flow.Speed, Rounded: l.vsync || period.Whole != 0, Single: commands.runsStep(),
	})
	l.pacer.PlanNext(l.stepper.UntilTick(), wait.ByNext, refresh)

	load := meter.Load{
		Stalled: stalled > 0, Passed: passed.Whole, Ticks: l.stepper.Pending(), Step: step, Variable: l.variable,
		Cap: period.Whole, Late: call.Late, Window: l.pacer.Window(),
	}
	if refresh.Locked {
		load.Refresh = refresh.Period
	}
	l.frame = Frame{
		Index: l.frame.Index + 1, Delta: delta, RealDelta: max(call.Elapsed, 0), Time: l.stepper.Time(),
		Dropped: dropped, Alpha: l.stepper.Alpha(), Slow: l.slow.Update(&load),
	}
	finished.Length = l.frame.RealDelta
	finished.Ticks, finished.TickTime = l.stopwatch.Lap(len(l.observers) > 0)
	finished.WaitTime = min(wait.Length, finished.Length)
	finished.TickTime = min(finished.TickTime, finished.Length-finished.WaitTime)
	l.meter.Count(dropped)
	if !commands.resync {
		counted := finished
		counted.Ticks = l.stepper.Pending() - untaken
		l.meter.Add(counted)
	}
	if wait.ByNext {
		return finished, wait.Late, true
	}
	return finished, call.Late, true
}

// forgetPast lets time carry on from now.
func (l *Loop) forgetPast(now time.Duration) {
	l.pacer.Restart(now)
	l.stepper.Restart(now)
	l.rhythm.Interrupt()
}
