package gameloop

import "time"

// A wakeUp is what Next knows about how a frame came to begin.
type wakeUp struct {
	byNext bool
	waited time.Duration
	late   time.Duration
}

// advanceTo is the only way that a frame begins.
func (l *Loop) advanceTo(now time.Duration, wake wakeUp) bool {
	l.mu.Lock()
	l.replan()
	elapsed := l.schedule.since(now)
	if !wake.byNext {
		wake.late = l.schedule.lateness(elapsed)
	}
	typical, untaken := elapsed >= 0 && !l.plan.resync, l.stepper.due
	switch {
	case l.onBeat && untaken == 0 && l.schedule.onTime(elapsed):
		l.keepBeat(now, elapsed)
	case !l.started:
		l.beginFirstFrame(now)
		l.mu.Unlock()
		return true
	case !l.runStages(now, elapsed, wake):
		l.mu.Unlock()
		return false
	}

	observers := l.observers
	ticks, tickTime := l.stopwatch.lap(len(observers) > 0)
	waitTime := min(wake.waited, l.frame.RealDelta)
	tickTime = min(tickTime, l.frame.RealDelta-waitTime)
	if l.meter.frames++; typical {
		// Ticks count with the time that made them due, so that a catch-up is no spike in TPS.
		l.meter.add(l.frame.RealDelta, tickTime, waitTime, l.stepper.due-untaken)
	}
	l.mu.Unlock()
	if len(observers) > 0 {
		notify(observers, &l.frame, Timing{Ticks: ticks, TickTime: tickTime, WaitTime: waitTime, Late: max(wake.late, 0)})
	}
	return true
}

// runStages works out a frame, or returns false if it is too early for one.
func (l *Loop) runStages(now, elapsed time.Duration, wake wakeUp) bool {
	sched, plan, frame := &l.schedule, &l.plan, &l.frame

	// The frame schedule, and smoothing.
	late, planned, onTime := sched.lateness(elapsed), sched.planned, sched.onTime(elapsed)
	start, early := whole(elapsed), late < -(sched.period.ns>>2)
	// A paused Next keeps its own, slower time, which the cap must not pull forward.
	if onTime && (!plan.paused || !wake.byNext || sched.period.ns >= pausedPeriod) {
		start = sched.next
	}
	if plan.vsync && elapsed >= 0 {
		if l.display.observe(sched, now, wake); l.display.rhythm.Locked() {
			start, early = l.display.refreshBefore(sched, elapsed)
		}
	}
	if early && elapsed >= 0 && !wake.byNext { // Next has waited as long as it should.
		return false
	}
	var passed fine
	forgotten := elapsed < 0 || plan.resync
	if forgotten {
		l.forgetPast(now)
	} else {
		passed = sched.begin(now, elapsed, start)
	}
	frame.Index++
	frame.RealDelta = max(elapsed, 0)

	// The stall limit, then pause.
	frame.Dropped = max(passed.ns-planned-plan.maxLag, 0)
	if plan.newStep && planned > sched.period.ns {
		frame.Dropped = max(frame.Dropped, l.burstIn(passed.ns))
	}
	passed.ns -= frame.Dropped
	if plan.paused || plan.resumed {
		passed, frame.Dropped = l.skipPause(passed), 0
	}
	behind := frame.Dropped > 0 || l.missedPlan(passed.ns, late)

	// Speed, ticks and alpha.
	dueBefore := l.stopwatch.ticks + l.stepper.due
	if frame.Dropped > 0 || l.stepper.due > 0 || plan.newStep {
		l.dropTime()
	}
	l.stepper.now = now
	frame.Delta = l.runGameTime(passed, !forgotten)
	frame.Time, frame.Alpha = l.stepper.time.ns, l.alpha()
	behind = behind || l.stepper.due > 1 && l.backlogGrew(passed.ns, dueBefore)
	frame.Slow = l.slow.update(behind && !plan.variable) && !plan.variable

	// The next deadline. A late frame may have run the next frame's tick, and
	// waiting for the one after keeps each frame that is on time at exactly one.
	if plan.tickEachFrame {
		sched.notBefore(l.stepper.untilTick())
		l.onBeat = l.slow.score == 0 && sched.next == sched.start.add(sched.period)
	} else if plan.vsync && sched.capped() {
		l.display.follow(sched, wake)
	}
	return true
}

// keepBeat is a shortcut to what runStages would give for the commonest frame,
// which a large server runs millions of times a second: exactly one period has
// passed, so there is one more tick, and nothing else changes.
func (l *Loop) keepBeat(now, elapsed time.Duration) {
	sched, s, frame := &l.schedule, &l.stepper, &l.frame
	sched.start = fine{sched.next.ns - elapsed, sched.next.frac}
	sched.last, sched.next = now, sched.start.add(sched.period)
	s.now, s.due, s.time, l.halted = now, 1, later(s.time, s.step), false
	frame.Index++
	frame.Delta, frame.RealDelta, frame.Dropped = max(s.time.ns-frame.Time, s.step.ns), elapsed, 0
	frame.Time = s.time.ns
}

func (l *Loop) beginFirstFrame(now time.Duration) {
	l.started = true
	l.forgetPast(now)
	l.applyTickRate()
	l.stepper.covered = now
	l.frame.Alpha = l.alpha()
	l.meter.frames = 1
}

// forgetPast lets time carry on from now.
func (l *Loop) forgetPast(now time.Duration) {
	l.schedule.restart(now)
	l.stepper.covered = min(l.stepper.covered, now)
	l.plan.resync, l.settings.resync = false, false
	if l.plan.vsync {
		l.display.restart(now)
	}
}
