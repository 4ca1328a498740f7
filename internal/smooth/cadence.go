package smooth

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

const (
	// nearBeat is how close frames must be, on average, to whole beats to have
	// a cadence.
	nearBeat = 1.0 / 16

	// edgeGuard keeps game time clear of a tick's edge, beyond float rounding.
	edgeGuard = 16

	// mostWithheld is how much time a cadence keeps back, or runs ahead, before it
	// lets a tick slip.
	mostWithheld = 8 * float64(time.Millisecond)
)

// Frames describes the run of frames that a Cadence keeps ticks even in.
type Frames struct {
	Period float64 // from one to the next, when none is late
	Doubt  float64 // a period within this of Period could be the true one
	Lag    float64 // of the frame now beginning, behind the clock
	Locked bool
}

// Settings are what a Cadence needs to know of the loop's.
type Settings struct {
	Lock     float64 // the tolerance for running in step with the display, or zero
	Speed    float64
	Variable bool
	Paused   bool
}

// A Cadence keeps the number of ticks even from frame to frame when the tick
// rate is about a whole multiple or fraction of the frame rate. Game time that
// sat on a tick's edge would otherwise run 0, 2, 0, 2 ticks.
type Cadence struct {
	settings Settings

	withheld float64 // from game time; negative if that runs ahead
	speed    float64 // under a display lock, or zero

	// A beat divides both a tick and a frame: at 60 TPS it is 16.7 ms at 30 FPS,
	// and 8.3 ms at 120. Even is the whole beats nearest to a frame. They are kept
	// while the step and the period stay much the same.
	beat, even, period float64
	step               exact.Duration
}

// Configure applies settings.
func (c *Cadence) Configure(settings Settings) { c.settings = settings }

// Speed returns the game time that passes in a unit of real time.
func (c *Cadence) Speed() float64 {
	if c.speed == 0 {
		return 1
	}
	return c.speed
}

// Adjust returns what to add to a frame's delta, when game time has made so much
// progress toward a tick of step.
func (c *Cadence) Adjust(delta float64, f Frames, step exact.Duration, progress float64) float64 {
	if c.settings.Paused {
		return 0
	}
	c.speed = 0
	if c.settings.Variable || f.Period == 0 {
		return c.withhold(0, delta, f.Lag)
	}
	if step != c.step || math.Abs(f.Period-c.period) > c.period/128 {
		c.findBeat(step, f.Period)
	}
	drift, even := f.Period-c.even, c.even
	if c.settings.Lock > 0 && f.Locked && math.Abs(drift) <= c.settings.Lock*f.Period {
		c.speed = c.even / f.Period
		return even*atLeast(math.Round(delta/f.Period), 1) - delta - c.overrun(0, progress)
	}
	if delta > 1.98*f.Period {
		even *= math.Round(delta / f.Period)
	}
	over := c.overrun(delta-even, progress)
	if !c.worthWithholding(over, drift, f.Doubt) {
		over = 0
	}
	return c.withhold(over, delta, f.Lag)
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

func (c *Cadence) findBeat(step exact.Duration, period float64) {
	tick := step.Float()
	c.step, c.period = step, period
	c.beat, c.even = tick, math.Round(period/tick)*tick
	if tick > 1.5*period {
		c.beat = tick / math.Round(tick/period)
		c.even = c.beat
	}
}

// overrun returns how far a slip would take game time out of its beat. Only at
// speed 1 do beats mean anything.
func (c *Cadence) overrun(slip, progress float64) float64 {
	if c.settings.Speed != 1 {
		return 0
	}
	if progress+1 >= c.beat {
		progress -= float64(int64((progress+1)/c.beat)) * c.beat
	}
	if progress+slip >= 0 && progress+slip < c.beat-edgeGuard {
		return 0
	}
	return slip - clamp(slip, edgeGuard-progress, c.beat-edgeGuard-progress)
}
