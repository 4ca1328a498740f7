package pace

import "time"

const (
	// A frame that Next delays starts 1/afterRefresh of a period after a
	// refresh, so that jitter cannot put it on the wrong side.
	afterRefresh = 16

	// To follow a display, a deadline moves by 1/bendGain of the error, and by at
	// most usualBend of a period: enough for 59.94 against 60.
	bendGain   = 16
	usualBend  = 0.0015
	widestBend = 0.005

	// The slack to keep is the mean over settleFrames. An error that giveUpFrames
	// of bending have not cured is put down to a change in the game's own work.
	settleFrames = 8
	giveUpFrames = 32
	slackMemory  = 4
)

// An aligner keeps Next's deadlines just after a refresh, on a host that also blocks
// on vsync. It cannot see the refreshes that it sleeps through, so it keeps the
// slack constant: the time from the host's return to the deadline.
type aligner struct {
	aligned         bool
	frames          int8 // in the target's mean
	strained        int8 // frames in a row that bent as far as they may
	average, target time.Duration
}

// steer takes the slack before the frame now beginning, and returns how far to
// move the next deadline.
func (a *aligner) steer(slack, period, mostBend time.Duration) time.Duration {
	margin := min(period/afterRefresh, onTimeWindow)
	switch {
	case !a.aligned:
		a.aligned = true
		return ((margin-slack)%period + period) % period
	case a.frames < settleFrames:
		a.frames++
		a.average += (slack - a.average) / time.Duration(a.frames)
		a.target = a.average
		if a.frames == settleFrames && a.target > 0 && a.target < 2*margin {
			// The display is as slow as the cap, so there is no need to wait at all.
			a.average, a.target = a.average-2*margin, a.target-2*margin
			return -2 * margin
		}
		return 0
	}
	a.average += (slack - a.average) / slackMemory
	bend := (a.target - a.average) / bendGain
	a.strained++
	if bend.Abs() < mostBend {
		a.strained = 0
	} else if a.strained == giveUpFrames {
		a.frames, a.strained = 0, 0
	}
	return min(max(bend, -mostBend), mostBend)
}
