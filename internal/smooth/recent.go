package smooth

import (
	"math"
	"slices"

	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	// recentSize intervals in a row that are all too long, or all too short, by
	// widestMisfit times the noise, are a new rate. Fewer may be a swap chain that
	// fills again after a hitch.
	recentSize   = 5
	widestMisfit = 1.5

	// longRepeats is more than a game that misses even half its refreshes does by chance.
	longRepeats = 16

	// A line that is surprised more than once in surpriseCost frames has the wrong
	// period, such as 2/3 of the true one, which fits every second frame.
	surpriseCost = 8
	mostSurprise = 5 * surpriseCost
)

// recent holds the last few intervals, to notice a new rate and guess its period.
type recent struct {
	intervals [recentSize]float32
	next      uint8
	seen      uint8 // up to one more than are held

	misfits  estimate.Shift // of intervals from whole periods
	surprise int8           // falls by one in each frame
	repeats  uint8          // intervals in a row that were the same several periods, and
	multiple float64        // how many
}

func (r *recent) add(interval float64) {
	r.intervals[r.next] = float32(interval)
	r.next, r.seen = (r.next+1)%recentSize, min(r.seen+1, recentSize+1)
}

// full reports whether the intervals before the last were enough for a guess.
func (r *recent) full() bool { return r.seen > recentSize }

// compare sets the last interval against whole periods.
func (r *recent) compare(interval, period, noise float64) {
	multiple := nearestCount(interval, period)
	r.repeats = min(r.repeats+1, longRepeats)
	if multiple == 1 || multiple != r.multiple {
		r.multiple, r.repeats = multiple, 0
	}
	misfit := math.Abs(interval-multiple*period) > widestMisfit*noise
	r.misfits.Add(misfit && interval > period, misfit)
}

// noteSurprise takes whether the line failed to explain the last interval.
func (r *recent) noteSurprise(surprised bool) {
	r.surprise = max(r.surprise-1, 0)
	if surprised {
		r.surprise += surpriseCost
	}
}

// disagree reports whether the recent intervals have another period than the line.
func (r *recent) disagree() bool {
	return r.misfits.Length() == recentSize || r.surprise > mostSurprise
}

// allLong reports whether the intervals keep being the same several periods.
func (r *recent) allLong() bool { return r.repeats == longRepeats }

// settle forgets the complaints against a line that has been replaced.
func (r *recent) settle() { r.misfits, r.surprise, r.repeats = estimate.Shift{}, 0, 0 }

func (r *recent) median() float64 {
	sorted := r.intervals
	held := sorted[:min(r.seen, recentSize)]
	slices.Sort(held)
	return float64(estimate.Quantile(held, 0.5))
}
