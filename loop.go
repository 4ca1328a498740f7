package gameloop

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop/internal/wait"
)

// A Loop paces frames and ticks. Make one with [New]; it needs no closing.
//
// One goroutine at a time drives it, with Frames, Next, AdvanceTo, Ticks and
// Due. Any goroutine may call its other methods, also from inside a frame or a
// tick. Changes apply from the next frame.
type Loop struct {
	// What a frame uses comes first, for package scheduler to prefetch.
	mu      sync.Mutex
	changed atomic.Bool   // settings differ from plan
	pauses  atomic.Uint32 // lets Ticks notice a pause without locking
	ticks   atomic.Int64  // taken so far
	clock   Clock

	// The driver's own. Stats reads none of it.
	schedule  schedule
	stepper   stepper
	frame     Frame
	plan      plan
	slow      slowFlag
	onBeat    bool // the next frame, if it is on time, may use keepBeat
	started   bool
	single    bool // the tick now due comes from Step
	halted    bool // a pause ended this frame's ticks
	stopwatch stopwatch

	// Guarded by mu.
	observers []*observer // replaced, never edited
	meter     meter
	display   *display // made when VSync is first set
	sleeper   *wait.Sleeper
	settings  settings

	ranging atomic.Bool
	waiting atomic.Bool
}

// New returns a loop, or an error that names each bad field of config.
func New(config Config) (*Loop, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	l := &Loop{clock: config.Clock, meter: newMeter(cmp.Or(config.StatsWindow, defaultStatsWindow))}
	if l.clock == nil {
		l.clock = SystemClock(config.Precision)
	}
	l.stepper = newStepper()
	_, l.stopwatch.samples = l.clock.(*systemClock)
	l.change(func(s *settings) {
		*s = settings{
			tickRate:    config.TickRate.or(sixty),
			frameRate:   config.FrameRate,
			variable:    config.Variable,
			vsync:       config.VSync,
			maxLag:      cmp.Or(config.MaxLag, defaultMaxLag),
			refreshHint: config.RefreshHint,
			displayLock: config.DisplayLock,
			speed:       1,
		}
	})
	return l, nil
}

// Now reads the loop's clock. Any goroutine may call it.
func (l *Loop) Now() time.Duration { return l.clock.Now() }

// AdvanceTo begins a frame at now, for hosts that own the outer loop. It never
// blocks. If now is too early for the cap it returns false, and the previous
// frame with Delta, RealDelta and Dropped zeroed.
func (l *Loop) AdvanceTo(now time.Duration) (frame Frame, ok bool) {
	// Copied field by field: a wide load of fields just stored stalls the CPU.
	f := &l.frame
	if ok = l.advanceTo(now, wakeUp{}); ok {
		frame.Delta, frame.RealDelta, frame.Dropped = f.Delta, f.RealDelta, f.Dropped
	}
	frame.Index, frame.Time, frame.Alpha, frame.Slow = f.Index, f.Time, f.Alpha, f.Slow
	return frame, ok
}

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
