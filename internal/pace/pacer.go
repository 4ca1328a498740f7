// Package pace decides when frames begin. It is the only owner of the deadline.
package pace

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// Settings are what a Pacer needs to know of the loop's.
type Settings struct {
	Cap  exact.Duration // the period of the frame cap, or zero
	Hint exact.Duration // the display's nominal period, or zero

	VSync    bool
	Fallback bool // the game set no cap, so one may be imposed if vsync fails
	Paused   bool

	// TickEachFrame says that frames and fixed ticks go at the same pace.
	TickEachFrame bool
}

// A Pacer keeps the frame cap. The zero value has none.
type Pacer struct {
	schedule schedule
	settings Settings

	// For a host that waits for vsync.
	lastCall time.Duration
	fallback fallback
	hold     hold
}

// Configure applies settings. A new cap moves the deadline at once.
func (p *Pacer) Configure(settings Settings) {
	old := p.settings
	p.settings = settings
	if settings.VSync && !old.VSync {
		p.lastCall = p.schedule.last
	}
	newPace := settings.Cap != old.Cap || settings.VSync != old.VSync || settings.TickEachFrame && !old.TickEachFrame
	if newPace {
		p.hold = hold{}
	}
	if newPace || settings.VSync && settings.Fallback != old.Fallback {
		p.fallback = fallback{}
		p.schedule.setPeriod(settings.Cap)
	}
}

// Period returns that of the cap in force, or zero.
func (p *Pacer) Period() exact.Duration { return p.schedule.period }

// Window returns how far from its deadline a frame is still on time.
func (p *Pacer) Window() time.Duration { return p.schedule.window }

// LastFrame returns the clock reading at which the last frame began.
func (p *Pacer) LastFrame() time.Duration { return p.schedule.last }

// Due returns when the next frame should begin.
func (p *Pacer) Due() time.Duration { return p.schedule.due(p.settings.Paused) }

// A Wait is what Next did before it began a frame. It is zero for a host that
// does its own waiting.
type Wait struct {
	ByNext bool
	Length time.Duration
	Late   time.Duration // of the wake-up
}

// A Call is a host's offer to begin a frame.
type Call struct {
	Elapsed time.Duration // since the last frame; negative if the clock went back
	Late    time.Duration // past the deadline; zero without a cap
	Planned time.Duration // the longest period in force since the last frame

	// Signal is what the call tells of the display.
	Signal smooth.Signal

	now    time.Duration
	byNext bool
	start  exact.Duration
	early  bool
}

// Arrive places a call at now against the deadline.
func (p *Pacer) Arrive(call *Call, now time.Duration, wait Wait, refresh smooth.Refresh) {
	s := &p.schedule
	elapsed := s.since(now)
	call.Elapsed, call.Late, call.Planned, call.now, call.byNext = elapsed, s.lateness(elapsed), s.planned, now, wait.ByNext
	call.start, call.early = exact.Of(elapsed), call.Late < -(s.period.Whole>>2)
	if s.onTime(elapsed) && (!p.settings.Paused || !wait.ByNext || s.period.Whole >= pausedPeriod) {
		call.start = s.deadline
	}
	if !p.settings.VSync || elapsed < 0 {
		return
	}
	gap := max(exact.SubClamped(now, p.lastCall), 0)
	p.lastCall = now
	if busy := gap - wait.Length; p.fallback.on || p.settings.Fallback && busy < blockingTime {
		p.watchForBlocking(busy, elapsed, wait, refresh)
	} else {
		p.fallback.streak = 0
	}
	call.Signal = smooth.Signal{Heard: true, Interval: gap, Paced: p.hold.slept && wait.ByNext || p.fallback.on}
}

// TooEarly reports whether the cap refuses the call.
func (p *Pacer) TooEarly(call *Call, refresh smooth.Refresh) bool {
	if call.Elapsed < 0 || call.byNext {
		return false
	}
	if refresh.Locked {
		return p.schedule.capped() && p.schedule.lateness(call.Elapsed-refresh.Lag) < -p.leeway(refresh)
	}
	return call.early
}

// Begin begins the frame, and returns the real time that it counts as.
func (p *Pacer) Begin(call *Call, refresh smooth.Refresh) exact.Duration {
	if refresh.Locked {
		return p.schedule.begin(call.now, call.Elapsed, exact.Of(call.Elapsed-refresh.Lag))
	}
	return p.schedule.begin(call.now, call.Elapsed, call.start)
}

// Restart begins a frame at now that has no past.
func (p *Pacer) Restart(now time.Duration) {
	p.schedule.restart(now)
	p.lastCall = now
}

func (p *Pacer) leeway(refresh smooth.Refresh) time.Duration {
	return min(p.schedule.period.Whole/4, time.Duration(refresh.Period/2))
}

// PlanNext adjusts the next deadline, once the frame's ticks are known.
func (p *Pacer) PlanNext(untilTick exact.Duration, byNext bool, refresh smooth.Refresh) {
	s := &p.schedule
	if p.settings.TickEachFrame {
		s.notBefore(untilTick)
	}
	if !p.settings.VSync || !s.capped() {
		return
	}
	if byNext {
		p.hold.follow(s)
	}
	period := s.period.Float()
	if refresh.Locked && math.Abs(math.Round(period/refresh.Period)*refresh.Period-period) <= 0.02*period {
		play := exact.Of(p.leeway(refresh) / 2)
		s.notBefore(s.period.Sub(play))
		s.notAfter(s.period.Add(play))
	}
}
