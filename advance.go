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
		return Frame{Index: l.frame.Index, Time: l.frame.Time, Alpha: l.frame.Alpha, Slow: l.frame.Slow, Held: l.frame.Held}, false
	}
	return l.frame, true
}

// advance is the only way that a frame begins. It returns false if it is too
// early for one.
func (l *Loop) advance(now time.Duration, wait pace.Wait) (began bool) {
	l.mu.Lock()
	l.takeSettings()
	if !l.started {
		l.beginFirstFrame(now)
		l.mu.Unlock()
		return true
	}
	began = l.beginFrame(now, wait)
	observers := l.observers
	l.mu.Unlock()

	// Observers run without the lock, as they may call the loop.
	if began && len(observers) > 0 {
		l.notify(observers)
	}
	return began
}

// beginFrame runs the stages in order, and writes l.frame.
func (l *Loop) beginFrame(now time.Duration, wait pace.Wait) bool {
	// Smooth: learn the display's rhythm, also from calls that are refused.
	var refresh smooth.Refresh
	if l.pacer.VSync() {
		refresh = l.hearDisplay(now, wait)
	}

	// Pace: refuse the call, or say how much real time it counts as.
	call := l.pacer.Place(now)
	if !wait.ByNext && l.pacer.TooEarly(call, refresh) {
		return false
	}
	l.frame.Index++
	l.frame.RealDelta = max(call.Elapsed, 0)
	l.stopwatch.Lap(now, l.frame.RealDelta, wait.Length, len(l.observers) > 0)
	asked := l.commands.take(call.Elapsed < 0)
	paused := l.flow.Paused || asked.resumed
	l.ended = ending{late: wait.LateOr(call.Late), paused: paused, held: l.frame.Held, background: l.background.take()}
	var passed exact.Duration
	if asked.resync {
		l.forgetPast(now)
	} else {
		passed = l.pacer.Begin(call, wait, refresh)
	}

	// Stall limit, then pause.
	period := l.pacer.Period()
	passed, l.frame.Dropped = l.flow.LimitStall(passed, call.Planned, l.stepper.Burst(passed.Whole, call.Planned, period.Whole))
	if paused {
		passed, l.frame.Dropped = l.flow.SkipPause(passed, period), 0
	}
	behind := l.frame.Dropped > 0 || l.pacer.Overran(call.Late, passed.Whole, l.stepper.Step().Whole, refresh)

	// Keep or give up the ticks that the last frame left, and take on a new tick rate.
	untaken := l.stepper.Pending()
	l.frame.Jumped = false
	if asked.seek.wanted {
		l.seek(asked.seek.index)
		passed, l.frame.Dropped = exact.Duration{}, 0
	} else if l.steering != nil {
		l.keepUntaken()
	}
	if l.stepper.Unsettled() {
		frozen := l.flow.Paused && asked.steps == 0 || l.frame.Held && l.atBarrier()
		l.frame.Dropped = exact.AddClamped(l.frame.Dropped, l.stepper.Settle(frozen))
	}

	// Cadence, speed, following.
	if l.pacer.VSync() && !asked.resync && !asked.seek.wanted {
		passed = l.keepCadence(passed, l.pacer.FollowDisplay(wait, refresh, l.smoothing.rhythm.Offset()))
	}
	delta, moving := l.flow.ApplySpeed(passed), !l.flow.Paused && !asked.resync && !asked.seek.wanted
	if l.steering != nil {
		delta = l.follow(delta, moving)
	}

	// Ticks, the gate, and alpha. At equal rates, the next tick then sets the next deadline.
	l.frame.Delta = l.stepper.Add(delta, gametime.Advance{
		Now: now, Speed: l.flow.Speed, Rounded: l.pacer.VSync() || l.pacer.Capped(), Single: asked.runsStep(),
	})
	if l.steering != nil {
		l.admitTicks(moving)
	}
	l.frame.Time, l.frame.Alpha = l.stepper.Time(), l.stepper.Alpha()
	if l.frame.Held {
		l.frame.Alpha = 1
	}
	if l.pacer.TickEachFrame() {
		l.meetTick()
	}

	// Meter.
	l.frame.Slow = l.slow.Update(meter.Load{
		Behind: behind, Planned: l.pacer.Capped() || refresh.Grip != smooth.Loose,
		Variable: l.stepper.Variable(), Ticks: l.stepper.Pending(),
	})
	l.meter.Count(l.frame.Dropped)
	if !asked.resync {
		l.meter.Add(l.stopwatch.Finished(), l.stepper.Pending()-untaken)
	}
	return true
}

// hearDisplay gives the rhythm a call's timestamp, if the display chose it, and
// returns what the frame may assume of the display.
func (l *Loop) hearDisplay(now time.Duration, wait pace.Wait) smooth.Refresh {
	rhythm := &l.smoothing.rhythm
	interval, fromDisplay := l.pacer.Hear(now, wait, rhythm.LockedPeriod())
	if !fromDisplay {
		rhythm.Forget()
		return smooth.Refresh{}
	}
	tooEarly := rhythm.Observe(interval, wait.Length > 0)
	if tooEarly {
		l.pacer.NoteStrayCall(wait)
	}
	if l.pacer.HostOnTimer() {
		return smooth.Refresh{}
	}
	return rhythm.Refresh()
}

// keepCadence adjusts the time passed so that frames run even numbers of ticks.
func (l *Loop) keepCadence(passed exact.Duration, frames smooth.Frames) exact.Duration {
	change := l.smoothing.cadence.Adjust(float64(passed.Whole), frames, l.stepper.Step(), float64(l.stepper.Progress()))
	if change == 0 {
		return passed
	}
	return passed.Add(exact.OfFloat(change))
}

// beginFirstFrame begins a frame with no time in it.
func (l *Loop) beginFirstFrame(now time.Duration) {
	l.started, l.commands.resync = true, false
	l.forgetPast(now)
	l.stepper.Settle(false)
	if l.commands.seek.wanted {
		l.commands.seek.wanted = false
		l.seek(l.commands.seek.index)
	}
	l.frame.Time, l.frame.Alpha = l.stepper.Time(), l.stepper.Alpha()
	l.meter.Count(0)
}

// forgetPast lets time carry on from now.
func (l *Loop) forgetPast(now time.Duration) {
	l.pacer.Restart(now)
	l.stepper.Restart(now)
	if l.pacer.VSync() {
		l.smoothing.rhythm.Forget()
	}
}
