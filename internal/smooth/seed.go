package smooth

import (
	"math"
	"slices"
	"time"
)

const (
	seedFrames = 10

	// Displays from 8 Hz, for games held to a fraction of the refresh, to 1 kHz.
	shortestPeriod = float64(time.Millisecond)
	longestPeriod  = float64(125 * time.Millisecond)

	// knownTolerance allows for jitter over so few frames.
	knownTolerance = 0.03
)

// A seed makes the first guess at a period from a few intervals.
type seed struct {
	intervals [seedFrames]float64
	count     int
	attempts  uint
}

// add reports whether there are now enough intervals for a guess.
func (s *seed) add(interval float64) bool {
	s.intervals[s.count] = interval
	s.count = (s.count + 1) % seedFrames
	return s.count == 0
}

// guess returns a period, or zero, and whether it agrees with a known one.
func (s *seed) guess(hint, previous float64) (period float64, known bool) {
	sorted := s.intervals
	slices.Sort(sorted[:])
	// The median resists jitter best, but is two refreshes long when most
	// frames miss one. So every other attempt starts from a shorter interval.
	typical := (sorted[seedFrames/2-1] + sorted[seedFrames/2]) / 2
	if s.attempts++; s.attempts%2 == 0 && sorted[1] < 0.7*typical {
		typical = sorted[1]
	}
	if typical < shortestPeriod || typical > longestPeriod {
		return 0, false
	}
	var sum, refreshes float64
	for _, interval := range s.intervals {
		sum += interval
		refreshes += spanned(interval, typical)
	}
	period = sum / refreshes
	near := func(other float64) bool { return math.Abs(period-other) < knownTolerance*period }
	return period, near(hint) || near(previous)
}

// spanned counts the refreshes in an interval, taking a doubtful one for jitter.
func spanned(interval, period float64) float64 { return max(math.Floor(interval/period+0.35), 1) }

// commonTolerance takes in 59.94 with 60, and the error of an early estimate.
const commonTolerance = 0.0025

// commonRates are what displays are sold at, and what games halve them to.
var commonRates = [...]float64{15, 20, 24, 25, 30, 40, 48, 50, 60, 70, 72, 75, 85, 90, 100, 120, 144, 160, 165, 170, 175, 180, 200, 240, 280, 300, 360, 480, 500}

func isCommon(period float64) bool {
	hz := float64(time.Second) / period
	return slices.ContainsFunc(commonRates[:], func(common float64) bool {
		return math.Abs(hz-common) < commonTolerance*common
	})
}
