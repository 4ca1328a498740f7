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

// advance is the only way that a frame begins. It returns false if it is too
// early for one.
func (l *Loop) advance(now time.Duration, wait pace.Wait) bool {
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

// beginFrame runs the stages in order, and writes l.frame. It returns how the
// frame before was spent, and how late this one began.
func (l *Loop) beginFrame(now time.Duration, wait pace.Wait) (finished meter.Work, late time.Duration, began bool) {
	// Smooth: learn the display's rhythm, from every call.
	var refresh smooth.Refresh
	if l.pacer.VSync() {
		refresh = l.hearDisplay(now, wait)
	}

	// Pace: refuse the call, or say how much real time it counts as.
	call := l.pacer.Place(now)
	if !wait.ByNext && l.pacer.TooEarly(call, refresh) {
		return meter.Work{}, 0, false
	}
	commands := l.commands.take(call.Elapsed < 0)
	var passed exact.Duration
	if commands.resync {
		l.forgetPast(now)
	} else {
		passed = l.pacer.Begin(call, wait, refresh)
	}
	period := l.pacer.Period()

	// Stall limit, then pause.
	passed, stalled := l.flow.LimitStall(passed, call.Planned, l.stepper.Burst(passed.Whole, call.Planned, period.Whole))
	passed, stalled = l.flow.SkipPause(passed, stalled, commands.resumed, period)
	overran, planned := l.pacer.Overran(call, passed.Whole, l.stepper.Step().Whole, refresh)

	// Clear up after the last frame. In a pause a new tick rate waits for a step,
	// so that Alpha holds still.
	untaken := l.stepper.Pending()
	dropped := exact.AddClamped(stalled, l.stepper.GiveUpPending())
	if !l.flow.Paused || commands.steps > 0 {
		dropped = exact.AddClamped(dropped, l.stepper.AdoptStep())
	}

	// Cadence, speed, then ticks and alpha.
	if l.pacer.VSync() && !commands.resync {
		passed = l.keepCadence(passed, l.pacer.FollowDisplay(wait, refresh, l.rhythm.Offset()))
	}
	l.frame.Delta = l.stepper.Add(l.flow.ApplySpeed(passed), gametime.Advance{
		Now: now, Speed: l.flow.Speed, Rounded: l.pacer.VSync() || period.Whole != 0, Single: commands.runsStep(),
	})
	l.frame.Time, l.frame.Alpha = l.stepper.Time(), l.stepper.Alpha()
	l.pacer.KeepTickEachFrame(l.stepper.UntilTick())

	// Meter.
	l.frame.Index++
	l.frame.RealDelta, l.frame.Dropped = max(call.Elapsed, 0), dropped
	l.frame.Slow = l.slow.Update(meter.Load{
		Behind: stalled > 0 || overran, Planned: planned, Variable: l.stepper.Variable(), Ticks: l.stepper.Pending(),
	})
	finished = l.stopwatch.Lap(now, l.frame.RealDelta, wait.Length, len(l.observers) > 0)
	l.meter.Count(dropped)
	if !commands.resync {
		l.meter.Add(finished, l.stepper.Pending()-untaken)
	}
	if wait.ByNext {
		return finished, wait.Late, true
	}
	return finished, call.Late, true
}

// hearDisplay gives the rhythm a call's timestamp, if the display chose it.
func (l *Loop) hearDisplay(now time.Duration, wait pace.Wait) smooth.Refresh {
	interval, fromDisplay := l.pacer.Hear(now, wait, l.rhythm.LockedPeriod())
	if !fromDisplay {
		l.rhythm.Forget()
		return smooth.Refresh{}
	}
	l.rhythm.Observe(interval, wait.Length > 0)
	return l.rhythm.Refresh()
}

// keepCadence adjusts the time passed so that frames run even numbers of ticks.
func (l *Loop) keepCadence(passed exact.Duration, frames smooth.Frames) exact.Duration {
	var change float64
	switch {
	case l.flow.Paused:
	case l.stepper.Variable() || frames.Period == 0:
		change = l.cadence.Rest(float64(passed.Whole), frames.Lag)
	default:
		change = l.cadence.Adjust(float64(passed.Whole), frames, smooth.Ticks{
			Step: l.stepper.Step().Float(), Progress: float64(l.stepper.Progress()), Speed: l.flow.Speed,
		})
	}
	if change == 0 {
		return passed
	}
	return passed.Add(exact.OfFloat(change))
}

// beginFirstFrame begins a frame with no time in it.
func (l *Loop) beginFirstFrame(now time.Duration) {
	l.started, l.commands.resync = true, false
	l.forgetPast(now)
	l.stepper.AdoptStep()
	l.frame.Alpha = l.stepper.Alpha()
	l.meter.Count(0)
}

// forgetPast lets time carry on from now.
func (l *Loop) forgetPast(now time.Duration) {
	l.pacer.Restart(now)
	l.stepper.Restart(now)
	l.rhythm.Forget()
}
