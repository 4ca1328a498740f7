package gameloop

import (
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
)

// NextTick returns the index that the next tick will have.
func (l *Loop) NextTick() int64 {
	defer l.unlock()
	return l.lock().nextTick()
}

func (s *state) nextTick() int64 {
	switch {
	case s.byEngine:
		return s.ticksRun
	case s.commands.seek:
		return s.commands.seekTo
	}
	next, _ := s.stepper.Next()
	return next
}

// SeekTick makes TickRate().Tick(index) the next tick, as when a game is restored.
// The ticks left in this frame do not run. The next frame has game time at the
// start of that tick, a zero Delta, and Jumped and Sought set. A hold stays where it is, and a
// loop that follows a clock goes back to that. [Loop.Restart] suits most games better.
//
// An index below zero, or too large for game time's 292 years, is an error.
func (l *Loop) SeekTick(index int64) error {
	return l.steer("SeekTick", func(s *state) error { return s.seek(index) })
}

func (s *state) seek(index int64) error {
	if rate := s.settings.tickRate; index < 0 || rate.Tick(index).Time == exact.Longest {
		return fmt.Errorf("gameloop: there is no tick %d at a rate of %v", index, rate)
	}
	s.commands.seek, s.commands.seekTo, s.requested = true, index, true
	s.seeks++
	s.stepper.Halt()
	if s.steering != nil {
		s.endHitStop()
	}
	return nil
}

// Position returns how far the loop has come at a time on its clock, counted in ticks. A position of
// 8.25 means that ticks 0 to 7 have come due, and tick 8 is a quarter of the way there. Ticks that
// wait to be caught up are included. Times after the last frame are estimated from that frame's speed.
// With a variable step, the position is the number of ticks, with no fraction.
func (l *Loop) Position(at time.Duration) float64 {
	s := l.lock()
	defer l.unlock()
	next, pending := s.stepper.Next()
	set, due := &s.inForce, float64(next+pending)
	switch {
	case s.commands.seek:
		return float64(s.commands.seekTo)
	case s.index < 0 || set.Variable:
		return due
	}
	if s.sleep.on {
		at = min(at, s.sleep.since)
	}
	start := s.pacer.Start()
	if s.flow.Follower != nil {
		start = s.flow.Follower.Moment(start)
	}
	var since float64
	if !set.Paused {
		since = float64(min(exact.SubClamped(at, start), s.pacer.Planned()+set.MaxLag)) * set.Speed
	}
	progress, step := s.stepper.Progress()
	_, owed := s.stepper.Owed()
	beyond := float64(progress+owed) + since
	if s.flow.Follower != nil {
		beyond += s.flow.Follower.Correction(since)
	}
	return min(due+beyond/step.Float(), max(due, float64(s.stepper.HoldBefore))+1)
}

// SetCatchUp makes the loop run ticks late rather than drop them, as a server may need after a stall.
// It remembers up to maxOwed of game time, and works that off with at most maxTicks in each frame.
//
// A maxTicks that is too small to gain on the clock is raised to one more than a usual frame has. That
// is reckoned from the frame cap, or from 60 Hz under VSync with no cap. Catching up applies only to a
// fixed step. Two zeros turn it off, and the limit of maxOwed is 24 hours.
func (l *Loop) SetCatchUp(maxTicks int, maxOwed time.Duration) error {
	if err := checkRange("maxOwed", maxOwed, longestMaxLag); err != nil {
		return err
	}
	if maxTicks < 0 || (maxTicks == 0) != (maxOwed == 0) {
		return fmt.Errorf("gameloop: maxTicks and maxOwed must both be positive, or both zero, not %d and %v", maxTicks, maxOwed)
	}
	return l.set("SetCatchUp", nil, func(s *settings) {
		s.catchUp = gametime.CatchUp{MostTicks: int64(maxTicks), MostOwed: maxOwed}
	})
}
