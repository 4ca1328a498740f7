package gameloop

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
)

const (
	defaultMaxSlew    = 0.1
	widestSlew        = 0.5
	defaultJumpBeyond = 200 * time.Millisecond
)

// NextTick returns the index that the next tick will have.
func (l *Loop) NextTick() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.commands.seek.wanted {
		return l.commands.seek.index
	}
	return l.ticksRun.Load() + l.ticksSkipped
}

// SeekTick makes TickRate().Tick(index) the next tick, as when a game is restored.
// The ticks left in this frame do not run. The next frame has game time at the
// start of that tick, a zero Delta, and Jumped set. A hold stays where it is, and a
// loop that follows a clock goes back to that.
//
// An index below zero, or too large for game time's 292 years, is an error.
func (l *Loop) SeekTick(index int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if rate := l.settings.tickRate; index < 0 || rate.Tick(index).Time == exact.Longest {
		return fmt.Errorf("gameloop: there is no tick %d at a rate of %v", index, rate)
	}
	l.commands.seek = seekCommand{true, index}
	l.placeBarrier()
	return nil
}

// Position returns where the loop is at a time on its clock, in ticks. Tick 7 runs
// when the position reaches 8, so 8.25 is a quarter of the way on to running tick 8.
// It counts ticks that are owed, and goes on from the last frame at the speed of
// that frame. With a variable step it is the number of ticks, with no fraction.
func (l *Loop) Position(at time.Duration) float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.commands.seek.wanted:
		return float64(l.commands.seek.index)
	case !l.started || l.stepper.Variable():
		return float64(l.stepper.EndIndex())
	}
	var since float64
	if !l.flow.Paused {
		kept := min(exact.SubClamped(at, l.frameMoment()), l.pacer.Planned()+l.flow.MaxLag)
		since = float64(kept) * l.flow.Speed
	}
	due, step := float64(l.stepper.EndIndex()), l.stepper.Step().Float()
	s := l.steering
	if s == nil {
		return due + (float64(l.stepper.Progress())+since)/step
	}
	progress := float64(l.stepper.Progress()+s.gate.Owed()) + since + s.follower.Correction(since)
	return min(due+progress/step, max(due, float64(s.limits.HoldBefore))+1)
}

// HoldBefore keeps the tick with this index, and all after it, from running, until
// the hold is moved or released. It takes effect at once, also from inside a tick.
//
// Frames keep their rate. Game time runs on until the last tick is shown whole,
// and then frames have Held set and an Alpha of 1. The time spent there is neither
// dropped nor caught up. A hold and a pause know nothing of each other.
func (l *Loop) HoldBefore(index int64) {
	l.steer(func(s *steering) { s.limits.HoldBefore = max(index, 0) })
}

// ReleaseHold ends a hold.
func (l *Loop) ReleaseHold() { l.HoldBefore(gametime.NoHold) }

// SetCatchUp makes the loop owe the ticks that it would have dropped, in a stall or
// after a break, up to maxOwed of game time. A frame then runs at most maxTicks, its
// own included, so that must be more than frames usually run. It applies to a fixed
// step. Two zeros turn it off, and the limit of maxOwed is 24 hours.
func (l *Loop) SetCatchUp(maxTicks int, maxOwed time.Duration) error {
	if err := checkRange("maxOwed", maxOwed, longestMaxLag); err != nil {
		return err
	}
	if maxTicks < 0 || (maxTicks == 0) != (maxOwed == 0) {
		return fmt.Errorf("gameloop: maxTicks and maxOwed must both be positive, or both zero, not %d and %v", maxTicks, maxOwed)
	}
	l.steer(func(s *steering) {
		s.limits.MostTicks, s.limits.MostOwed = int64(maxTicks), maxOwed
		l.announceChange()
	})
	return nil
}

// A Target is a reading of another clock, for [Loop.Follow].
type Target struct {
	_ struct{}

	// Game time should be GameTime when the loop's clock, [Loop.Now], reads ClockTime.
	// While that puts it below zero, game time waits at zero.
	GameTime, ClockTime time.Duration

	// MaxSlew is the most by which game time runs fast or slow to get there. The
	// default is 0.1, for 10%, and the limit 0.5.
	MaxSlew float64

	// JumpBeyond is the most error that is slewed away. The default is 200 ms.
	JumpBeyond time.Duration
}

// Follow steers game time toward another clock, which is taken to run on at the
// loop's speed until the next call. Ticks keep their size, and only come sooner or
// later. If the target is too far away, the loop moves there as [Loop.SeekTick]
// would, and the frame has Jumped set; but it never jumps past a hold. A loop that is
// paused or held does not follow.
func (l *Loop) Follow(target Target) error {
	err := errors.Join(
		checkRange("Target.MaxSlew", target.MaxSlew, widestSlew),
		checkRange("Target.JumpBeyond", target.JumpBeyond, exact.Longest),
	)
	if err != nil {
		return err
	}
	target.MaxSlew, target.JumpBeyond = cmp.Or(target.MaxSlew, defaultMaxSlew), cmp.Or(target.JumpBeyond, defaultJumpBeyond)
	l.steer(func(s *steering) { s.following, s.target = true, target })
	return nil
}

// Unfollow lets game time run free again.
func (l *Loop) Unfollow() { l.steer(func(s *steering) { s.following = false }) }

// steer edits the steering's settings, which the next frame reads where they are.
func (l *Loop) steer(edit func(*steering)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.steering == nil {
		l.steering = &steering{limits: gametime.Limits{HoldBefore: gametime.NoHold}}
	}
	edit(l.steering)
	l.placeBarrier()
}

// placeBarrier tells runTicks, which takes no lock, where to stop. The caller holds mu.
func (l *Loop) placeBarrier() {
	switch {
	case l.commands.seek.wanted:
		l.barrier.Store(0) // No tick runs until the seek is done.
	case l.steering != nil:
		l.barrier.Store(l.steering.limits.HoldBefore)
	default:
		l.barrier.Store(gametime.NoHold)
	}
}
