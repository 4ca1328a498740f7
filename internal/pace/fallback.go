package pace

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

const (
	// No display in use refreshes in under a millisecond, and a swap chain
	// takes only a few frames to fill.
	blockingTime    = time.Millisecond
	framesToEngage  = 30
	framesToRelease = 3

	// A host that blocks again may be woken so close to each refresh that it
	// seems not to. Now and then a few frames start late enough to show it,
	// yet still on time.
	probeEvery = 64
	probeDelay = 1500 * time.Microsecond
)

// A fallback caps a loop whose host was expected to wait for vsync and does
// not, as when a driver ignores it or the window is covered.
type fallback struct {
	on     bool
	streak int // calls in a row that speak for switching
	frames uint
}

// watchForBlocking takes the time that the host spent since its last call.
func (p *Pacer) watchForBlocking(busy, elapsed time.Duration, wait Wait, refresh smooth.Refresh) {
	s, f := &p.schedule, &p.fallback
	blocked := busy >= blockingTime
	// A host that sleeps until Due is keeping our cap, not the display's pace.
	if late := s.lateness(elapsed); f.on && !wait.ByNext && late >= 0 && late <= s.window {
		blocked = false
	}
	f.frames++
	f.streak++
	switch {
	case blocked != f.on:
		f.streak = 0
	case f.on && f.streak == framesToRelease:
		*f = fallback{}
		s.setPeriod(exact.Duration{})
	case f.streak == framesToEngage:
		*f = fallback{on: true}
		s.setPeriod(p.fallbackPeriod(refresh))
	}
}

// fallbackPeriod is the display's if that is known. A hint is trusted only
// within the range of real displays, so that a wrong one does no harm.
func (p *Pacer) fallbackPeriod(refresh smooth.Refresh) exact.Duration {
	switch {
	case refresh.Period >= float64(2*blockingTime):
		return exact.OfFloat(min(refresh.Period, float64(time.Second/50)))
	case p.settings.Hint.Whole >= 2*blockingTime && p.settings.Hint.Whole <= time.Second/50:
		return p.settings.Hint
	}
	return exact.Duration{Whole: time.Second / 60, Fraction: math.MaxUint64/3*2 + 1}
}

func (f *fallback) probe(s *schedule) time.Duration {
	if f.frames%probeEvery >= probeEvery-2*framesToRelease {
		return min(probeDelay, s.window)
	}
	return 0
}
