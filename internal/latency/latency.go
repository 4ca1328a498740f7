// Package latency works out how long before its refresh a frame has to begin. It learns the
// game's work from recent frames, and what the host needs after that from missed refreshes.
package latency

import "time"

// mostBlind is how many frames in a row may hide the display before one is not delayed, to find it again.
const mostBlind = 32

// A Frame is what is known of a frame once the next has begun.
type Frame struct {
	Period time.Duration // of the display
	Worked time.Duration
	Spare  time.Duration // from the end of its work to the refresh that it was meant for
	Late   time.Duration // of the next frame's start

	Presented bool // it said when its work ended
	Missed    bool // its refresh
	Blind     bool // the host's return from its swap was not seen
	Delayed   bool // the next frame was
}

// An Estimator learns the lead. The zero value is ready to use.
type Estimator struct {
	work   work
	margin margin

	late    time.Duration // of the last frame's start
	delayed bool
	blind   int
}

// Learn takes a frame, and returns how long before its refresh the one after next should begin,
// or zero for no delay.
func (e *Estimator) Learn(f Frame) (lead time.Duration) {
	e.work.add(f.Worked+e.late, f.Period-leastMargin)
	if !f.Presented {
		return 0 // Its work may have gone on for any time.
	}
	e.margin.shrink(f.Period)
	if e.delayed && f.Missed {
		e.margin.miss(f.Spare, f.Period)
	}
	e.late, e.delayed = 0, f.Delayed
	if f.Delayed {
		e.late = max(f.Late, 0)
	}
	e.blind++
	if !f.Blind {
		e.blind = 0
	}
	if e.blind >= mostBlind {
		return 0
	}
	return e.work.expected() + e.margin.size
}
