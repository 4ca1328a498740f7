package display

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

const (
	// A host that comes back sooner than blockingTime has not waited for a display
	// of up to 520 Hz. A faster one needs a hint.
	blockingTime = 1900 * time.Microsecond

	// A swap chain takes only a few frames to fill.
	callsToEngage  = 30
	callsToRelease = 3

	// A host that blocks again may be woken so close to each refresh that it
	// seems not to. Now and then a few frames start late enough to show it, yet
	// still on time.
	probeEvery = 64

	// slowestFallback keeps a wrong hint, or a slow spell, from setting a cap below 50.
	slowestFallback = time.Second / 50
)

// sixty is the period of 60 Hz, with its last binary place rounded up.
var sixty = exact.Duration{Whole: time.Second / 60, Fraction: 1<<65/3 + 1}

// A fallback caps a loop whose host was expected to wait for vsync and does
// not, as when a driver ignores it or the window is covered.
type fallback struct {
	period exact.Duration // of the cap, or zero
	probe  time.Duration
	streak uint8 // calls in a row that speak for switching
	calls  uint8 // since the last probe
}

func (f *fallback) on() bool { return f.period.Whole != 0 }

// watch takes the time that the host was busy before a call. lastRhythm is the last
// period found, or zero.
func (f *fallback) watch(call *Call, busy, hint time.Duration, lastRhythm float64) {
	late := exact.SubClamped(call.Now, call.Due)
	fastDisplay := hint >= time.Millisecond && hint <= 2*time.Millisecond
	// A host that sleeps until Due is keeping our cap, not the display's pace.
	keepsOurCap := !call.ByNext && !call.Delayed && late >= 0 && late <= call.Window
	blocked := (busy >= blockingTime || fastDisplay && busy >= hint*9/10) && !keepsOurCap
	f.streak++
	switch {
	case blocked != f.on():
		f.streak = 0
	case f.on() && f.streak == callsToRelease:
		*f = fallback{}
	case f.streak == callsToEngage:
		*f = fallback{period: likeliestPeriod(hint, lastRhythm)}
	}
	f.calls, f.probe = (f.calls+1)%probeEvery, 0
	if f.on() && call.ByNext && f.calls >= probeEvery-2*callsToRelease {
		f.probe = blockingTime
	}
}

func likeliestPeriod(hint time.Duration, lastRhythm float64) exact.Duration {
	switch {
	case lastRhythm >= float64(time.Millisecond):
		return exact.OfFloat(min(lastRhythm, float64(slowestFallback)))
	case hint >= time.Millisecond && hint <= slowestFallback:
		return exact.Of(hint)
	}
	return sixty
}
