package report

import (
	"cmp"
	"math"
	"slices"
)

const (
	// Both are CapFrameX's. In its average, a frame over spikeFactor times the one
	// before counts as that one.
	stutterFactor = 2.5
	spikeFactor   = 3

	// A hitch is a frame half as long again as those before it, so one missed
	// refresh counts, and by enough milliseconds to be seen.
	hitchFactor = 1.5
	hitchExcess = 2.0

	worstHitches = 10
)

// A Hitch is a frame much longer than those before it.
type Hitch struct {
	Frame   int     `json:"frame"`  // its place in the stream, from 0
	Seconds float64 `json:"time_s"` // when it began
	Ms      float64 `json:"ms"`

	// For our own recordings: "ticks", "phase", "drawing", "garbage
	// collection", "late wake-up" or "waiting", and the phase involved, if any.
	Cause string `json:"cause,omitempty"`
	Phase string `json:"phase,omitempty"`
}

// trailingFrames is how many frames a trailing average is taken over.
func (r *Report) trailingFrames() int {
	return max(int(math.Round(10*math.Sqrt(r.TotalMs/float64(r.Frames)))), 1)
}

// stutterPercent returns the share of time in frames far over the trailing average.
func (r *Report) stutterPercent() float64 {
	lengths, window := r.stream.Lengths, r.trailingFrames()
	counted := func(i int) float64 {
		if i > 0 && lengths[i] > spikeFactor*lengths[i-1] {
			return lengths[i-1]
		}
		return lengths[i]
	}
	var trailing, stuttering float64
	for i, length := range lengths {
		if trailing += counted(i); i >= window {
			trailing -= counted(i - window)
		}
		if length > stutterFactor*trailing/float64(min(i+1, window)) {
			stuttering += length
		}
	}
	return 100 * stuttering / r.TotalMs
}

// findHitches compares each frame with a trailing average.
func (r *Report) findHitches() {
	lengths, window := r.stream.Lengths, r.trailingFrames()
	var trailing float64
	r.eachFrame(func(i int, start float64) {
		// A long frame among the first few must not hide the next.
		length, usual := lengths[i], r.MedianMs
		if i >= window {
			usual = trailing / float64(window)
			trailing -= lengths[i-window]
		}
		trailing += length
		// Nor may one stall, by swelling the average for a while.
		if usual > hitchFactor*r.MedianMs && i >= window && lengths[i-1] < usual {
			usual = max(r.MedianMs, lengths[i-1])
		}
		if length > hitchFactor*usual && length > usual+hitchExcess {
			r.hitches = append(r.hitches, int32(i))
			r.keepIfWorst(Hitch{Frame: i, Seconds: start, Ms: length})
		}
	})
	r.HitchCount = len(r.hitches)
	for i := range r.Hitches {
		r.explain(&r.Hitches[i])
	}
}

func (r *Report) keepIfWorst(hitch Hitch) {
	if len(r.Hitches) == worstHitches && hitch.Ms <= r.Hitches[worstHitches-1].Ms {
		return
	}
	r.Hitches = append(r.Hitches, hitch)
	slices.SortStableFunc(r.Hitches, func(a, b Hitch) int { return cmp.Compare(b.Ms, a.Ms) })
	r.Hitches = r.Hitches[:min(len(r.Hitches), worstHitches)]
}
