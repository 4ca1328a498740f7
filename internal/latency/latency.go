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
	Early    time.Duration // of the host's return, before that refresh
	Late     time.Duration // of the next frame's start

	Presented bool // it said when its work ended
	Missed    bool // its refresh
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
	CapIsUneven  Doubt = "the frame cap is not a whole fraction of the refresh rate"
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
	blind   int  // frames in a row
	hidden  bool // the last delay hid the return before it, as it does if the host sleeps by itself

	trusted   time.Duration // the period, as frames with no delay showed it
	slip      time.Duration // of the host's returns behind that
	unchecked time.Duration // since the return of a frame with no delay was seen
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
		e.late, e.hidden = max(f.Late, 0), f.Blind
	}
	e.blind++
	if !f.Blind {
		e.blind = 0
	}
	// A check needs a frame with no delay, and a sight of its return, which the next frame's delay may hide.
	needsCheck := e.unchecked >= checkEvery && (f.Delayed || e.hidden)
	if needsCheck || e.blind >= mostBlind || e.settling > 0 {
		return 0, Checking
	}
	return e.work.expected() + e.margin.size, ""
}

// compare sets a frame against the trusted period, and reports whether the host is falling behind that. It does where
// a delay makes a picture late without a refresh being missed in the swap, as with three buffers or variable refresh.
func (e *Estimator) compare(f *Frame) (slipped bool) {
	e.settling, e.undelayed = max(e.settling-1, 0), e.undelayed+1
	e.unchecked += f.Interval
	if e.delayed {
		e.undelayed = 0
	} else if !f.Blind || e.undelayed > 1 { // Under a cap, the host may hide every return.
		e.unchecked = 0
	}
	tolerance := leastSlip + 4*f.Wobble
	hasOtherPeriod := e.trusted > 0 && (f.Period-e.trusted).Abs() > e.trusted/50 && e.settling == 0
	isCheck := e.undelayed == 1 || e.undelayed == 2
	cameEarly := max(f.Early, f.Period-f.Interval) > min(tolerance, f.Period/8)
	if isCheck && cameEarly {
		e.margin.backOff(f.Period) // If the display is the same, the delay was holding the game back.
	}
	if hasOtherPeriod || isCheck && cameEarly {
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
	return e.slip.Abs() > tolerance
}
