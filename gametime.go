package gameloop

import "time"

// dropTime gives up untaken ticks and applies a new tick rate, and adds what
// that costs to the frame's Dropped.
func (l *Loop) dropTime() {
	if l.stepper.due > 0 {
		l.frame.Dropped = addClamped(l.frame.Dropped, l.stepper.giveUp())
	}
	if l.plan.newStep {
		l.frame.Dropped = addClamped(l.frame.Dropped, l.applyTickRate())
	}
	l.meter.dropped = addClamped(l.meter.dropped, l.frame.Dropped)
}

// burstIn returns how much to drop of a wait that was planned for slower ticks,
// so that it holds no more of the new ones than it would have of the old.
func (l *Loop) burstIn(passed time.Duration) time.Duration {
	kept := float64(passed) * min(l.plan.step.float()/l.stepper.step.float(), 1)
	if kept >= float64(passed) {
		return 0
	}
	return max(passed-max(time.Duration(kept), l.schedule.period.ns+1, l.plan.step.ns+1), 0)
}

// skipPause leaves out the time spent paused. That includes a long gap before
// the first frame after a pause, as a host may stop calling during one.
func (l *Loop) skipPause(passed fine) fine {
	l.plan.resumed = false
	switch {
	case l.plan.paused, passed.ns >= min(l.plan.maxLag, defaultMaxLag) && !l.schedule.capped():
		return fine{}
	case l.schedule.capped() && l.schedule.period.less(passed):
		return l.schedule.period
	}
	return passed
}

// applyTickRate returns the real time dropped by a change of rate. While
// paused the change waits for a tick, so that Alpha holds still.
func (l *Loop) applyTickRate() time.Duration {
	if l.plan.paused && l.settings.steps == 0 && l.stepper.step.ns != 0 {
		return 0
	}
	l.plan.newStep = false
	return l.stepper.setStep(l.plan.step)
}

// runGameTime turns real time into due ticks, and returns the frame's Delta.
func (l *Loop) runGameTime(delta fine, mayStep bool) time.Duration {
	s, p := &l.stepper, &l.plan
	before := s.time.ns
	if d := l.display; p.vsync && !d.cadence.Idle(s.rest.ns+delta.ns, s.step.ns) && !d.cadence.Holds(s.rest.ns, delta.ns, s.step.ns) {
		delta = d.steady(delta, s, p)
	}
	if p.speed != 1 {
		delta = delta.scale(p.speed)
	}
	if p.variable {
		s.addVariable(delta)
	} else {
		s.addFixed(delta, p.vsync || l.schedule.capped())
	}
	l.single, l.halted = p.paused && mayStep && l.settings.steps > 0, false
	if l.single {
		l.settings.steps--
		s.addSingle()
		s.speed, delta = 1, s.step
	} else if p.speed > 0 {
		s.speed = p.speed
	}
	if s.time.ns == maxDuration {
		return delta.ns
	}
	return s.time.ns - before
}

func (l *Loop) alpha() float64 {
	if l.plan.variable {
		return 1
	}
	return l.stepper.alpha()
}

// missedPlan reports whether a frame came so late that it runs more ticks than
// its cap planned.
func (l *Loop) missedPlan(passed, late time.Duration) bool {
	s := &l.schedule
	return late > s.window && passed > max(s.period.ns, l.stepper.step.ns)+s.window
}

// backlogGrew is missedPlan for a loop without a cap, whose last frame had
// dueBefore ticks.
func (l *Loop) backlogGrew(passed time.Duration, dueBefore int64) bool {
	switch {
	case l.schedule.capped():
		return false
	case l.plan.vsync && l.display.rhythm.Locked():
		return float64(passed) > 1.5*max(l.display.rhythm.Period(), float64(l.stepper.step.ns))
	}
	return dueBefore > 0 && l.stepper.due > dueBefore+1+dueBefore/4
}
