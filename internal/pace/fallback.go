package pace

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
	on     bool
	streak uint8 // calls in a row that speak for switching
	calls  uint8 // since the last probe
}

// watchForBlocking takes the time that the host spent before a call at now.
func (p *Pacer) watchForBlocking(busy, now time.Duration, wait Wait, lastRhythm float64) {
	s, d, f := &p.schedule, &p.display, &p.display.fallback
	blocked := busy >= blockingTime || p.hintsAtFastDisplay() && busy >= p.settings.Hint*9/10
	// A host that sleeps until Due is keeping our cap, not the display's pace.
	if late := exact.SubClamped(now, p.Due()); !wait.ByNext && late >= 0 && late <= s.window {
		blocked = false
	}
	f.streak++
	switch {
	case blocked != f.on:
		f.streak = 0
	case f.on && f.streak == callsToRelease:
		*f = fallback{}
		s.setPeriod(exact.Duration{})
	case f.streak == callsToEngage:
		*f = fallback{on: true}
		s.setPeriod(p.fallbackPeriod(lastRhythm))
	}
	f.calls, d.shift = (f.calls+1)%probeEvery, 0
	if f.on && wait.ByNext && f.calls >= probeEvery-2*callsToRelease {
		d.shift = min(blockingTime, s.window)
	}
}

// hintsAtFastDisplay reports whether the hint is from 500 Hz to 1 kHz.
func (p *Pacer) hintsAtFastDisplay() bool {
	return p.settings.Hint >= time.Millisecond && p.settings.Hint <= 2*time.Millisecond
}

// fallbackPeriod is the display's, if that is known.
func (p *Pacer) fallbackPeriod(lastRhythm float64) exact.Duration {
	switch hint := p.settings.Hint; {
	case lastRhythm >= float64(time.Millisecond):
		return exact.OfFloat(min(lastRhythm, float64(slowestFallback)))
	case hint >= time.Millisecond && hint <= slowestFallback:
		return exact.Of(hint)
	}
	return sixty
}
