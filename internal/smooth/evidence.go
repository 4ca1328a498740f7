package smooth

import (
	"math"
	"time"
)

const (
	// Frames over which the wobble is averaged, and the wander remembered.
	wobbleMemory = 48
	wanderMemory = 32

	// leastNoise is too little to see. Without it, a host with no jitter at all
	// would lose its lock to a step of 0.3 ms.
	leastNoise = 150 * float64(time.Microsecond)

	// widestExcess, in units of noise, keeps a hitch from counting as wobble.
	widestExcess = 4

	// Around a display's refreshes, errors cancel, and the wander is about 0.7
	// times the noise. Without a display they add up, to 4 times. A frame adds to
	// the score what its wander is short of this.
	neutralWander = 2.2

	// widestWander shows a new rate too near the old to stand out in single
	// intervals, such as 144 Hz after 165.
	widestWander = 12

	// The score starts a little in favour, so that smoothing helps at once. Trust
	// fades as it falls from zero to -fadeScore.
	firstScore = 10
	fadeScore  = 32
	mostScore  = 300
	leastScore = -160

	// changeCost allows a phone a new rate every second, but not five.
	changeCost = 60
)

// evidence tells timestamps that scatter around a display's refreshes from those
// that wander freely, as with variable refresh.
type evidence struct {
	wobble float64 // the mean size of an interval's excess over whole refreshes
	wander float64 // the sum of the recent moves
	score  float64
	frames float64 // in the wobble's average
}

// newEvidence starts from a rough host, so that nothing looks odd at first.
func newEvidence(period float64) evidence {
	return evidence{wobble: period / 8, score: firstScore, frames: 1}
}

func (e *evidence) noise() float64 { return atLeast(e.wobble, leastNoise) }

// gauge takes an interval's excess over whole refreshes.
func (e *evidence) gauge(excess, noise float64) {
	e.frames = clamp(e.frames+1, 0, wobbleMemory)
	e.wobble += (clamp(math.Abs(excess), 0, widestExcess*noise) - e.wobble) / e.frames
}

// weigh takes how far a timestamp moved from the line. A young line has a large
// gain, and its errors are forgotten as fast as it mends them.
func (e *evidence) weigh(moved, gain, noise float64) {
	e.wander = e.wander*(1-atLeast(gain, 1.0/wanderMemory)) + moved
	e.score = clamp(e.score+neutralWander-math.Abs(e.wander)/noise, leastScore, mostScore)
}

// drifting reports whether the timestamps are leaving the line for good.
func (e *evidence) drifting() bool { return math.Abs(e.wander) > widestWander*e.noise() }

// changeRate forgets the wander, which was measured from the wrong period.
func (e *evidence) changeRate() { e.wander, e.score = 0, max(e.score-changeCost, leastScore) }

// trust is 1 for timestamps that follow a rhythm, and 0 for those that do not.
func (e *evidence) trust() float64 { return clamp(1+e.score/fadeScore, 0, 1) }
