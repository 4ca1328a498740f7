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
	return stage.Plan{LastFrame: s.last, Due: exact.AddClamped(s.due(set.Paused), p.fitter.shift), Window: s.window}
}

// Reach returns when the last frame counts as having begun, and the longest period in force since.
func (p *Pacer) Reach() (start, longest time.Duration) {
	return exact.AddClamped(p.schedule.last, p.schedule.start.Whole), p.schedule.planned
}

// Begin begins a frame and writes its Beat, unless the cap refuses a host that does its own waiting.
func (p *Pacer) Begin(f *stage.Frame) (began bool) {
	s := &p.schedule
	p.fitter.hear(s, f)
	f.Elapsed = s.since(f.Now)
	f.Late = s.lateness(f.Elapsed)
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
	f.Passed = s.begin(f.Now, f.Elapsed, p.countedStart(f))
	f.Start, _ = p.Reach()
	p.fitter.fit(s, f)
	return true
}

// countedStart returns how long after the last frame this one counts as beginning.
func (p *Pacer) countedStart(f *stage.Frame) exact.Duration {
	s, start := &p.schedule, exact.Of(f.Elapsed)
	// A paused Next keeps its own, slower time, which the cap must not pull forward.
	if f.ByNext && f.Set.Paused && s.period.Whole < pausedPeriod {
		if f.Set.VSync {
			start.Whole -= min(max(f.Late, 0), onTimeWindow) // Oversleep would add up to a missed refresh.
		}
		return start
	}
	if s.onTime(f.Elapsed) {
		start = s.deadline
	} else {
		p.fitter.onTimer = false
	}
	return p.fitter.onRefresh(start, f)
}

// Restart makes the frame that has begun at now one with no past.
func (p *Pacer) Restart(now time.Duration) {
	p.schedule.restart(now)
	p.fitter = fitter{fallback: p.fitter.fallback}
}

// End lets the next tick set the deadline, when the two go at the same pace. A late frame may
// have run the next frame's tick, and waiting for the one after keeps each frame that is on
// time at exactly one. While game time is slewed, the deadline may also come forward.
func (p *Pacer) End(f *stage.Frame) {
	if !f.Set.TickEachFrame {
		return
	}
	if f.Slewed {
		p.schedule.notAfter(f.UntilTick)
	}
	p.schedule.notBefore(f.UntilTick)
}
