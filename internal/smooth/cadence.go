package smooth

import (
	"math"
	"time"
)

const (
	// nearBeat is how close frames must be, on average, to whole beats to have
	// a cadence.
	nearBeat = 1.0 / 16

	// edgeGuard keeps game time clear of a tick's edge, beyond float rounding.
	edgeGuard = 16

	// mostHeld is how much time a cadence holds back, or runs ahead, before it
	// lets a tick slip. With the lag of smoothing, the limit is mostBehind.
	mostHeld   = 8 * float64(time.Millisecond)
	mostBehind = 19.5 * float64(time.Millisecond)
)

// Frames describes the run of frames that a Cadence keeps ticks even in.
type Frames struct {
	Period float64 // from one to the next, when none is late
	Doubt  float64 // a period within this of Period could be the true one
	Lag    float64 // of the frame now beginning, behind the clock
	Locked bool
}

// Ticks describes game time before the frame.
type Ticks struct {
	Step     float64
	Progress float64 // since the last tick
	Speed    float64
}

// A Cadence keeps the number of ticks even from frame to frame when the tick
// rate is about a whole multiple or fraction of the frame rate. Game time that
// sat on a tick's edge would otherwise run 0, 2, 0, 2 ticks.
type Cadence struct {
	// Lock is the tolerance for running in step with the display, or zero.
	Lock float64

	held  float64 // back from game time; negative if that runs ahead
	speed float64 // under a display lock, or zero

	// A beat divides both a tick and a frame: at 60 TPS it is 16.7 ms at 30 FPS,
	// and 8.3 ms at 120. Even is the whole beats nearest to a frame. They are kept
	// while the step and the period stay much the same.
	beat, even   float64
	step, period float64
}

// Speed returns the game time that passes in a unit of real time.
func (c *Cadence) Speed() float64 {
	if c.speed == 0 {
		return 1
	}
	return c.speed
}

// Rest is for a frame with no fixed ticks to keep even. It returns what to add to
// the frame's delta.
func (c *Cadence) Rest(delta, lag float64) float64 {
	c.speed = 0
	return c.hold(0, delta, lag)
}

// Adjust returns what to add to a frame's delta.
func (c *Cadence) Adjust(delta float64, f Frames, t Ticks) float64 {
	if t.Step != c.step || math.Abs(f.Period-c.period) > c.period/128 {
		c.findBeat(t.Step, f.Period)
	}
	drift, even := f.Period-c.even, c.even
	if f.Locked && math.Abs(drift) <= c.Lock*f.Period && c.Lock > 0 {
		c.speed = c.even / f.Period
		even *= atLeast(math.Round(delta/f.Period), 1)
		return even - delta - c.overrun(0, t)
	}
	if t.Speed != 1 || math.Abs(drift) > nearBeat*c.beat+f.Doubt {
		return c.Rest(delta, f.Lag)
	}

	c.speed = 0
	if delta > 1.98*f.Period {
		even *= math.Round(delta / f.Period)
	}
	over := c.overrun(delta-even, t)
	// When the rates plainly differ, as 60 and 59.94 do, the edge has to be
	// crossed, and holding back would only spoil the deltas until then.
	inevitable := math.Abs(drift) > f.Doubt && over*drift > 0
	if inevitable || math.Abs(c.held+over) > clamp(c.beat, 0, mostHeld) {
		over = 0
	}
	return c.hold(over, delta, f.Lag)
}

// hold holds back more time, within the limit, and returns the change to delta.
func (c *Cadence) hold(more, delta, lag float64) float64 {
	held := clamp(c.held+more, -mostBehind-lag, mostBehind-lag)
	change := atLeast(c.held-held, -math.Floor(delta))
	c.held -= change
	return change
}

func (c *Cadence) findBeat(step, period float64) {
	c.step, c.period = step, period
	c.beat, c.even = step, math.Round(period/step)*step
	if step > 1.5*period {
		c.beat = step / math.Round(step/period)
		c.even = c.beat
	}
}

// overrun returns how far a slip would take game time out of its beat.
func (c *Cadence) overrun(slip float64, t Ticks) float64 {
	if t.Speed != 1 {
		return 0
	}
	within := t.Progress
	if within+1 >= c.beat {
		within -= math.Floor((within+1)/c.beat) * c.beat
	}
	return slip - clamp(slip, edgeGuard-within, c.beat-edgeGuard-within)
}
