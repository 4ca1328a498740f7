package gameloop

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
)

// steering is the stages that only a hold, catching up and following need, with
// their settings. The methods in this file are parts of beginFrame.
type steering struct {
	// Any goroutine writes these, under mu.
	limits    gametime.Limits
	target    Target
	following bool

	// Only the driver writes these, under mu.
	follower gametime.Follower
	gate     gametime.Gate
}

// seek carries out SeekTick.
func (l *Loop) seek(index int64) {
	l.stepper.SeekTo(index)
	l.noteJump()
	l.placeBarrier()
}

// noteJump brings the rest of the loop up to date with a stepper that has been moved.
func (l *Loop) noteJump() {
	l.frame.Jumped, l.frame.Held = true, false
	l.ticksSkipped = l.stepper.NextIndex() - l.ticksRun.Load()
	if s := l.steering; s != nil {
		s.follower, s.gate = gametime.Follower{}, gametime.Gate{}
	}
}

// keepUntaken owes the ticks that the last frame left, if they are to wait.
func (l *Loop) keepUntaken() {
	if s := l.steering; l.stepper.Pending() > 0 && (l.stepper.Deferred() || s.limits.MostOwed > 0) {
		s.gate.TakeBack(l.stepper.Pending(), l.stepper.Step())
		l.stepper.SetPending(0)
	}
}

// follow returns a frame's game time, slewed toward the target, or jumps there.
func (l *Loop) follow(delta exact.Duration, moving bool) exact.Duration {
	s := l.steering
	if !s.following || !moving || s.gate.Held() {
		s.follower = gametime.Follower{}
		return delta
	}
	correction := s.follower.Correction(delta.Float())
	if !l.pacer.TickEachFrame() && !l.stepper.Variable() {
		correction = s.follower.EvenCorrection(delta.Float(), float64(l.stepper.Progress()), l.stepper.Step().Float())
	}
	delta = delta.Add(exact.OfFloat(correction))

	s.follower.NoteLag(l.pacer.LastFrame() - l.pacer.CountedStart())
	sinceTarget := float64(exact.SubClamped(l.frameMoment(), s.target.ClockTime)) * l.flow.Speed
	wanted := exact.AddClamped(s.target.GameTime, exact.Clamped(sinceTarget))
	if wanted < 0 {
		wanted, delta = 0, exact.Duration{}
	}
	behind := float64(wanted-l.stepper.Time()) - float64(s.gate.Owed()+delta.Whole)
	if math.Abs(behind) > float64(s.target.JumpBeyond) && wanted < gametime.Start(l.stepper.Step(), s.limits.HoldBefore).Whole {
		l.stepper.JumpTo(wanted)
		l.noteJump()
		return exact.Duration{}
	}
	s.follower.Aim(behind, delta.Float(), s.target.MaxSlew)
	return delta
}

// frameMoment returns the time on the clock that the frame's game time stands for.
func (l *Loop) frameMoment() time.Duration {
	if l.steering == nil {
		return l.pacer.CountedStart()
	}
	return exact.AddClamped(l.pacer.CountedStart(), l.steering.follower.Lag())
}

// admitTicks makes the ticks wait that are held, or too many for one frame, and
// adds those that are owed.
func (l *Loop) admitTicks(moving bool) {
	s := l.steering
	if l.stepper.Variable() {
		s.gate.Forgive()
	}
	ticks, lost := s.gate.Admit(gametime.Arrival{
		First: l.stepper.NextIndex(), Ticks: l.stepper.Pending(), Step: l.stepper.Step(), MayRepay: moving && l.flow.Speed > 0,
	}, s.limits)
	if ticks != l.stepper.Pending() {
		l.frame.Delta += l.stepper.SetPending(ticks)
	}
	l.frame.Dropped = exact.AddClamped(l.frame.Dropped, l.stepper.RealTime(lost))

	// A Step that the hold refuses leaves the picture where the pause has it.
	l.frame.Held = s.gate.Held() && (moving || l.frame.Held)
	if l.frame.Held && !l.stepper.Variable() {
		l.frame.Delta += l.stepper.StopShort()
	}
}

// meetTick places the next frame on the next tick, when the two go at the same pace.
func (l *Loop) meetTick() {
	untilTick := l.stepper.UntilTick()
	if s := l.steering; s != nil && s.following && !l.frame.Held {
		// After a jump or a hold a tick may be due at once, and frames close in on it by a
		// tenth at a time. The nanosecond is for the rounding of floats.
		shortest := l.stepper.Step().Float() / (1.1 + s.target.MaxSlew)
		l.pacer.MeetTick(exact.OfFloat(max(s.follower.DeltaFor(untilTick.Float())+1, shortest)))
		return
	}
	l.pacer.WaitForTick(untilTick)
}
