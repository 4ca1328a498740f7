package gameloop

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/smooth"
)

// capTolerance is how near a cap must be to a whole fraction of the refresh
// rate to mean that fraction: 30 on a 59.94 Hz display is every second refresh.
const capTolerance = 0.02

// A display is the loop's view of a host that waits for vsync. Stats reads
// rhythm and cadence, so they change only under Loop.mu.
type display struct {
	rhythm   smooth.Rhythm
	cadence  smooth.Cadence
	hint     fine
	lastCall time.Duration

	fallback fallback
	hold     hold
}

func (d *display) configure(s *schedule, set *settings, repace bool) {
	d.cadence.Lock, d.hint = set.displayLock, set.refreshHint.period()
	d.rhythm.Hint(d.hint.float())
	if repace {
		d.hold = hold{}
	}
	if allowed := set.frameRate == (Rate{}); repace || allowed != d.fallback.allowed {
		d.fallback = fallback{allowed: allowed}
		s.replan(set.frameCap().period())
	}
}

func (d *display) restart(now time.Duration) {
	d.rhythm.Interrupt()
	d.lastCall = now
}

// observe takes in a call from the host, whether or not it begins a frame.
func (d *display) observe(s *schedule, now time.Duration, wake wakeUp) {
	gap := max(subClamped(now, d.lastCall), 0)
	d.lastCall = now
	if busy := gap - wake.waited; d.fallback.on || d.fallback.allowed && busy < blockingTime {
		d.watchForBlocking(s, busy, s.since(now), wake)
	} else {
		d.fallback.streak = 0
	}
	if d.hold.slept && wake.byNext || d.fallback.on {
		// The cap chose this moment, so it says nothing about the display.
		d.rhythm.Interrupt()
	} else {
		d.rhythm.Observe(gap)
	}
}

// refreshBefore returns when the refresh that let the host call happened, and
// whether that is too early for the cap. The rhythm must be locked.
func (d *display) refreshBefore(s *schedule, elapsed time.Duration) (start fine, early bool) {
	elapsed -= time.Duration(d.rhythm.Lag())
	return whole(elapsed), s.capped() && s.lateness(elapsed) < -d.leeway(s)
}

// leeway is how early a refresh may be and still be the one nearest the deadline.
func (d *display) leeway(s *schedule) time.Duration {
	return min(s.period.ns/4, time.Duration(d.rhythm.Period()/2))
}

// follow lets the display drag the deadlines of a cap that is a whole fraction
// of its rate. Left alone, they would drift across a refresh and beat with it.
func (d *display) follow(s *schedule, wake wakeUp) {
	if wake.byNext {
		d.hold.follow(s)
	}
	if !d.rhythm.Locked() {
		return
	}
	period, refresh := s.period.float(), d.rhythm.Period()
	if math.Abs(math.Round(period/refresh)*refresh-period) <= capTolerance*period {
		play := whole(d.leeway(s) / 2)
		s.keepWithin(s.period.sub(play), s.period.add(play))
	}
}

// steady adjusts a frame's time so that ticks keep an even beat.
func (d *display) steady(passed fine, s *stepper, p *plan) fine {
	var more float64
	if !d.rhythm.Locked() || p.variable {
		more = d.cadence.Release(float64(passed.ns))
	} else if !p.paused {
		more = d.cadence.Adjust(&d.rhythm, smooth.Frame{
			Delta: float64(passed.ns), Step: s.step.float(), Rest: float64(s.rest.ns), Speed: p.speed,
		})
	}
	if more == 0 {
		return passed
	}
	return passed.add(fineOf(more))
}

func (d *display) describe(stats *Stats) {
	stats.Locked, stats.DisplaySpeed = d.rhythm.Locked(), d.cadence.Speed()
	if period := d.rhythm.Period(); period > 0 {
		stats.RefreshRate = float64(time.Second) / period
	}
}
