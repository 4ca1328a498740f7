package pace

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/display"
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
)

// A fitter fits a cap to the display, for a host that waits for vsync.
type fitter struct {
	fallback exact.Duration // the cap imposed while vsync fails
	shift    time.Duration  // of Due from the deadline
	waited   time.Duration  // from the smoothed refresh to the last frame's start, as counted
	onTimer  bool           // the host wakes for Due, not for the display
	aligner  aligner
}

// hear takes the display's news of a call, and reports whether its rhythm is a false one.
func (f *fitter) hear(s *schedule, view *display.View, byNext bool) (onTimer bool) {
	if view.Fallback != f.fallback {
		f.fallback, f.shift = view.Fallback, 0
		s.setPeriod(view.Fallback)
	}
	if f.fallback.Whole != 0 {
		f.shift = min(view.Probe, s.window())
	}
	// Under a cap, a stray call is the mark of a toolkit that repaints on a timer, and now
	// and then for reasons of its own. That makes a false rhythm, so deadlines count
	// while they are met.
	if view.Stray {
		f.onTimer = s.capped() && !byNext
	}
	return f.onTimer
}

// leeway is how early a refresh may be and still be the one nearest the deadline.
func leeway(s *schedule, refresh *smooth.Refresh) time.Duration {
	return min(s.period.Whole/4, time.Duration(refresh.Period/2))
}

// onRefresh returns when a frame counts as beginning, which by the cap alone is scheduled. The smoothed
// refresh was so long after the last frame, and this one began wait after that, if the cap made it wait.
func (f *fitter) onRefresh(scheduled exact.Duration, refreshed, wait time.Duration, capWaited bool, refresh *smooth.Refresh) exact.Duration {
	switch {
	case !capWaited:
		f.waited = 0
	case refresh.Lock != smooth.Locked:
		f.waited = scheduled.Whole - refreshed
		return scheduled
	default:
		f.waited = recount(f.waited, wait, refresh.Period)
	}
	return exact.Of(refreshed + f.waited)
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

// fit moves the next deadline of a cap, once a frame has begun, and returns the run of frames that results.
func (f *fitter) fit(s *schedule, refresh *smooth.Refresh, waited time.Duration, byNext bool) smooth.Run {
	period := s.period.Float()
	if f.fallback.Whole != 0 {
		return smooth.Run{Period: period}
	}

	// The cap is nearest to every so many refreshes, and longer by misfit.
	every := max(math.Round(period/max(refresh.Period, 1)), 1)
	misfit := period - every*refresh.Period
	run := smooth.Run{Period: every * refresh.Period, Doubt: every * refresh.Doubt, Locked: refresh.Lock == smooth.Locked}

	follows := math.Abs(misfit) <= capTolerance*period
	if byNext {
		follows = f.planWait(s, waited, refresh, misfit, run.Doubt)
	} else if follows && run.Locked {
		// Left alone, the deadlines would drift across a refresh and beat with it.
		play := exact.Of(leeway(s, refresh) / 2)
		s.notBefore(s.period.Sub(play))
		s.notAfter(s.period.Add(play))
	}
	if !follows && period > refresh.Period {
		return smooth.Run{Period: period}
	}
	return run
}

// planWait chooses when Next will wake, and reports whether the cap then follows
// the display.
func (f *fitter) planWait(s *schedule, waited time.Duration, refresh *smooth.Refresh, misfit, doubt float64) (follows bool) {
	period, locked := s.period.Float(), refresh.Lock == smooth.Locked
	// A cap of one FPS under the refresh rate is meant to stay there, for variable refresh.
	fastest := min(max(period/float64(time.Second)/3, usualBend), widestBend)
	follows, f.shift = -widestBend*period-doubt <= misfit && misfit <= fastest*period+doubt, 0
	if locked && !follows && period > refresh.Period {
		// As with 45 on 60 Hz: wake just after the refresh nearest the deadline.
		sinceRefresh := float64(s.deadline.Whole + waited + refresh.Offset)
		f.shift = time.Duration(refresh.Period/afterRefresh - math.Remainder(sinceRefresh, refresh.Period))
		return false
	}
	// Without vsync, the rhythm is an echo of the cap's own, and bending toward it
	// would only spoil the cap. One further off than the usual bend allows is no echo.
	bend := usualBend
	if locked && math.Abs(misfit) > usualBend*period+doubt && (follows || misfit < 0) {
		bend = widestBend
	}
	s.move(f.aligner.steer(s.deadline.Whole-s.period.Whole+waited, s.period.Whole, time.Duration(bend*period)))
	return follows
}
