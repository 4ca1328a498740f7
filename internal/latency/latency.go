// Package latency works out how long before its refresh a frame has to begin. It learns the
// game's work from recent frames, and what the host needs after that from missed refreshes.
package latency

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/stage"
)

// mostBlind is how many frames in a row may hide the display before one is not delayed, to find it again.
const mostBlind = 32

// An Estimator is the stage that writes a frame's Lead. The zero value is ready to use,
// and without low latency so is nil.
type Estimator struct {
	work   work
	margin margin

	late    time.Duration // of the last frame's start
	delayed bool
	blind   int
}

// Learn takes how long the last frame worked, and whether it then said that it was presenting.
func (e *Estimator) Learn(f *stage.Frame, worked time.Duration, presented bool) {
	if !f.Set.LowLatency || f.Refresh.Grip != stage.Locked || f.Forgotten {
		return
	}
	period := time.Duration(f.Refresh.Period)
	if e.work.add(worked+e.late, period-leastMargin); !presented {
		return // Its work may have gone on for any time.
	}
	if e.margin.shrink(period); e.delayed && f.Missed > 0 {
		e.margin.miss(f.Aimed-f.LastFrame-worked, period)
	}
	if e.late, e.delayed = 0, f.Delay > 0; e.delayed {
		e.late = max(f.Now-f.Due, 0)
	}
	if e.blind++; !f.Blind {
		e.blind = 0
	}
	if e.blind < mostBlind {
		f.Lead = e.work.expected() + e.margin.size
	}
}
