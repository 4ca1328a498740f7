// Package latency works out how long before its refresh a frame has to begin. It learns the
// game's work from recent frames, and what the host needs after that from missed refreshes.
//
// A delay shapes the times at which the host comes back, so those cannot vouch for it. The display's period is
// therefore taken only from frames with no delay, one such frame is run now and then, and a delay stays only
// while the host keeps to that period.
package latency

import "time"

const (
	// mostBlind is how many frames in a row may hide the display before one is not delayed, to find it again.
	mostBlind = 32

	// One frame in this time is not delayed, which shows a display that has become faster.
	checkEvery = 3 * time.Second

	// After a sign of another display, so many frames are not delayed.
	settlingFrames = 40

	// The slip forgets one part in so many each frame, and may be this much more than the host's usual wobble.
	slipMemory = 32
	leastSlip  = 600 * time.Microsecond

	// While frames are delayed, the trusted period may follow the display's by one part in so many each frame.
	slowestCreep = 300_000
)

// A Frame is what is known of a frame once the next has begun.
type Frame struct {
	Period   time.Duration // of the display
	Wobble   time.Duration // of the host's returns about its refreshes
	Interval time.Duration // between the host's last two returns
	Worked   time.Duration
	Spare    time.Duration // from the end of its work to the refresh that it was meant for
	Late     time.Duration // of the next frame's start

	Presented bool // it said when its work ended
	Missed    bool // its refresh
	Early     bool // the host came back well before that refresh
	Blind     bool // the host's return from its swap was not seen
	Delayed   bool // the next frame was
}

// A Doubt says why the next frame is not delayed.
type Doubt string

// The doubts.
const (
	NoRhythm     Doubt = "no steady refresh has been found"
	NoBeginWait  Doubt = "the game does not call BeginWait before its swap"
	HostKeepsCap Doubt = "the host keeps the cap, so its refreshes cannot be seen"
	InputIsEarly Doubt = "the host reads input before the loop can wait"
	Checking     Doubt = "it is checking the display with frames that have no delay"
	NoRoom       Doubt = "the game and the host need the whole refresh"
)

// An Estimator learns the lead. The zero value is ready to use.
type Estimator struct {
	work   work
	margin margin

	late    time.Duration // of the last frame's start
	delayed bool
	blind   int

	trusted   time.Duration // the period, as frames with no delay showed it
	slip      time.Duration // of the host's returns behind that
	unchecked time.Duration // since a frame had no delay
	undelayed int           // frames in a row
	settling  int           // frames that are still to be
}

// Learn takes a frame, and returns how long before its refresh the one after next should begin, or why it has no delay.
func (e *Estimator) Learn(f Frame) (lead time.Duration, doubt Doubt) {
	e.work.add(f.Worked+e.late, f.Period-leastMargin)
	if !f.Presented {
		return 0, NoBeginWait // Its work may have gone on for any time.
	}
	slipped := e.compare(&f)
	if e.settling == 0 {
		e.margin.shrink(f.Period)
	}
	if e.delayed && (f.Missed || slipped) {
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
	if e.blind >= mostBlind || e.settling > 0 || e.unchecked >= checkEvery && f.Delayed {
		return 0, Checking
	}
	return e.work.expected() + e.margin.size, ""
}

// compare sets a frame against the trusted period, and reports whether the host is falling behind that. It does where
// a delay makes a picture late without a refresh being missed in the swap, as with three buffers or variable refresh.
func (e *Estimator) compare(f *Frame) (slipped bool) {
	e.settling, e.undelayed = max(e.settling-1, 0), e.undelayed+1
	if e.unchecked += f.Interval; e.delayed {
		e.undelayed = 0
	} else {
		e.unchecked = 0
	}
	if e.trusted > 0 && (f.Period-e.trusted).Abs() > e.trusted/50 && e.settling == 0 || f.Early && e.undelayed == 1 {
		e.settling = settlingFrames
	}
	if e.trusted == 0 || e.undelayed >= settlingFrames/2 && e.settling > 0 || e.undelayed >= shortestRest*3/4 {
		e.trusted, e.slip = f.Period, 0
		return false
	}
	creep := e.trusted / slowestCreep
	e.trusted += min(max(f.Period-e.trusted, -creep), creep)
	refreshes := (f.Interval + e.trusted/2) / e.trusted
	e.slip += f.Interval - refreshes*e.trusted - e.slip/slipMemory
	return e.slip.Abs() > leastSlip+4*f.Wobble
}
