// Package smooth finds a display's rhythm in noisy timestamps. Times are in
// nanoseconds. The method is explained in docs/displays.md.
package smooth

import (
	"math"
	"time"
)

const (
	// Evidence, in frames, before a rhythm is trusted. It grows with each
	// lock that does not last, so that a display without one is left alone.
	evidence      = 40
	knownEvidence = 20 // when the period was hinted or seen before
	mostDoublings = 4
	young         = 4 * evidence
	lasting       = 600

	// Game time may lead or trail the clock freely by freeLag, which is
	// invisible. Beyond that it is drawn back gently, and at mostLag at once.
	freeLag = 2 * float64(time.Millisecond)
	mostLag = 14 * float64(time.Millisecond)
	payback = 1.0 / 1024

	// After a gap this long the count of refreshes is too uncertain to use.
	longestGap = 250 * time.Millisecond
)

// A Rhythm follows timestamps that trail a display's refreshes by a varying
// amount. The zero value is ready to use.
type Rhythm struct {
	seed  seed
	grid  grid
	noise noise

	hint     float64
	period   float64 // the last one trusted
	lag      float64
	locked   bool
	needs    int // evidence before locking; zero while seeding
	held     int // frames since locking
	doubts   int // locks in a row that did not last
	retraced int // frames since the phase was last found again

	tolerance    float64 // for wandering, while locked
	firstScatter float64 // on locking
}

// Locked reports whether the timestamps are following a steady rhythm.
func (r *Rhythm) Locked() bool { return r.locked }

// Period returns the last refresh period that was trusted, or zero.
func (r *Rhythm) Period() float64 { return r.period }

// Lag returns, while locked, how far the last timestamp is past its place in
// the rhythm.
func (r *Rhythm) Lag() float64 { return r.lag }

// Hint suggests a period, which is used only if the timestamps bear it out.
func (r *Rhythm) Hint(period float64) { r.hint = period }

// Interrupt says that the next interval does not follow on from the last.
func (r *Rhythm) Interrupt() {
	r.locked, r.lag, r.needs, r.seed.count = false, 0, 0, 0
}

// Observe takes the time since the previous timestamp.
func (r *Rhythm) Observe(interval time.Duration) {
	if !r.locked {
		r.noise.gauge(interval)
	}
	switch {
	case interval > longestGap:
		r.grid.rephase()
	case r.needs == 0:
		r.collect(float64(interval))
	default:
		r.track(float64(interval))
	}
}

func (r *Rhythm) collect(interval float64) {
	if !r.seed.add(interval) {
		return
	}
	period, known := r.seed.guess(r.hint, r.period)
	if period == 0 {
		return
	}
	r.grid, r.needs = grid{period: period, frames: 1}, evidence<<r.doubts
	if known {
		r.needs = knownEvidence << r.doubts
	}
	r.noise.reset()
	for _, interval := range r.seed.intervals {
		r.noise.add(r.grid.fit(r.grid.offset+interval, spanned(interval, period), &r.noise))
	}
}

func (r *Rhythm) track(interval float64) {
	period := r.grid.period
	refreshes, miss := r.grid.advance(interval, &r.noise)
	r.noise.add(miss)
	switch {
	case r.noise.offGrid(miss, r.grid.period), r.grid.miscounts > mostMiscounts:
		r.lose()
	case r.locked:
		r.follow(interval - refreshes*period)
	case r.noise.frames < r.required():
	case r.noise.wandering(r.leniency()):
		if r.noise.frames >= r.required()+evidence {
			r.doubts = max(r.doubts, min(r.doubts+1, mostDoublings/2))
			r.Interrupt()
		}
	default:
		r.locked, r.held, r.retraced = true, 0, 0
		r.tolerance, r.firstScatter = r.leniency()*unlockFactor, r.noise.scatter
		r.period, r.lag = r.grid.period, clamp(r.grid.offset, -freeLag, freeLag)
	}
}

// required is the evidence to lock on: up to three times the usual when the
// timestamps scatter widely.
func (r *Rhythm) required() int {
	if r.noise.scatter > wideScatter*r.grid.period {
		return r.needs + 2*min(r.needs, evidence)
	}
	return r.needs
}

// follow moves smoothed time on by whole refreshes, which the interval
// exceeded by extra.
func (r *Rhythm) follow(extra float64) {
	if r.held = min(r.held+1, lasting); r.held == lasting {
		r.tolerance = lenientRatio * unlockFactor
	}
	r.retraced = min(r.retraced+1, lasting)
	// Around a true grid the scatter shrinks as the fit improves.
	if r.held < young && r.noise.scatter > mostGrowth*r.firstScatter && r.noise.wandering(strictRatio*unlockFactor) {
		r.lose()
		return
	}
	if r.noise.wandering(r.tolerance) || r.grid.frames > lasting && r.noise.drifting() {
		// One shift in the host's latency is no reason to give up the period.
		if r.held < young || r.retraced < 2*evidence {
			r.lose()
			return
		}
		r.retraced = 0
		r.grid.frames = min(r.grid.frames, knownEvidence)
		r.noise.forgive()
	}
	lag := r.lag + extra
	stray := lag - r.grid.offset
	paid := (stray - clamp(stray, -freeLag, freeLag)) * payback
	r.lag = clamp(lag-paid, -mostLag, mostLag)
	if r.grid.repeats >= coarsenAfter {
		r.grid.coarsen(r.hint)
	}
	r.period = r.grid.period
}

// leniency is how much the timestamps may wander and still be trusted. Real
// hosts run late for several frames at a time, which over a few dozen frames
// looks like no rhythm at all. At a rate that displays are made in, it is one.
func (r *Rhythm) leniency() float64 {
	if isCommon(r.grid.period) || math.Abs(r.grid.period-r.hint) < commonTolerance*r.hint {
		return lenientRatio
	}
	return strictRatio
}

func (r *Rhythm) lose() {
	if r.locked && r.held >= lasting {
		r.doubts = 0
	} else if r.locked {
		r.doubts = min(r.doubts+2, mostDoublings)
	}
	r.Interrupt()
}

// differsBy reports whether drift in each refresh is more than the error of the
// fit, as for a least-squares line, and more than a crystal wanders.
func (r *Rhythm) differsBy(drift float64) bool {
	const standardErrors, crystal = 6, 1e-5
	n := r.grid.frames
	return drift > standardErrors*r.noise.deviation()*math.Sqrt(12/(n*n*n))+crystal*r.period
}

// clamp is several times quicker than min and max, which must mind NaN and -0.
func clamp(x, least, most float64) float64 {
	switch {
	case x < least:
		return least
	case x > most:
		return most
	}
	return x
}

// A Signal is what a call from the host tells of the display.
type Signal struct {
	Heard    bool
	Paced    bool
	Interval time.Duration
}

// A Refresh is what is known of the display.
type Refresh struct {
	Period float64
	Lag    time.Duration
	Locked bool
}

// Refresh returns what is known of the display.
func (r *Rhythm) Refresh() Refresh { return Refresh{r.period, time.Duration(r.lag), r.locked} }

// Hear takes in a call.
func (r *Rhythm) Hear(s Signal) Refresh {
	switch {
	case !s.Heard:
		return Refresh{}
	case s.Paced:
		r.Interrupt()
	default:
		r.Observe(s.Interval)
	}
	return r.Refresh()
}
