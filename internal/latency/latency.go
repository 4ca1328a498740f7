// Package latency works out how long before its refresh a frame has to begin. It learns the
// game's work from recent frames, and what the host needs after that from missed refreshes.
//
// A delay shapes the times at which the host comes back, so those cannot vouch for it. The display's period is
// therefore taken only from frames with no delay, one such frame is run now and then, and a delay stays only
// while the host keeps to that period.
package latency

import "time"

// Returns that stray by more than one part in so many of the period may be the beat of a
// delayed game against a faster display, such as 75 frames a second on 90 Hz.
const mostWobble = 10

// A Frame is what is known of a frame once the next has begun.
type Frame struct {
	Period   time.Duration // of the display
	Unsure   time.Duration // how far that may be off
	Wobble   time.Duration // of the host's returns about its refreshes
	Interval time.Duration // between the host's last two returns
	Worked   time.Duration
	Spare    time.Duration // from the end of its work to the refresh that it was meant for
	Early    time.Duration // of the host's return, before that refresh
	Late     time.Duration // of the next frame's start

	Presented bool // it said when its work ended
	Missed    bool // its refresh
	Blind     bool // the host's return from its swap was not seen
	Delayed   bool // the next frame was
}

// tolerance is how far from its time a return may be, and mean nothing.
func (f *Frame) tolerance() time.Duration { return 600*time.Microsecond + 4*f.Wobble }

// A Doubt says why the next frame is not delayed.
type Doubt string

// The doubts.
const (
	NoRhythm     Doubt = "no steady refresh has been found"
	NoBeginWait  Doubt = "the game does not call BeginWait before its swap"
	HostKeepsCap Doubt = "the host keeps the cap, so its refreshes cannot be seen"
	CapIsUneven  Doubt = "the frame cap is not a whole fraction of the refresh rate"
	InputIsEarly Doubt = "the host reads input before the loop can wait"
	Checking     Doubt = "it is checking the display with frames that have no delay"
	NoRoom       Doubt = "the game and the host need the whole refresh"
)

// An Estimator learns the lead. The zero value is ready to use.
type Estimator struct {
	work   work
	margin margin
	checks checks
	slip   slip

	late    time.Duration // of the last frame's start
	delayed bool          // the last frame was
}

// Learn takes a frame, and returns how long before its refresh the one after next should begin, or why it has no delay.
func (e *Estimator) Learn(f Frame) (lead time.Duration, doubt Doubt) {
	e.work.add(f.Worked+e.late, f.Period-leastMargin)
	if !f.Presented {
		return 0, NoBeginWait // Its work may have gone on for any time.
	}
	e.checks.add(&f, e.delayed)
	if e.slip.isOfAnotherDisplay(&f) {
		e.checks.settle()
	}
	slipped := e.slip.add(&f, e.delayed, e.checks.showPeriod())

	if e.checks.settling == 0 && !e.slip.suspected() {
		e.margin.shrink(f.Period)
	}
	if slipped {
		e.margin.slip(f.Period)
	} else if e.delayed && f.Missed {
		e.margin.miss(f.Spare, f.Period)
	}

	e.late, e.delayed = 0, f.Delayed
	if f.Delayed {
		e.late = max(f.Late, 0)
	}
	switch {
	case f.Wobble > f.Period/mostWobble:
		return 0, NoRhythm
	case e.checks.due(f.Delayed), e.slip.suspected() && e.checks.hidden:
		return 0, Checking
	}
	return e.work.expected() + e.margin.size, ""
}
