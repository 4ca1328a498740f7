package gametime

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/estimate"
	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/pace"
)

const (
	// A small error closes with the time constant settling, and a larger one faster
	// in proportion: 1 ms asks for a slew of 0.4%, and 5 ms for 6%.
	settling   = float64(500 * time.Millisecond)
	smallError = float64(time.Millisecond)

	// Crossing a tick's edge makes a frame uneven, so noise must not do it. It takes
	// half a tick of error, or leastOneSided to one side for as long as longestOneSided.
	leastOneSided   = float64(300 * time.Microsecond)
	longestOneSided = float64(500 * time.Millisecond)

	// lagMemory is how many frames the mean lag is taken over.
	lagMemory = 32

	// edgeGap is how far from an edge a correction stops, for the wobble of deltas.
	edgeGap = float64(50 * time.Microsecond)
)

// A Target says that game time should be GameTime when the clock reads ClockTime.
type Target struct {
	GameTime, ClockTime time.Duration
	MaxSlew             float64
	JumpBeyond          time.Duration
	CatchUp             bool
}

// A Follower slews game time toward another clock. It chooses a speed at the start
// of a frame, and the next frame's delta shows it. Its times are nanoseconds of game
// time, and the zero value corrects nothing.
type Follower struct {
	Target Target

	slew     estimate.Slew
	oneSided float64 // for how long it has been behind; negative if ahead
	lag      float64 // the mean, in real time
}

// Rest forgets all but the target, for a frame in which game time stands still.
func (f *Follower) Rest() { *f = Follower{Target: f.Target} }

// steer slews a span toward the target, or makes it a jump there. It kept so much real time.
func (f *Follower) steer(span *Span, kept exact.Duration, beat *pace.Beat, set *Settings, at *Stepper) {
	if at.gate.reached {
		f.Rest()
		return
	}
	correction := f.Correction(span.Game.Float())
	if !set.TickEachFrame && !set.Variable {
		correction = f.evenCorrection(span.Game.Float(), float64(at.progress.Whole), at.step.Float())
	}
	span.Game = span.Game.Add(exact.OfFloat(correction))

	target := &f.Target
	f.lag += (float64(beat.Lag) - f.lag) / lagMemory
	sinceTarget := exact.SubClamped(f.Moment(exact.SubClamped(beat.Now, beat.Lag)), target.ClockTime)
	wanted := exact.AddClamped(target.GameTime, exact.Clamped(float64(sinceTarget)*set.Speed))
	if wanted < 0 {
		wanted, span.Game = 0, exact.Duration{}
	}
	_, owed := at.Owed()
	behind := float64(wanted-at.time.Whole) - float64(owed+span.Game.Whole)
	if math.Abs(behind) > float64(target.JumpBeyond) && wanted < Start(at.step, at.HoldBefore).Whole {
		f.Rest()
		span.Game, span.Jump = exact.Of(wanted), true
		return
	}
	if target.CatchUp && span.Dropped > 0 && behind > 0 && set.Speed > 0 {
		saved := min(float64(span.Dropped), behind/set.Speed)
		span.Game = span.Game.Add(exact.OfFloat(saved * set.Speed))
		span.Dropped -= time.Duration(saved)
		behind -= saved * set.Speed
	}
	f.aim(behind, kept.Float(), target.MaxSlew)
}

// Moment returns the time on the clock that a frame's game time stands for. Smoothing
// can leave the counted start 2 ms off for good, by which the other clock would be misread.
func (f *Follower) Moment(start time.Duration) time.Duration {
	return exact.AddClamped(start, time.Duration(f.lag))
}

// UntilTick returns the real time until another fixed tick is due, at a speed and with the slew.
func (f *Follower) UntilTick(at *Stepper, speed float64) exact.Duration {
	// After a jump or a hold a tick may be due at once, and frames close in on it by a
	// tenth at a time. The nanosecond is for the rounding of floats.
	unslewed, shortest := at.UntilTick().Float(), at.step.Float()/(1.1+f.Target.MaxSlew)
	slewed := unslewed - f.slew.Correction(unslewed/(1+f.slew.Rate)) + 1
	return exact.OfFloat(max(slewed, shortest)).Scale(1 / speed)
}

// aim chooses the slew, once a frame of delta, in real time, has left game time so far behind.
func (f *Follower) aim(behind, delta, mostSlew float64) {
	f.slew = estimate.NewSlew(behind, settling/(1+math.Abs(behind)/smallError), mostSlew)
	if math.Abs(behind) < leastOneSided || behind*f.oneSided < 0 {
		f.oneSided = 0
	} else {
		f.oneSided += math.Copysign(delta, behind)
	}
}

// Correction returns what the slew adds to delta. It never overshoots.
func (f *Follower) Correction(delta float64) float64 { return f.slew.Correction(delta) }

// evenCorrection is Correction for frames that do not wait for their ticks. It
// leaves the number of ticks in a frame alone until the other clock insists. Before
// delta, game time has made so much progress toward a tick of step.
func (f *Follower) evenCorrection(delta, progress, step float64) float64 {
	correction := f.Correction(delta)
	if correction == 0 || math.Abs(f.oneSided) >= longestOneSided || math.Abs(f.slew.Behind) >= step/2 {
		return correction
	}
	// At two frames a tick, the middle of a tick is an edge for the frame after.
	beat := step / max(math.Round(step/delta), 1)
	// A tick comes due up to 1 ns early, and progress is rounded down.
	phase := math.Mod(progress+delta+2, beat)
	return min(max(correction, min(edgeGap-phase, 0)), max(beat-edgeGap-phase, 0))
}
