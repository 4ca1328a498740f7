package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/recording"
	"github.com/gameloop-go/gameloop/internal/stack"
)

const (
	// Both are CapFrameX's. In its average, a frame over spikeFactor times the one
	// before counts as that one.
	stutterFactor = 2.5
	spikeFactor   = 3

	// A report shows the worst few. Its JSON lists more where they have stacks.
	worstHitches   = 10
	sampledHitches = 1000
)

// A Hitch is a frame much longer than those before it.
type Hitch struct {
	Frame   int     `json:"frame"`  // its place in the stream, from 0
	Seconds float64 `json:"time_s"` // when it began
	Ms      float64 `json:"ms"`

	// For our own recordings: "ticks", "phase", "drawing", "garbage
	// collection", "presenting", "late wake-up" or "waiting", and the phase involved, if any.
	Cause string `json:"cause,omitempty"`
	Phase string `json:"phase,omitempty"`
	Tick  *int64 `json:"tick,omitempty"`
	Mark  string `json:"mark,omitempty"` // the last before it ended

	// Where the game was, if the hitch was sampled.
	Function string       `json:"function,omitempty"`
	State    string       `json:"state,omitempty"`
	Stack    []stack.Call `json:"stack,omitempty"`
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
		if hitch.Is(usual, r.MedianMs) && i >= window && lengths[i-1] < usual {
			usual = max(r.MedianMs, lengths[i-1])
		}
		if d := r.stream.Detail; d != nil {
			usual = max(usual, float64(d.Planned[i]))
		}
		if hitch.Is(length, usual) {
			r.addHitch(r.hitchAt(i, start))
		}
	})
	r.HitchCount = len(r.hitches)
	r.keepWorst()
	r.rankFunctions()
}

func (r *Report) hitchAt(frame int, start float64) Hitch {
	h := Hitch{Frame: frame, Seconds: start, Ms: r.stream.Lengths[frame]}
	if r.stream.Detail != nil {
		r.explain(&h)
		r.locate(&h)
	}
	return h
}

func (r *Report) addHitch(h Hitch) {
	r.hitches = append(r.hitches, int32(h.Frame))
	r.charge(h)
	if r.Hitches = append(r.Hitches, h); len(r.Hitches) == 2*sampledHitches {
		r.keepWorst()
	}
}

func (r *Report) keepWorst() {
	most := worstHitches
	if r.HitchSampling == recording.SamplingOn {
		most = sampledHitches
	}
	slices.SortStableFunc(r.Hitches, func(a, b Hitch) int { return cmp.Compare(b.Ms, a.Ms) })
	r.Hitches = r.Hitches[:min(len(r.Hitches), most)]
}

// Worst returns the hitches that text and page show.
func (r *Report) Worst() []Hitch { return r.Hitches[:min(len(r.Hitches), worstHitches)] }
