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
	mu      sync.Mutex
	changed atomic.Bool   // settings differ from plan
	pauses  atomic.Uint32 // lets Ticks notice a pause without locking
	ticks   atomic.Int64  // taken so far
	clock   Clock

	// The driver's own. Stats reads none of it.
	schedule schedule
	stepper  stepper
	frame    Frame
	plan     plan
	slow     slowFlag
	started  bool
	single   bool // the tick now due comes from Step
	halted   bool // a pause ended this frame's ticks
	tickTime time.Duration
	ticksRun int64 // in this frame

	// Guarded by mu.
	meter     meter
	observers []*observer // replaced, never edited
	display   *display    // made when VSync is first set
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

// advanceTo runs the stages in order. It is the only way that a frame begins.
func (l *Loop) advanceTo(now time.Duration, wake wakeUp) bool {
	l.mu.Lock()
	l.replan()
	if !l.started {
		l.beginFirstFrame(now)
		l.mu.Unlock()
		return true
	}
	sched, plan, frame := &l.schedule, &l.plan, &l.frame

	// The frame schedule, and smoothing.
	elapsed := sched.since(now)
	late, planned := sched.lateness(elapsed), sched.planned
	start, early := sched.startOf(elapsed), late < -(sched.period.ns>>2)
	if plan.vsync && elapsed >= 0 {
		start, early = l.display.frameStart(sched, now, wake)
	}
	// Next has waited as long as it should, so it is never refused.
	if early && elapsed >= 0 && !wake.byNext {
		l.mu.Unlock()
		return false
	}
	var passed fine
	forgotten := elapsed < 0 || plan.resync
	if forgotten {
		l.forgetPast(now)
	} else {
		passed = sched.begin(now, elapsed, start)
	}

	// The stall limit, then pause.
	passed, stalled := l.limit(passed, planned)
	if plan.paused || plan.resumed {
		passed, stalled = l.skipPause(passed, stalled), 0
	}

	// Speed, ticks and alpha.
	dropped, dueBefore := stalled, l.ticksRun+l.stepper.due
	if l.stepper.due > 0 {
		dropped = addClamped(dropped, l.stepper.giveUp())
	}
	if plan.newStep {
		dropped = addClamped(dropped, l.applyTickRate())
	}
	l.stepper.now = now
	frame.Index++
	frame.Delta, frame.RealDelta, frame.Dropped = l.runGameTime(passed, !forgotten), max(elapsed, 0), dropped
	frame.Time, frame.Alpha = l.stepper.time.ns, l.alpha()
	behind := stalled > 0 || l.missedPlan(passed.ns, late) || l.backlogGrew(passed.ns, dueBefore)
	frame.Slow = l.slow.update(behind && !plan.variable) && !plan.variable

	// The next deadline. A late frame may have run the next frame's tick, and
	// waiting for the one after keeps each frame that is on time at exactly one.
	if plan.vsync && sched.capped() {
		l.display.follow(sched, wake)
	} else if plan.tickEachFrame {
		sched.notBefore(l.stepper.untilTick())
	}

	// Statistics.
	ticks, waitTime := l.ticksRun, min(wake.waited, frame.RealDelta)
	tickTime := min(max(l.tickTime, 0), frame.RealDelta-waitTime)
	l.ticksRun, l.tickTime = 0, 0
	l.meter.count(dropped)
	if !forgotten {
		l.meter.add(frame.RealDelta, tickTime, waitTime, ticks)
	}
	observers := l.observers
	l.mu.Unlock()

	if len(observers) > 0 {
		if wake.byNext {
			late = wake.late
		}
		notify(observers, frame, Timing{Ticks: ticks, TickTime: tickTime, WaitTime: waitTime, Late: max(late, 0)})
	}
	return true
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
