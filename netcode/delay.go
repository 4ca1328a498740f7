package netcode

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	// The level is the median of the samples of the last levelMemory, or since it
	// last shifted. Clocks drift apart by under a millisecond in that time.
	levelMemory  = 4 * time.Second
	levelSamples = 128

	// The tail is taken over the samples of the last tailMemory.
	tailMemory  = time.Minute
	tailSamples = 1500

	// The level has shifted when so many samples in a row lie to one side of it, by more
	// than leastShift plus shiftSpreads times their usual distance. Without this, a change of route takes seconds to follow.
	shiftSamples = 3
	leastShift   = 3 * time.Millisecond
	shiftSpreads = 4

	// A shift beyond mostShift is believed only once it has kept within steadyBand for
	// steadyTime. A queue that fills or drains is never that steady, and following one costs a tenth more late inputs.
	mostShift  = 180 * time.Millisecond
	steadyBand = 100 * time.Millisecond
	steadyTime = 700 * time.Millisecond
)

// A delays follows the time that packets take over a path. A sample is the receiver's
// clock less the sender's, so it includes their offset, which nothing here needs to know.
// The zero value has no samples.
type delays struct {
	level  time.Duration // the usual sample
	anchor time.Duration // the level when it was last steady
	spread time.Duration // the mean distance of an ordinary sample from the level

	recent estimate.Window // of samples
	excess estimate.Window // of the worst samples, each over the level at its time
	strays estimate.Shift  // of samples from the level

	steady struct{ since, value time.Duration }
}

func newDelays() delays {
	return delays{recent: estimate.NewWindow(levelSamples, levelMemory), excess: estimate.NewWindow(tailSamples, tailMemory)}
}

func (d *delays) known() bool { return d.recent.Len() > 0 }

// forget drops the level. The tail belongs to the path, and stays.
func (d *delays) forget() { d.recent.KeepLast(0) }

// add takes a sample, and how much longer the worst packet since the last one took.
func (d *delays) add(now, sample, worse time.Duration) {
	if !d.known() {
		d.level, d.anchor, d.strays = sample, sample, estimate.Shift{}
	}
	if (sample - d.steady.value).Abs() > steadyBand/2 {
		d.steady.since, d.steady.value = now, sample
	}
	d.recent.Add(now, sample)
	d.excess.Add(now, sample+worse-d.level)
	if d.shifted(sample - d.level) {
		d.recent.KeepLast(shiftSamples)
	}
	median := d.recent.Quantile(0.5)
	if now-d.steady.since >= steadyTime {
		d.anchor = median
	}
	d.level = min(max(median, d.anchor-mostShift), d.anchor+mostShift)
}

// shifted takes how far a sample is off the level, and reports whether that has moved.
func (d *delays) shifted(off time.Duration) bool {
	ordinary := leastShift + shiftSpreads*d.spread
	d.strays.Add(off > ordinary, off < -ordinary)
	if d.strays.Length() == shiftSamples {
		d.strays = estimate.Shift{}
		return true
	}
	if d.strays.Length() <= 1 {
		d.spread += (min(off.Abs(), ordinary) - d.spread) / 32
	}
	return false
}

// surge returns how far the last sample lies above the last steady level.
func (d *delays) surge() time.Duration { return d.recent.Last() - d.anchor }

// tail returns the excess over the level that only a share of samples go beyond.
func (d *delays) tail(share float64) time.Duration { return d.excess.Quantile(1 - share) }
