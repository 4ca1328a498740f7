// Package smooth turns noisy timestamps into the deltas that the eye sees. Floats
// are nanoseconds. docs/displays.md explains the method.
package smooth

import (
	"math"
	"time"
)

const (
	// mostLag is how far smoothed time may be from the clock, with all that a Cadence
	// holds back. It leaves room for a frame that starts a whole refresh late at 60 Hz.
	mostLag = 19.5 * float64(time.Millisecond)

	// Smoothed time may stray from the line by freeStray, which nobody can see.
	// Beyond that it is drawn back: an excess of 5 ms by 10 µs a frame.
	freeStray = 2 * float64(time.Millisecond)
	payback   = 1.0 / 512

	// A lock takes this many frames on one line, or half as many at the hinted rate.
	framesToLock = 40

	// Slower frames than 8 a second have no rhythm worth keeping.
	longestPeriod = 125 * float64(time.Millisecond)
)

// A Lock says how closely smoothed time follows a rhythm.
type Lock uint8

// The locks, from weakest to firmest.
const (
	Unlocked Lock = iota // deltas are as measured
	Tracking             // they are smoothed, but the period is not settled
	Locked
)

// A Refresh is what is known of the display's rhythm.
type Refresh struct {
	Period float64       // the best estimate, or zero
	Doubt  float64       // a period within this of the estimate could be the true one
	Lag    time.Duration // of smoothed time behind the last timestamp
	Offset time.Duration // of that timestamp after its refresh
	Lock   Lock
}

// A Rhythm follows timestamps that trail a display's refreshes by a varying
// amount. The zero value is ready to use.
type Rhythm struct {
	line     line
	queue    queue
	slide    slide
	evidence evidence
	recent   recent

	lag          float64
	hint         float64
	lockedPeriod float64
	lock         Lock
	slid         bool // there has been a slide
}

// Hint suggests a period, which is used only if the timestamps bear it out.
func (r *Rhythm) Hint(period float64) { r.hint = period }

// Forget says that the next interval does not follow on from the last.
func (r *Rhythm) Forget() { *r = Rhythm{hint: r.hint, lockedPeriod: r.lockedPeriod, queue: r.queue} }

// Read writes what is known of the display.
func (r *Rhythm) Read(refresh *Refresh) {
	refresh.Period, refresh.Doubt = r.line.period, r.line.doubt(r.evidence.wobble)
	refresh.Lag, refresh.Offset = time.Duration(r.lag), time.Duration(r.line.offset)
	refresh.Lock = r.lock
}

// Locked reports whether the period is settled.
func (r *Rhythm) Locked() bool { return r.lock == Locked }

// Grid returns the period, and how long after its refresh the last timestamp was.
func (r *Rhythm) Grid() (period, offset time.Duration) {
	return time.Duration(r.line.period), time.Duration(r.line.offset)
}

// Guessing reports whether there have been too few intervals for one odd one not to matter.
func (r *Rhythm) Guessing() bool { return !r.recent.full() }

// LockedPeriod returns the last period that was locked to, or zero.
func (r *Rhythm) LockedPeriod() float64 { return r.lockedPeriod }

// Wobble returns the mean error of a measured interval.
func (r *Rhythm) Wobble() time.Duration { return time.Duration(r.evidence.wobble) }

// Observe takes the time since the previous timestamp. With capped, the loop
// itself may have made the host skip refreshes in that time. Observe reports
// whether the timestamp came too early to be a refresh.
func (r *Rhythm) Observe(elapsed time.Duration, capped bool) (tooEarly bool) {
	interval := float64(elapsed)
	r.recent.add(interval)
	if !r.recent.full() {
		// The first few intervals give a guess at the period, and stay as measured.
		r.line = newLine(r.recent.median())
		r.evidence, r.lock = newEvidence(r.line.period), Tracking
		return false
	}
	if capped {
		r.line.divide(r.hint)
	}

	noise := r.evidence.noise()
	excess, refreshes, tooEarly := r.explain(interval, noise)
	r.evidence.gauge(excess, noise)
	queues := r.queue.catchesUp(excess < -r.line.margin(noise) && !capped)
	sliding := r.slide.add(interval, noise, &r.line, queues && r.evidence.score > slideScore)
	if r.slide.frames == 1 {
		// A slide gives no evidence, so without a cost variable refresh could hide in one after another.
		r.slid, r.evidence.score = true, r.evidence.score-changeCost
	}
	switch {
	case tooEarly:
		r.line.move() // This delta stays as measured.
	case sliding:
		r.line.offset += excess
		r.smooth(excess)
	default:
		r.evidence.weigh(r.line.fit(excess, refreshes, noise), r.line.phaseGain, noise)
		r.smooth(excess)
	}

	if sliding && couldSlide(r.recent.median(), r.line.period) {
		r.recent.settle()
	}
	// Frames that all take two refreshes of 120 Hz are a 60 Hz display, unless the
	// hint or the cap says otherwise.
	if r.slide.isNewRate() || r.recent.disagree() || r.evidence.drifting() || r.recent.allLong() && !capped && !r.line.near(r.hint) {
		r.restart()
	}
	r.judge()
	return tooEarly
}

// explain returns what an interval has over whole refreshes, how many of
// those to concede, and whether the interval ended before
// the refresh that should have begun it, which shows the line to be wrong.
func (r *Rhythm) explain(interval, noise float64) (excess, refreshes float64, tooEarly bool) {
	period, margin, afterLong := r.line.period, r.line.margin(noise), r.queue.long
	refreshes = 1
	if r.slide.drains() && !afterLong && r.line.offset > period-margin && interval < 2*period {
		refreshes = 2 // The queue has run dry. Without this, a slow GPU scores no better than a moving average.
	} else if interval > period+margin || afterLong {
		refreshes = r.queue.reconsider(r.line.count(interval, margin), interval-period, margin, mostLag-r.lag)
	}
	if afterLong && math.Abs(r.line.offset+interval) < margin {
		refreshes = 0 // The refresh conceded to the last frame was this one's.
	}
	excess = interval - refreshes*period
	tooEarly = interval < period-margin && r.line.offset+excess < -margin
	r.recent.compare(interval, period, noise)
	r.recent.noteSurprise(tooEarly || refreshes > 1 && math.Abs(excess) > period/5)
	return excess, refreshes, tooEarly
}

// smooth moves smoothed time on by whole refreshes, which the interval exceeded
// by excess. As trust falls, more of the excess gets through.
func (r *Rhythm) smooth(excess float64) {
	lag := r.lag + excess
	if stray := lag - r.line.offset; math.Abs(stray) > freeStray {
		gain := atLeast(r.line.phaseGain/2, payback)
		if r.slid && r.queue.shown > 0 && r.evidence.score > slideScore {
			gain = payback // Where starts slide, the line itself strays from the display.
		}
		lag -= (stray - math.Copysign(freeStray, stray)) * gain
	}
	r.lag = clamp(lag*r.trust(), -mostLag, mostLag)
}

// trust is 1 for timestamps that follow a rhythm, and 0 for those that do not.
func (r *Rhythm) trust() float64 {
	if r.line.period > longestPeriod {
		return 0
	}
	return r.evidence.trust()
}

// restart draws a new line through the recent intervals.
func (r *Rhythm) restart() {
	r.line = newLine(r.recent.median())
	r.evidence.changeRate()
	r.slide = slide{}
	r.recent.settle()
	r.lag = clamp(r.lag, -freeStray, freeStray)
}

// judge sets the lock.
func (r *Rhythm) judge() {
	switch {
	case r.trust() == 0:
		r.lock = Unlocked
	case r.proven(framesToLock) || r.proven(framesToLock/2) && r.line.near(r.hint):
		r.lock, r.lockedPeriod = Locked, r.line.period
	default:
		r.lock = Tracking
	}
}

// proven reports whether the line has held for so many frames.
func (r *Rhythm) proven(frames int) bool {
	return r.line.age >= frames && r.evidence.score >= float64(frames)
}

// atLeast and clamp stand in for min and max, whose care for NaN and -0 doubles the cost of smoothing.
func atLeast(x, least float64) float64 {
	if x < least {
		return least
	}
	return x
}

func clamp(x, least, most float64) float64 {
	x = atLeast(x, least)
	if x > most {
		return most
	}
	return x
}

// nearestCount returns the whole number of units that is nearest to length, and at least one.
func nearestCount(length, unit float64) float64 {
	if length < 1.5*unit {
		return 1
	}
	return math.Round(length / unit)
}
