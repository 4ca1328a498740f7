package pace

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

const (
	// A host that calls at every refresh keeps a cap within capTolerance of a whole
	// fraction of the refresh rate as that fraction: 30 on 59.94 Hz is every
	// second refresh.
	capTolerance = 0.02

	// A frame that Next delayed counts as whole refreshes unless that would be
	// more than mostUncounted from the truth.
	mostUncounted = 4 * time.Millisecond

	// slowestDisplay is 23.9 Hz. A slower rhythm is the game's doing.
	slowestDisplay = 42 * float64(time.Millisecond)
)

// A display is the pacer's state for a host that waits for vsync.
type display struct {
	lastReady time.Duration // when the host last came back from its swap
	shift     time.Duration // of Due from the deadline
	waited    time.Duration // from the smoothed refresh to the last frame's start, as counted
	onTimer   bool          // the host wakes for Due, not for the display
	fallback  fallback
	aligner   aligner
}

// Hear takes in a call from a host that should wait for vsync, whether or not it
// begins a frame. It returns the time since the host last came back, unless the
// fallback cap chose that moment. lastRhythm is the last period found, or zero.
func (p *Pacer) Hear(now time.Duration, wait Wait, lastRhythm float64) (interval time.Duration, fromDisplay bool) {
	d, ready := &p.display, now-wait.Length
	if ready < d.lastReady {
		return 0, false
	}
	interval, d.lastReady = exact.SubClamped(ready, d.lastReady), ready
	if busy := min(interval, ready-p.schedule.last); d.fallback.on || p.settings.MayFallBack && busy < blockingTime {
		p.watchForBlocking(busy, now, wait, lastRhythm)
	} else {
		d.fallback.streak = 0 // The usual case, which needs no closer look.
	}
	return interval, !d.fallback.on
}

// NoteStrayCall takes a call that cannot have been a refresh. Under a cap, that is
// the mark of a toolkit that repaints on a timer, and now and then for reasons of
// its own. Such calls make a false rhythm, so deadlines count while they are met.
func (p *Pacer) NoteStrayCall(wait Wait) { p.display.onTimer = p.schedule.capped() && !wait.ByNext }

// HostOnTimer reports whether every frame since a stray call has been on time.
func (p *Pacer) HostOnTimer() bool { return p.display.onTimer }

// onRefresh returns when a frame counts as beginning, so that deltas are whole
// refreshes. By the cap alone it would be scheduled.
func (d *display) onRefresh(scheduled exact.Duration, call Call, wait Wait, refresh smooth.Refresh) exact.Duration {
	refreshed := call.Elapsed - wait.Length - refresh.Lag
	switch {
	case wait.Length == 0:
		d.waited = 0
	case refresh.Grip != smooth.Locked:
		d.waited = scheduled.Whole - refreshed
		return scheduled
	default:
		d.waited = recount(d.waited, call.Elapsed-refreshed, refresh.Period)
	}
	return exact.Of(refreshed + d.waited)
}

// recount returns what to count a wait as: the same as last time, or failing
// that whole refreshes more or less, or failing that the truth.
func recount(counted, truth time.Duration, period float64) time.Duration {
	if off := float64(truth - counted); math.Abs(off) > 0.75*period {
		counted += time.Duration(math.Round(off/period) * period)
	}
	if (truth - counted).Abs() > mostUncounted {
		return truth
	}
	return counted
}

// leeway is how early a refresh may be and still be the one nearest the deadline.
func leeway(s *schedule, refresh smooth.Refresh) time.Duration {
	return min(s.period.Whole/4, time.Duration(refresh.Period/2))
}

// FollowDisplay fits the next deadline to the display, once a frame has begun,
// and describes the frames that result. The host came back offset after a refresh.
func (p *Pacer) FollowDisplay(wait Wait, refresh smooth.Refresh, offset time.Duration) smooth.Frames {
	s := &p.schedule
	frames := smooth.Frames{
		Period: refresh.Period, Doubt: refresh.Doubt, Lag: float64(-s.start.Whole), Locked: refresh.Grip == smooth.Locked,
	}
	if !s.capped() {
		return frames
	}
	if p.display.fallback.on {
		return smooth.Frames{Period: s.period.Float(), Lag: frames.Lag}
	}

	// The cap is nearest to every so many refreshes, and longer by misfit.
	period := s.period.Float()
	every := max(math.Round(period/max(refresh.Period, 1)), 1)
	misfit := period - every*refresh.Period
	frames.Period, frames.Doubt = every*refresh.Period, every*refresh.Doubt

	var follows bool
	if wait.ByNext {
		follows = p.planWait(wait, refresh, offset, misfit, frames.Doubt)
	} else {
		follows = math.Abs(misfit) <= capTolerance*period
		if follows && frames.Locked {
			// Left alone, the deadlines would drift across a refresh and beat with it.
			play := exact.Of(leeway(s, refresh) / 2)
			s.notBefore(s.period.Sub(play))
			s.notAfter(s.period.Add(play))
		}
	}
	if !follows && period > refresh.Period {
		return smooth.Frames{Period: period, Lag: frames.Lag}
	}
	return frames
}

// planWait chooses when Next will wake, and reports whether the cap then follows
// the display.
func (p *Pacer) planWait(wait Wait, refresh smooth.Refresh, offset time.Duration, misfit, doubt float64) (follows bool) {
	s, d := &p.schedule, &p.display
	period, locked := s.period.Float(), refresh.Grip == smooth.Locked
	follows, d.shift = -widestBend*period-doubt <= misfit && misfit <= usualBend*period+doubt, 0
	if locked && !follows && period > refresh.Period {
		// As with 45 on 60 Hz: wake just after the refresh nearest the deadline.
		sinceRefresh := float64(s.deadline.Whole + wait.Length + offset)
		d.shift = time.Duration(refresh.Period/afterRefresh - math.Remainder(sinceRefresh, refresh.Period))
		return false
	}
	// Without vsync, the rhythm is an echo of the cap's own, and bending toward it
	// would only spoil the cap. One slower than the usual bend allows is no echo.
	bend := usualBend
	if locked && -misfit > usualBend*period+doubt {
		bend = widestBend
	}
	s.move(d.aligner.steer(s.deadline.Whole-s.period.Whole+wait.Length, s.period.Whole, time.Duration(bend*period)))
	return follows
}

// HasDisplay reports whether the host is really waiting for vsync.
func (p *Pacer) HasDisplay() bool { return p.settings.VSync && !p.display.fallback.on }

// PictureNeeded returns when the frame's work should end, so as not to miss the
// next refresh. The host came back offset after a refresh, and its intervals wobble.
func (p *Pacer) PictureNeeded(refresh smooth.Refresh, offset, wobble time.Duration) time.Duration {
	s := &p.schedule
	// The first refresh after the frame's start, which Next may have delayed.
	period := time.Duration(max(refresh.Period, float64(time.Millisecond)))
	refreshes := max(s.last-p.display.lastReady+offset, 0)/period + 1
	needed := exact.AddClamped(p.display.lastReady, refreshes*period-offset)
	// The host comes back a little after the true refresh, and the swap takes time.
	return exact.SubClamped(needed, min(time.Millisecond+2*wobble, period/4))
}
