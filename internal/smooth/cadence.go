package smooth

import (
	"math"
	"time"
)

const (
	// nearBeat is how close a frame must be to whole beats to have a cadence.
	nearBeat = 0.01

	// guard keeps game time clear of a tick's edge, beyond float rounding.
	guard = 16

	// When the rates cannot be told apart, drift is taken for error in the
	// estimate and up to longHold of it is absorbed. When they plainly differ
	// the edge must be crossed, and shortHold only keeps it from being
	// crossed twice.
	longHold  = 4 * float64(time.Millisecond)
	shortHold = 100 * float64(time.Microsecond)
)

// A Frame is what a Cadence needs to know about the frame that is beginning.
type Frame struct {
	Delta float64 // smoothed
	Step  float64 // of a tick
	Rest  float64 // game time since the last tick
	Speed float64
}

// A Cadence keeps the number of ticks even from frame to frame when the tick
// rate is about a whole multiple or fraction of the refresh rate. Game time
// that sat on a tick's edge would otherwise run 0, 2, 0, 2 ticks.
type Cadence struct {
	// Lock is the tolerance for running in step with the display, or zero.
	Lock float64

	owed  float64 // time held back
	speed float64 // under a display lock, or zero

	// A beat is the longest time that divides both a tick and a refresh. These
	// are kept while the step and the period stay much the same.
	beat, refresh float64 // refresh is the whole beats nearest to the period
	step, period  float64
}

// Speed returns the game time that passes in a unit of real time.
func (c *Cadence) Speed() float64 {
	if c.speed == 0 {
		return 1
	}
	return c.speed
}

// Release returns what to add to delta to settle the time held back.
func (c *Cadence) Release(delta float64) float64 {
	paid := 0.0
	if c.owed != 0 && delta > 0 {
		paid = max(c.owed, -math.Floor(delta))
	}
	c.owed, c.speed = c.owed-paid, 0
	return paid
}

// Adjust returns what to add to the frame's delta. The rhythm must be locked.
func (c *Cadence) Adjust(r *Rhythm, f Frame) float64 {
	if f.Step != c.step || math.Abs(r.period-c.period) > nearBeat*c.period {
		c.findBeat(f.Step, r.period)
	}
	drift, even := math.Abs(r.period-c.refresh), c.refresh
	locked := c.Lock > 0 && drift <= c.Lock*r.period
	if math.Abs(f.Delta-r.period) > r.period/2 {
		even *= math.Round(f.Delta / r.period)
	}
	switch {
	case even == 0, !locked && (f.Speed != 1 || math.Abs(f.Delta-even) > nearBeat*c.beat):
		return c.Release(f.Delta)
	case locked:
		if c.speed = c.refresh / r.period; f.Speed == 1 {
			even += c.clearOfEdge(f.Rest, 0)
		}
		return even - f.Delta
	}

	before, slip := c.owed, f.Delta-even+c.owed
	c.owed, c.speed = slip-c.clearOfEdge(f.Rest, slip), 0
	if owed := math.Abs(c.owed); owed > shortHold && (owed > longHold || owed > c.beat/2 || r.differsBy(drift)) {
		c.owed = 0
	}
	return before - c.owed
}

func (c *Cadence) findBeat(step, period float64) {
	c.step, c.period = step, period
	c.beat, c.refresh = step, math.Round(period/step)*step
	if step > 1.5*period {
		c.beat = step / math.Round(step/period)
		c.refresh = c.beat
	}
}

// clearOfEdge returns as much of slip as keeps game time within its beat.
func (c *Cadence) clearOfEdge(rest, slip float64) float64 {
	if rest+1 >= c.beat {
		rest -= math.Floor((rest+1)/c.beat) * c.beat
	}
	return clamp(slip, guard-rest, c.beat-guard-rest)
}
