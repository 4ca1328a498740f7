package smooth

import (
	"cmp"
	"math"
	"time"
)

const (
	// nearBeat is how close frames must be, on average, to whole beats to have
	// a cadence.
	nearBeat = 1.0 / 16

	// Frames and ticks are in step if they slip apart by less than a tick a minute.
	mostSlip = 1.0 / 3600

	// edgeGuard keeps game time clear of a tick's edge, beyond float rounding.
	edgeGuard = 16

	// mostWithheld is how much time a cadence keeps back, or runs ahead, before it
	// lets a tick slip.
	mostWithheld = 8 * float64(time.Millisecond)
)

// A Run describes the frames that one is among.
type Run struct {
	Period float64       // from one to the next, when none is late
	Doubt  float64       // a period within this of Period could be the true one
	Lag    time.Duration // of smoothed time behind the clock, as this one begins
	Locked bool
}

// Ticks describes the fixed ticks that frames run.
type Ticks struct {
	Step     float64 // or zero, if they are not fixed
	Progress float64 // of game time toward the next
	Speed    float64
}

// A Cadence keeps the number of ticks even from frame to frame when the tick
// rate is about a whole multiple or fraction of the frame rate. Game time that
// sat on a tick's edge would otherwise run 0, 2, 0, 2 ticks.
type Cadence struct {
	DisplayLock float64 // the tolerance for running in step with the display, or zero

	withheld float64 // from game time; negative if that runs ahead
	speed    float64 // under a display lock, or zero

	// A beat divides both a tick and a frame: at 60 TPS it is 16.7 ms at 30 FPS,
	// and 8.3 ms at 120. Even is the whole beats nearest to a frame.
	beat, even float64

	inStep bool // every frame runs one tick
}

// Speed returns the game time that passes in a unit of real time.
func (c *Cadence) Speed() float64 { return cmp.Or(c.speed, 1) }

// InStep reports whether every frame of a run has one tick, of step at speed. It is slower to stop
// saying so than to start, as each change shows.
func (c *Cadence) InStep(run *Run, step, speed float64) bool {
	off, most := math.Abs(run.Period*c.Speed()*speed/step-1), mostSlip
	if c.inStep {
		most *= 2
	}
	c.inStep = run.Locked && off <= most
	return c.inStep
}

// Adjust returns what to add to the delta of a frame.
func (c *Cadence) Adjust(delta float64, run *Run, ticks Ticks) float64 {
	lag := float64(run.Lag)
	c.speed = 0
	if ticks.Step == 0 || run.Period == 0 {
		return c.withhold(0, delta, lag)
	}
	c.findBeat(ticks.Step, run.Period)
	drift := run.Period - c.even
	if c.DisplayLock > 0 && run.Locked && math.Abs(drift) <= c.DisplayLock*run.Period {
		c.speed = c.even / run.Period
		return c.even*nearestCount(delta, run.Period) - delta - c.overrun(0, ticks)
	}
	even := c.even
	if delta > 1.98*run.Period { // A refresh was missed, and its ticks must not be held back.
		even *= math.Round(delta / run.Period)
	}
	over := c.overrun(delta-even, ticks)
	if over != 0 && !c.worthWithholding(over, drift, run.Doubt) {
		over = 0
	}
	return c.withhold(over, delta, lag)
}

// worthWithholding reports whether to keep game time from going over an edge, when
// each frame is drift longer than whole beats.
func (c *Cadence) worthWithholding(over, drift, doubt float64) bool {
	switch {
	case math.Abs(drift) > nearBeat*c.beat+doubt:
		return false // There is no cadence, as with 60 TPS on 144 Hz.
	case math.Abs(drift) > doubt && over*drift > 0:
		return false // At 60 on 59.94 the edge has to be crossed, and waiting would spoil the deltas.
	}
	return math.Abs(c.withheld+over) <= clamp(c.beat, 0, mostWithheld)
}

// withhold keeps back more time, within the limit, and returns the change to delta.
func (c *Cadence) withhold(more, delta, lag float64) float64 {
	withheld := clamp(c.withheld+more, -mostLag-lag, mostLag-lag)
	change := atLeast(c.withheld-withheld, -delta)
	c.withheld -= change
	return change
}

func (c *Cadence) findBeat(tick, period float64) {
	if tick > 1.5*period {
		c.beat = tick / nearestCount(tick, period)
		c.even = c.beat
		return
	}
	c.beat, c.even = tick, nearestCount(period, tick)*tick
}

// overrun returns how far a slip would take game time out of its beat. Only at
// speed 1 do beats mean anything.
func (c *Cadence) overrun(slip float64, ticks Ticks) float64 {
	if ticks.Speed != 1 {
		return 0
	}
	progress := ticks.Progress
	if progress+1 >= c.beat {
		progress -= math.Trunc((progress+1)/c.beat) * c.beat
	}
	if progress+slip >= 0 && progress+slip < c.beat-edgeGuard {
		return 0
	}
	return slip - clamp(slip, edgeGuard-progress, c.beat-edgeGuard-progress)
}
