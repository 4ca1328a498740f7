package gameloop

import "time"

// A plan is the driver's copy of the settings, in the form that a frame needs.
type plan struct {
	speed  float64
	maxLag time.Duration

	variable      bool
	vsync         bool
	paused        bool
	resumed       bool
	resync        bool
	newStep       bool // the stepper has not taken step yet
	tickEachFrame bool // frames and ticks go at the same pace

	step fine
	cap  fine
}

// replan takes in changed settings. It leaves the stepper alone, as Due may
// call it in the middle of a frame's ticks. The caller holds mu.
func (l *Loop) replan() {
	if l.changed.Load() {
		l.takeSettings()
	}
}

func (l *Loop) takeSettings() {
	l.changed.Store(false)
	l.onBeat = false
	s, old := &l.settings, l.plan
	p := plan{
		speed:    s.speed,
		maxLag:   s.maxLag,
		variable: s.variable,
		vsync:    s.vsync,
		paused:   s.paused,
		resumed:  s.resumed || old.resumed,
		resync:   s.resync,
		step:     s.tickRate.period(),
		cap:      s.frameCap().period(),
	}
	s.resumed = false
	p.newStep = p.step != l.stepper.step
	p.tickEachFrame = p.cap == p.step && p.speed == 1 && !p.variable && !p.paused && !p.vsync
	l.plan = p

	repace := p.cap != old.cap || p.vsync != old.vsync || p.tickEachFrame && !old.tickEachFrame
	if repace {
		l.schedule.replan(p.cap)
	}
	if p.vsync {
		if !old.vsync {
			l.display.restart(l.schedule.last)
		}
		l.display.configure(&l.schedule, s, repace)
	}
}
