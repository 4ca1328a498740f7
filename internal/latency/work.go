package latency

import (
	"slices"
	"time"
)

// Work is remembered as the longest of each run of frames, for ten seconds at 60 Hz.
const runs, runFrames = 20, 30

// work is how long frames take.
type work struct {
	longest [runs]time.Duration
	last    [3]time.Duration
	frames  int
}

// add takes a frame. One that could not have fitted is not worth leaving room for.
func (w *work) add(took, fits time.Duration) {
	run := &w.longest[w.frames/runFrames]
	if w.frames%runFrames == 0 {
		*run = 0
	}
	if took <= fits {
		*run = max(*run, took)
	}
	w.last[w.frames%len(w.last)], w.frames = took, (w.frames+1)%(runs*runFrames)
}

// expected leaves room for what keeps coming back, and for more of what has just come. It
// passes over the worst run, so that one long frame costs no lasting lag.
func (w *work) expected() time.Duration {
	var worst, second time.Duration
	for _, took := range w.longest {
		worst, second = max(worst, took), max(second, min(worst, took))
	}
	return max(second*21/20, slices.Max(w.last[:])*11/10)
}
