package latency

import "time"

const (
	// mostBlind is how many frames in a row may hide the display before one is not delayed, to find it again.
	mostBlind = 32

	// One frame in this time is not delayed, which shows a display that has become faster.
	checkEvery = 3 * time.Second

	// So many checks in a row that come back early are a sign of another display.
	checksToSettle = 3

	// After such a sign, so many frames are not delayed.
	settlingFrames = 40
)

// checks decides which frames have no delay, so that they show the display as it is.
type checks struct {
	unchecked time.Duration // since the return of a frame with no delay was seen
	undelayed int           // frames in a row
	settling  int           // frames that are still to be undelayed
	early     int           // checks in a row that came back early
	blind     int           // frames in a row
	hidden    bool          // the last delay hid the return before it, as it does if the host sleeps by itself
}

func (c *checks) add(f *Frame, wasDelayed bool) {
	c.settling = max(c.settling-1, 0)
	c.unchecked += f.Interval
	if wasDelayed {
		c.undelayed = 0
	} else {
		c.undelayed++
		c.judge(f)
	}
	c.blind++
	if !f.Blind {
		c.blind = 0
	}
	if f.Delayed {
		c.hidden = f.Blind
	}
}

// judge takes a frame with no delay. On a display that has become faster each of those comes back early, which
// jitter makes only one do now and then. So an early one is followed by another check at once.
func (c *checks) judge(f *Frame) {
	isEarly := max(f.Early, f.Period-f.Interval) > min(f.tolerance(), f.Period/8)
	switch {
	case f.Blind && c.undelayed == 1: // The next may be seen. Under a cap, none is.
	case !isEarly || c.settling > 0:
		c.unchecked, c.early = 0, 0
	case c.early+1 < checksToSettle:
		c.unchecked, c.early = checkEvery, c.early+1
	default:
		c.settle()
	}
}

// settle begins a run of frames with no delay, unless one is under way.
func (c *checks) settle() {
	if c.settling == 0 {
		c.settling = settlingFrames
	}
}

// showPeriod reports whether enough frames have had no delay for the period to be the display's own.
func (c *checks) showPeriod() bool {
	return c.settling > 0 && c.undelayed >= settlingFrames/2 || c.undelayed >= shortestRest*3/4
}

// due reports whether the frame after the one that is beginning should have no delay.
func (c *checks) due(beginsDelayed bool) bool {
	// A check needs a frame with no delay, and a sight of its return, which the next frame's delay may hide.
	needsCheck := c.unchecked >= checkEvery && (beginsDelayed || c.hidden)
	return needsCheck || c.blind >= mostBlind || c.settling > 0
}
