package pace

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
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
	aim      time.Duration  // from the last frame to the latest safe start of the next, or zero
	onTimer  bool           // the host wakes for Due, not for the display
	aligner  aligner
}

// hear takes the display's news of a call.
func (f *fitter) hear(s *schedule, call *stage.Frame) {
	if call.Fallback != f.fallback {
		f.fallback, f.shift = call.Fallback, 0
		s.setPeriod(call.Fallback)
	}
	if f.fallback.Whole != 0 {
		f.shift = min(call.Probe, s.window)
	}
	// Under a cap, a stray call is the mark of a toolkit that repaints on a timer, and now
	// and then for reasons of its own. That makes a false rhythm, so deadlines count
	// while they are met.
	if call.Stray {
		f.onTimer = s.capped() && !call.ByNext
	}
	if f.onTimer {
		call.Refresh = stage.Refresh{}
	}
}

// tooEarly reports whether a call is over a quarter period early, or early and not on
// the refresh nearest the deadline.
func tooEarly(s *schedule, late time.Duration, refresh *stage.Refresh) bool {
	if refresh.Grip == stage.Loose {
		return late < -s.period.Whole/4
	}
	return late < 0 && late-refresh.Lag < -leeway(s, refresh)
}

// leeway is how early a refresh may be and still be the one nearest the deadline.
func leeway(s *schedule, refresh *stage.Refresh) time.Duration {
	return min(s.period.Whole/4, time.Duration(refresh.Period/2))
}

// onRefresh returns when a frame counts as beginning, so that deltas are whole
// refreshes. By the cap alone it would be scheduled.
func (f *fitter) onRefresh(scheduled exact.Duration, frame *stage.Frame) exact.Duration {
	refresh := &frame.Refresh
	refreshed := frame.Elapsed - frame.Waited - refresh.Lag
	switch {
	case refresh.Grip == stage.Loose:
		return scheduled
	case frame.Waited == frame.Delay:
		f.waited = 0
	case refresh.Grip != stage.Locked:
		f.waited = scheduled.Whole - refreshed
		return scheduled
	default:
		f.waited = recount(f.waited, frame.Elapsed-frame.Delay-refreshed, refresh.Period)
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

// fit moves the next deadline, once a frame has begun, and writes the Run that results.
func (f *fitter) fit(s *schedule, frame *stage.Frame) {
	refresh := &frame.Refresh
	frame.Run = stage.Run{Period: refresh.Period, Doubt: refresh.Doubt, Locked: refresh.Grip == stage.Locked}
	if !s.capped() || !frame.Set.VSync {
		return
	}
	period := s.period.Float()
	if f.fallback.Whole != 0 {
		frame.Run = stage.Run{Period: period}
		return
	}

	// The cap is nearest to every so many refreshes, and longer by misfit.
	every := max(math.Round(period/max(refresh.Period, 1)), 1)
	misfit := period - every*refresh.Period
	frame.Run.Period, frame.Run.Doubt = every*refresh.Period, every*refresh.Doubt

	follows := math.Abs(misfit) <= capTolerance*period
	if frame.ByNext {
		follows = f.planWait(s, frame.Waited, refresh, misfit, frame.Run.Doubt)
	} else if follows && frame.Run.Locked {
		// Left alone, the deadlines would drift across a refresh and beat with it.
		play := exact.Of(leeway(s, refresh) / 2)
		s.notBefore(s.period.Sub(play))
		s.notAfter(s.period.Add(play))
	}
	if !follows && period > refresh.Period {
		frame.Run = stage.Run{Period: period}
	}
}

// planWait chooses when Next will wake, and reports whether the cap then follows
// the display.
func (f *fitter) planWait(s *schedule, waited time.Duration, refresh *stage.Refresh, misfit, doubt float64) (follows bool) {
	period, locked := s.period.Float(), refresh.Grip == stage.Locked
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

// aimBefore plans the next frame's start for the frame's Lead before the refresh that will show it.
func (f *fitter) aimBefore(frame *stage.Frame, dueByCap time.Duration) {
	// A host that keeps a cap by itself has never shown where the refreshes are.
	if f.aim = 0; frame.Lead == 0 || !frame.ByNext && frame.Period.Whole != 0 {
		return
	}
	period := time.Duration(frame.Refresh.Period)
	after := func(t time.Duration) time.Duration { return frame.Seen + (max(t-frame.Seen, 0)/period+1)*period }
	shown := after(frame.Now)
	next := after(max(shown, dueByCap+min(period/4, onTimeWindow)))
	if start := next - frame.Lead; start > shown {
		f.aim = start - frame.Now
	}
}
