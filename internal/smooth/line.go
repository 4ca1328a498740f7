package smooth

import (
	"math"
	"time"
)

const (
	// The fit rests on up to longMemory frames. While timestamps are far from the
	// line, as after 60 Hz became 59.94, that shrinks toward shortMemory.
	longMemory  = 1024
	shortMemory = 64
	forgetting  = 0.97

	// A timestamp that jumps off the line by more than this many times the noise is
	// an outlier, and teaches nothing. After mostOutliers in a row, the host's
	// latency has changed, and the line moves with it.
	widestMiss   = 3
	mostOutliers = 3

	// leastMargin allows for a clock in whole milliseconds, as some browsers have.
	leastMargin = 1.1 * float64(time.Millisecond)

	// shortestPeriod keeps a clock that stands still from giving a period of zero.
	shortestPeriod = 100 * float64(time.Microsecond)

	// hintTolerance takes in 59.94 with 60, and the error of an early estimate.
	hintTolerance = 0.03

	// A guess from a few intervals is worth so many timestamps.
	guessWorth = 3
)

// A line is a least-squares fit of timestamps against refreshes, kept up to date
// by an alpha-beta filter whose gains shrink as frames accumulate.
type line struct {
	period     float64
	offset     float64 // of the last timestamp from the line
	goodOffset float64 // of the last one that was no outlier
	outliers   int     // since then
	age        int     // frames since the line was drawn, as far as it matters
	memory     float64 // the frames that the fit rests on

	// The shares of a miss that go to the phase and to the period.
	phaseGain, periodGain float64
}

// newLine starts from a guess at the period.
func newLine(period float64) line {
	l := line{period: max(period, shortestPeriod), age: recentSize}
	l.setMemory(guessWorth)
	return l
}

func (l *line) setMemory(frames float64) {
	share := 2 / (frames * (frames + 1))
	l.memory, l.phaseGain, l.periodGain = frames, share*(2*frames-1), share*3
}

// margin is how far before the line a timestamp can plausibly fall.
func (l *line) margin(noise float64) float64 {
	return clamp(atLeast(3*noise, leastMargin), l.period/8, l.period/2)
}

// count returns the refreshes in an interval. A frame can start long after its
// refresh but never before it, so 1.8 periods on a calm host is one, not two.
func (l *line) count(interval, margin float64) float64 {
	return max(math.Floor((l.offset+interval+margin)/l.period), 1)
}

// fit adds a timestamp that came excess later than the given refreshes after the
// last. Unless it is an outlier, fit returns how far it has moved from the last
// one that was not.
func (l *line) fit(excess, refreshes, noise float64) (moved float64) {
	l.age = min(l.age+1, framesToLock)
	miss := l.offset + excess
	moved = miss - l.goodOffset
	far := math.Abs(miss) > widestMiss*noise
	if far && math.Abs(moved) > max(widestMiss*noise, leastMargin) {
		l.offset = miss
		l.outliers++
		if l.outliers == mostOutliers {
			l.move()
		}
		return 0
	}
	switch {
	case far && l.memory > shortMemory:
		l.setMemory(l.memory * forgetting)
	case l.memory < longMemory:
		l.setMemory(l.memory + 1)
	}
	l.offset = miss - miss*l.phaseGain
	l.goodOffset, l.outliers = l.offset, 0
	l.period = atLeast(l.period+miss/atLeast(refreshes, 1)*l.periodGain, shortestPeriod)
	return moved
}

// move shifts the line, so that the last timestamp is where the last good one was.
func (l *line) move() { l.offset, l.outliers = l.goodOffset, 0 }

// doubt is how far off the period may be: after 100 frames, 8% of the wobble.
func (l *line) doubt(wobble float64) float64 { return 2 * l.phaseGain * wobble }

func (l *line) near(period float64) bool { return math.Abs(l.period-period) < hintTolerance*l.period }

// divide makes the period a whole fraction of itself, if that is near the hint:
// capped at 30, a host on 60 Hz shows only every second refresh.
func (l *line) divide(hint float64) {
	if parts := math.Round(l.period / max(hint, 1)); l.near(parts * hint) {
		l.period /= parts
	}
}
