package gametime

import (
	"math"
	"time"
)

const (
	// A small error closes with the time constant settling, and a larger one faster
	// in proportion: 1 ms asks for a slew of 0.4%, and 5 ms for 6%.
	settling   = float64(500 * time.Millisecond)
	smallError = float64(time.Millisecond)

	// Crossing a tick's edge makes a frame uneven, so noise must not do it. It takes
	// half a tick of error, or leastLean to one side for as long as longestLean.
	leastLean   = float64(300 * time.Microsecond)
	longestLean = float64(500 * time.Millisecond)

	// lagMemory is how many frames the mean lag is taken over.
	lagMemory = 32

	// edgeGap is how far from an edge a correction stops, for the wobble of deltas.
	edgeGap = float64(50 * time.Microsecond)
)

// A Follower slews game time toward another clock. It chooses a speed at the start
// of a frame, and the next frame's delta shows it. Its times are nanoseconds of game
// time, and the zero value corrects nothing.
type Follower struct {
	behind float64 // the other clock, at the last frame; negative if ahead of it
	slew   float64 // 0.01 is 1% fast
	lean   float64 // for how long it has been behind; negative if ahead
	lag    float64 // the mean, in real time
}

// NoteLag takes how long after its counted start a frame really began. Smoothing can
// leave that at 2 ms for good, by which the other clock would be misread.
func (f *Follower) NoteLag(lag time.Duration) { f.lag += (float64(lag) - f.lag) / lagMemory }

// Lag returns the mean of the lags noted.
func (f *Follower) Lag() time.Duration { return time.Duration(f.lag) }

// Aim chooses the slew, once a frame of delta has left game time so far behind.
func (f *Follower) Aim(behind, delta, mostSlew float64) {
	f.behind = behind
	f.slew = within(behind/settling*(1+math.Abs(behind)/smallError), mostSlew)
	if math.Abs(behind) < leastLean || behind*f.lean < 0 {
		f.lean = 0
	} else {
		f.lean += math.Copysign(delta, behind)
	}
}

// Correction returns what the slew adds to delta. It never overshoots.
func (f *Follower) Correction(delta float64) float64 { return within(delta*f.slew, f.behind) }

// DeltaFor returns the delta that, with its correction, makes want.
func (f *Follower) DeltaFor(want float64) float64 {
	return want - within(want*f.slew/(1+f.slew), f.behind)
}

// EvenCorrection is Correction for frames that do not wait for their ticks. It
// leaves the number of ticks in a frame alone until the other clock insists. Before
// delta, game time has made so much progress toward a tick of step.
func (f *Follower) EvenCorrection(delta, progress, step float64) float64 {
	correction := f.Correction(delta)
	if correction == 0 || math.Abs(f.lean) >= longestLean || math.Abs(f.behind) >= step/2 {
		return correction
	}
	// At two frames a tick, the middle of a tick is an edge for the frame after.
	beat := step / max(math.Round(step/delta), 1)
	// A tick comes due up to 1 ns early, and progress is rounded down.
	phase := math.Mod(progress+delta+2, beat)
	return min(max(correction, min(edgeGap-phase, 0)), max(beat-edgeGap-phase, 0))
}

// within limits the size of value to that of limit.
func within(value, limit float64) float64 { return min(max(value, -math.Abs(limit)), math.Abs(limit)) }
