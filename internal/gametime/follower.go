package gametime

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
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

// Steer slews a frame's game time toward the target, or makes it a jump there.
func (f *Follower) Steer(frame *stage.Frame) {
	target := frame.Target
	if target == nil || !frame.Moving || frame.AtHold {
		*f = Follower{}
		return
	}
	correction := f.Correction(frame.Game.Float())
	if !frame.Set.TickEachFrame && !frame.Set.Variable {
		correction = f.evenCorrection(frame.Game.Float(), float64(frame.Progress), frame.Step.Float())
	}
	frame.Game = frame.Game.Add(exact.OfFloat(correction))

	f.lag += (float64(frame.Now-frame.Start) - f.lag) / lagMemory
	sinceTarget := float64(exact.SubClamped(f.Moment(frame.Start), target.ClockTime)) * frame.Set.Speed
	wanted := exact.AddClamped(target.GameTime, exact.Clamped(sinceTarget))
	if wanted < 0 {
		wanted, frame.Game = 0, exact.Duration{}
	}
	behind := float64(wanted-frame.From) - float64(frame.Owed+frame.Game.Whole)
	if math.Abs(behind) > float64(target.JumpBeyond) && wanted < Start(frame.Step, frame.HoldBefore).Whole {
		*f = Follower{}
		frame.Game, frame.Jump, frame.JumpTo = exact.Duration{}, true, wanted
		return
	}
	if target.CatchUp && frame.Dropped > 0 && behind > 0 && frame.Set.Speed > 0 {
		kept := min(float64(frame.Dropped), behind/frame.Set.Speed)
		frame.Game, frame.Dropped = frame.Game.Add(exact.OfFloat(kept*frame.Set.Speed)), frame.Dropped-time.Duration(kept)
		behind -= kept * frame.Set.Speed
	}
	f.aim(behind, frame.Kept.Float(), target.MaxSlew)
}

// Moment returns the time on the clock that a frame's game time stands for. Smoothing
// can leave the counted start 2 ms off for good, by which the other clock would be misread.
func (f *Follower) Moment(start time.Duration) time.Duration {
	return exact.AddClamped(start, time.Duration(f.lag))
}

// Forecast makes the time until the next tick allow for the slew.
func (f *Follower) Forecast(frame *stage.Frame) {
	if frame.Target == nil || frame.Held {
		return
	}
	// After a jump or a hold a tick may be due at once, and frames close in on it by a
	// tenth at a time. The nanosecond is for the rounding of floats.
	want, shortest := frame.UntilTick.Float(), frame.Step.Float()/(1.1+frame.Target.MaxSlew)
	frame.UntilTick, frame.Slewed = exact.OfFloat(max(want-within(want*f.slew/(1+f.slew), f.behind)+1, shortest)), true
}

// aim chooses the slew, once a frame of delta, in real time, has left game time so far behind.
func (f *Follower) aim(behind, delta, mostSlew float64) {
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

// evenCorrection is Correction for frames that do not wait for their ticks. It
// leaves the number of ticks in a frame alone until the other clock insists. Before
// delta, game time has made so much progress toward a tick of step.
func (f *Follower) evenCorrection(delta, progress, step float64) float64 {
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
