package gameloop

import (
	"errors"
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/pace"
)

// Restart starts a new game, with index 0, or goes on from a saved one. It does what [Loop.SeekTick]
// does, and also ends the game's hold, any slow motion, and the following of another clock. A pause
// stays.
//
// Package ebitenloop then forgets key presses that no tick has seen. With input handling of your own,
// discard them in the frame that has Sought set.
func (l *Loop) Restart(index int64) error {
	return l.steer("Restart", func(s *state) error {
		if err := s.seek(index); err != nil || s.steering == nil {
			return err
		}
		s.setHold(&s.steering.game, gametime.NoHold)
		s.endSlowMotion()
		s.cutLeasesShort()
		if leader := s.steering.leader; leader != nil {
			s.unfollow(leader)
		}
		return nil
	})
}

// HitStop freezes the game before its next tick for d of real time, as action games do when a blow
// lands. Key presses wait, and the ticks come out the same as without it. Time spent paused does not
// count toward d, and a seek ends the freeze. If two overlap, the one that ends later counts.
func (l *Loop) HitStop(d time.Duration) {
	_ = l.steer("HitStop", func(s *state) error {
		if st := s.steeringOf(l); d > st.effects.hitStop {
			st.effects.hitStop = d
			s.setHold(&st.hitStop, s.nextTick())
		}
		return nil
	})
}

// SlowMotion multiplies the game's speed by a factor, from 0 to 1000, for d of real time. Pauses and
// holds do not count toward that. It replaces any slow motion under way, and leaves [Loop.Speed] alone.
//
// It is refused while a song, a server or another [Target] sets the speed. If one begins to, slow motion
// ends, and [Loop.Err] says so.
func (l *Loop) SlowMotion(factor float64, d time.Duration) error {
	err := errors.Join(
		checkRange("the factor of SlowMotion", factor, highestSpeed),
		checkRange("the length of SlowMotion", d, longestMaxLag),
	)
	if err != nil {
		return err
	}
	if d == 0 {
		factor = 1
	}
	return l.steer("SlowMotion", func(s *state) error {
		st := s.steeringOf(l)
		if s.settings.targetSpeed > 0 && factor != 1 {
			return st.refuse(st.slowMotionRefusal(), l.clock.Now())
		}
		st.effects.slowMotion, s.requested = d, true
		s.change(l.clock, func(set *settings) { set.slowMotion = factor })
		return nil
	})
}

func (st *steering) slowMotionRefusal() error {
	return fmt.Errorf("gameloop: SlowMotion is refused, as the loop follows the speed of %s", st.leader.name)
}

// effects are how much real time is left of each.
type effects struct{ hitStop, slowMotion time.Duration }

// spendEffects takes the frame that a beat ends off the effects that it was spent in.
func (s *state) spendEffects(beat *pace.Beat, resumed bool) {
	left := &s.steering.effects
	passed := max(beat.Passed.Whole, 0)
	if resumed { // A host may not have called during the pause.
		_, step := s.stepper.Progress()
		passed = min(passed, max(beat.Expected, step.Whole))
	}
	next, _ := s.stepper.Next()
	switch held := s.stepper.Held(); {
	case held && next == s.steering.hitStop.holdBefore:
		left.hitStop -= passed
		if left.hitStop <= passed/4 { // Not a frame more for a rounded nanosecond.
			s.endHitStop()
		}
	case !held && left.slowMotion > 0:
		left.slowMotion -= passed
		if left.slowMotion <= 0 {
			s.endSlowMotion()
		}
	}
}

func (s *state) endHitStop() {
	s.steering.effects.hitStop = 0
	s.setHold(&s.steering.hitStop, gametime.NoHold)
}

func (s *state) endSlowMotion() {
	s.steering.effects.slowMotion = 0
	s.settings.slowMotion, s.stale, s.requested = 1, true, true
}
