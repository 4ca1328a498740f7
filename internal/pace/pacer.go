// Package pace decides when frames begin. It is the only owner of the deadline: a
// schedule keeps it, and under vsync a fitter moves it to suit the display.
package pace

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// slowestDisplay is 23.9 Hz. A slower rhythm is the game's doing.
const slowestDisplay = 42 * float64(time.Millisecond)

// A Pacer keeps the frame cap.
type Pacer struct {
	schedule schedule
	fitter   fitter
	delay    time.Duration // of the last frame
}

// New returns a pacer to which the first frame, whenever it comes, has no past.
func New() Pacer { return Pacer{schedule: schedule{last: exact.Longest}} }

// Configure takes a change of settings. A new cap moves the deadline at once.
func (p *Pacer) Configure(set, old *stage.Settings) {
	if set.Replans(old) || set.TickEachFrame && !old.TickEachFrame {
		p.fitter = fitter{}
		p.schedule.setPeriod(set.Cap)
	}
}

// Plan returns the plan for the next frame.
func (p *Pacer) Plan(set *stage.Settings) stage.Plan {
	s := &p.schedule
	plan := stage.Plan{LastFrame: s.last, Due: p.dueByCap(set), Window: s.window}
	if aim := s.last + p.fitter.aim; set.LowLatency && p.fitter.aim > 0 && aim > plan.Due {
		plan.Due, plan.Delayed = aim, true
	}
	return plan
}

func (p *Pacer) dueByCap(set *stage.Settings) time.Duration {
	return exact.AddClamped(p.schedule.due(set.Paused && !set.VSync), p.fitter.shift)
}

// Delay returns how long the last frame was put off, for low latency.
func (p *Pacer) Delay() time.Duration { return p.delay }

// Reach returns when the last frame counts as having begun, and the longest period in force since.
func (p *Pacer) Reach() (start, longest time.Duration) {
	return exact.AddClamped(p.schedule.last, p.schedule.start.Whole), p.schedule.planned
}

// Begin begins a frame and writes its Beat, unless the cap refuses a host that does its own waiting.
func (p *Pacer) Begin(f *stage.Frame) (began bool) {
	s := &p.schedule
	p.fitter.hear(s, f)
	f.Elapsed = s.since(f.Now)
	if undelayed := max(p.dueByCap(f.Set), f.Now-f.Waited); f.Delayed && f.Due > undelayed {
		f.Delay = max(min(f.Now, f.Due+mostUncounted)-undelayed, 0)
	}
	f.Late = s.lateness(f.Elapsed - f.Delay)
	if !f.ByNext && f.Elapsed >= 0 && tooEarly(s, f.Late, &f.Refresh) {
		return false
	}

	gripped := f.Refresh.Grip != stage.Loose
	f.Period, f.Longest, f.Expected, f.Overdue, f.Paced = s.period, s.planned, s.period.Whole, f.Late > s.window, s.capped() || gripped
	if f.OnDisplay = gripped && (f.Refresh.Period <= slowestDisplay || !s.capped()); f.OnDisplay {
		f.Expected = max(f.Expected, time.Duration(f.Refresh.Period))
	}
	if f.ByNext {
		f.Late = f.Overslept
	}
	f.Passed = s.begin(f.Now, f.Elapsed, f.Delay, p.countedStart(f))
	p.delay = f.Delay
	f.Start, _ = p.Reach()
	p.fitter.fit(s, f)
	return true
}

// countedStart returns how long after the last frame this one counts as beginning. A delay is
// left out, so that it does not show in motion.
func (p *Pacer) countedStart(f *stage.Frame) exact.Duration {
	s, start := &p.schedule, exact.Of(f.Elapsed-f.Delay)
	// A paused Next keeps its own, slower time, which the cap must not pull forward.
	if f.ByNext && f.Set.Paused && !f.Set.VSync && s.period.Whole < pausedPeriod {
		return start
	}
	if s.onTime(start.Whole) {
		start = s.deadline
	} else {
		p.fitter.onTimer = false
	}
	return p.fitter.onRefresh(start, f)
}

// Skip moves the last frame on the clock, and the deadline with it.
func (p *Pacer) Skip(d time.Duration) { p.schedule.last = exact.AddClamped(p.schedule.last, d) }

// Restart makes the frame that has begun at now one with no past.
func (p *Pacer) Restart(now time.Duration) {
	p.schedule.restart(now)
	p.fitter = fitter{fallback: p.fitter.fallback}
}

// End takes the frame's Lead. It also lets the next tick set the deadline, when the two go at the same pace. A late frame may
// have run the next frame's tick, and waiting for the one after keeps each frame that is on
// time at exactly one. While game time is slewed, the deadline may also come forward.
func (p *Pacer) End(f *stage.Frame) {
	p.fitter.aimBefore(f, p.dueByCap(f.Set))
	if !f.Set.TickEachFrame {
		return
	}
	until := f.UntilTick
	if f.Slewed {
		until = until.Scale(1 / f.Set.Speed)
		p.schedule.notAfter(until)
	}
	p.schedule.notBefore(until)
}
