// Package pace decides when frames begin. It is the only owner of the deadline.
package pace

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// Settings are what a Pacer needs to know of the loop's.
type Settings struct {
	Cap  exact.Duration // the period of the frame cap, or zero
	Hint time.Duration  // the display's nominal period, or zero

	VSync       bool
	MayFallBack bool // the game set no cap, so one may be imposed if vsync fails
	Paused      bool

	// TickEachFrame says that frames and fixed ticks go at the same pace.
	TickEachFrame bool
}

// A Pacer keeps the frame cap. The zero value has none.
type Pacer struct {
	schedule schedule
	settings Settings
	display  display
}

// Configure applies settings. A new cap moves the deadline at once.
func (p *Pacer) Configure(settings Settings) {
	old := p.settings
	p.settings = settings
	if settings.VSync && !old.VSync {
		p.display.lastReady = p.schedule.last
	}
	if settings.Cap != old.Cap || settings.VSync != old.VSync ||
		settings.TickEachFrame && !old.TickEachFrame || settings.VSync && settings.MayFallBack != old.MayFallBack {
		p.display = display{lastReady: p.display.lastReady}
		p.schedule.setPeriod(settings.Cap)
	}
}

// VSync reports whether the host waits for the display.
func (p *Pacer) VSync() bool { return p.settings.VSync }

// Cap returns the period of the cap that the game set, or zero.
func (p *Pacer) Cap() exact.Duration { return p.settings.Cap }

// Capped reports whether a cap is in force.
func (p *Pacer) Capped() bool { return p.schedule.capped() }

// Period returns that of the cap in force, or zero.
func (p *Pacer) Period() exact.Duration { return p.schedule.period }

// Window returns how far from its deadline a frame is still on time.
func (p *Pacer) Window() time.Duration { return p.schedule.window }

// LastFrame returns the clock reading at which the last frame began.
func (p *Pacer) LastFrame() time.Duration { return p.schedule.last }

// CountedStart returns when the last frame counts as having begun: at its deadline
// or its refresh, if it was near enough.
func (p *Pacer) CountedStart() time.Duration {
	return exact.AddClamped(p.schedule.last, p.schedule.start.Whole)
}

// Planned returns the longest period in force since the last frame.
func (p *Pacer) Planned() time.Duration { return p.schedule.planned }

// Due returns when the next frame should begin.
func (p *Pacer) Due() time.Duration {
	due := p.schedule.due(p.settings.Paused)
	if p.settings.VSync {
		return exact.AddClamped(due, p.display.shift)
	}
	return due
}

// A Wait is what Next did before it began a frame. It is zero for a host that
// does its own waiting.
type Wait struct {
	ByNext bool
	Length time.Duration
	Late   time.Duration // of the wake-up
}

// LateOr returns how late Next woke, or for any other host, lateCall.
func (w Wait) LateOr(lateCall time.Duration) time.Duration {
	if w.ByNext {
		return w.Late
	}
	return lateCall
}

// A Call is a host's offer to begin a frame.
type Call struct {
	Now     time.Duration
	Elapsed time.Duration // since the last frame; negative if the clock went back
	Late    time.Duration // past the deadline; zero without a cap
	Planned time.Duration // the longest period in force since the last frame
}

// Place sets a call at now against the deadline. It changes nothing.
func (p *Pacer) Place(now time.Duration) Call {
	elapsed := p.schedule.since(now)
	return Call{Now: now, Elapsed: elapsed, Late: p.schedule.lateness(elapsed), Planned: p.schedule.planned}
}

// TooEarly reports whether the cap refuses a call from a host that does its own
// waiting: one over a quarter period early, or early and not on the refresh nearest
// the deadline.
func (p *Pacer) TooEarly(call Call, refresh smooth.Refresh) bool {
	s := &p.schedule
	if refresh.Grip == smooth.Loose {
		return call.Elapsed >= 0 && call.Late < -s.period.Whole/4
	}
	return call.Late < 0 && call.Late-refresh.Lag < -leeway(s, refresh)
}

// Begin begins a frame, and returns the real time that it counts as.
func (p *Pacer) Begin(call Call, wait Wait, refresh smooth.Refresh) exact.Duration {
	s := &p.schedule
	start := exact.Of(call.Elapsed)
	// A paused Next keeps its own, slower time, which the cap must not pull forward.
	if wait.ByNext && p.settings.Paused && s.period.Whole < pausedPeriod {
		if p.settings.VSync {
			start.Whole -= min(max(wait.Late, 0), onTimeWindow) // Oversleep would add up to a missed refresh.
		}
		return s.begin(call.Now, call.Elapsed, start)
	}
	if s.onTime(call.Elapsed) {
		start = s.deadline
	} else {
		p.display.onTimer = false
	}
	if refresh.Grip != smooth.Loose {
		start = p.display.onRefresh(start, call, wait, refresh)
	}
	return s.begin(call.Now, call.Elapsed, start)
}

// Restart begins a frame at now that has no past.
func (p *Pacer) Restart(now time.Duration) {
	p.schedule.restart(now)
	p.display = display{lastReady: now, fallback: p.display.fallback}
}

// TickEachFrame reports whether frames and fixed ticks go at the same pace.
func (p *Pacer) TickEachFrame() bool { return p.settings.TickEachFrame }

// WaitForTick delays the deadline until a tick is due. At equal rates, a late
// frame may have run the next frame's tick, and waiting for the one after keeps
// each frame that is on time at exactly one.
func (p *Pacer) WaitForTick(untilTick exact.Duration) { p.schedule.notBefore(untilTick) }

// MeetTick moves the deadline, either way, to when a tick is due. At equal rates,
// frames then keep their one tick each while game time is slewed.
func (p *Pacer) MeetTick(untilTick exact.Duration) {
	p.schedule.notAfter(untilTick)
	p.schedule.notBefore(untilTick)
}

// Overran reports whether a frame that was so late, and kept passed, took in more
// time than its cap or the display planned, and more than a tick's step.
func (p *Pacer) Overran(late, passed, step time.Duration, refresh smooth.Refresh) bool {
	s := &p.schedule
	expected := max(s.period.Whole, step)
	if refresh.Grip != smooth.Loose && (refresh.Period <= slowestDisplay || !s.capped()) {
		return 2*passed > 3*max(expected, time.Duration(refresh.Period))
	}
	return late > s.window && passed > expected+s.window
}
