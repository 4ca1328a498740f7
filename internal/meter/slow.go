package meter

import "time"

const (
	// Three frames behind in a row raise the flag, and so does more than one in
	// three over time. The score is capped, so the flag clears after six good
	// frames however long the trouble lasted.
	slowPenalty = 2
	slowLimit   = 3 * slowPenalty
)

// A Load is what a frame had to cope with, and what was expected of it.
type Load struct {
	Stalled  bool          // it dropped real time
	Passed   time.Duration // the real time that it kept
	Ticks    int64         // that came due
	Step     time.Duration // of a fixed tick
	Variable bool

	Cap    time.Duration // its period, or zero
	Late   time.Duration // past the cap's deadline
	Window time.Duration // how late is still on time

	Refresh float64 // the period of a display that sets the pace, or zero
}

// A SlowFlag tells lasting trouble from a single hiccup.
type SlowFlag struct {
	lastTicks int64
	score     int8
	raised    bool
}

// Update takes in a frame, and reports whether the loop keeps falling behind.
func (f *SlowFlag) Update(load *Load) bool {
	if f.behind(load) {
		f.score = min(f.score+slowPenalty, slowLimit)
	} else {
		f.score = max(f.score-1, 0)
	}
	f.lastTicks, f.raised = load.Ticks, f.score == slowLimit || f.raised && f.score > 0
	return f.raised && !load.Variable
}

// behind reports whether a frame dropped time or ran more ticks than planned.
func (f *SlowFlag) behind(load *Load) bool {
	switch {
	case load.Variable:
		return false
	case load.Stalled:
		return true
	case load.Cap > 0:
		return load.Late > load.Window && load.Passed > max(load.Cap, load.Step)+load.Window
	case load.Ticks <= 1:
		return false
	case load.Refresh > 0:
		return float64(load.Passed) > 1.5*max(load.Refresh, float64(load.Step))
	}
	// With no plan, the sign is a spiral: 4 ticks, then 7, then 11.
	return f.lastTicks > 0 && load.Ticks > f.lastTicks+1+f.lastTicks/4
}
