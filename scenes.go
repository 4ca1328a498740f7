package gameloop

import (
	"errors"
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// Restart starts a run, or goes on from a save: it is [Loop.SeekTick], and also ends the game's
// hold and any slow motion. A pause stays. Package ebitenloop then forgets the presses that wait;
// with input of your own, discard them in the frame that has Sought set.
func (l *Loop) Restart(index int64) error {
	if err := l.SeekTick(index); err != nil {
		return err
	}
	l.ReleaseHold()
	return l.SlowMotion(1, 0)
}

// HitStop freezes the game before its next tick, for d of real time. It is a hold, so presses wait
// and ticks come out the same as without it. A pause neither ends nor shortens it, and a seek ends it.
// Of two at once, the longer counts.
func (l *Loop) HitStop(d time.Duration) {
	s := l.lock()
	defer l.unlock()
	switch {
	case s.byEngine:
		_ = s.refuse("HitStop")
	case d > s.effects.hitStop:
		s.effects.hitStop = d
		s.steering.setHitStop(s.nextTick())
	}
}

// SlowMotion multiplies the game's speed by a factor, from 0 to 1000, for d of real time. Pauses and
// holds do not count toward that. It replaces any slow motion under way, and leaves [Loop.Speed] alone.
func (l *Loop) SlowMotion(factor float64, d time.Duration) error {
	if err := errors.Join(checkRange("the factor of SlowMotion", factor, highestSpeed), checkRange("the length of SlowMotion", d, longestMaxLag)); err != nil {
		return err
	}
	return l.change("SlowMotion", func(s *state) {
		if s.settings.slowMotion, s.effects.slowMotion = 1, d; d > 0 {
			s.settings.slowMotion = factor
		}
	})
}

// effects are how much real time is left of each.
type effects struct{ hitStop, slowMotion time.Duration }

// spendEffects takes the last frame off the effects that it was spent in.
func (s *state) spendEffects(f *stage.Frame) {
	if s.effects == (effects{}) || f.Set.Paused || s.commands.kind != 0 {
		return
	}
	passed := max(f.Passed.Whole, 0)
	if s.commands.resumed { // A host may not have called during the pause.
		passed = min(passed, max(f.Expected, f.OldStep.Whole))
	}
	if next, _ := s.stepper.Next(); f.WasHeld && next == s.steering.hitStopBefore {
		if s.effects.hitStop -= passed; s.effects.hitStop <= passed/4 { // Not a frame more for a rounded nanosecond.
			s.endHitStop()
		}
	}
	if !f.WasHeld && s.effects.slowMotion > 0 {
		if s.effects.slowMotion -= passed; s.effects.slowMotion <= 0 {
			s.effects.slowMotion, s.settings.slowMotion, s.stale = 0, 1, true
		}
	}
}

func (s *state) endHitStop() {
	s.effects.hitStop = 0
	s.steering.setHitStop(gametime.NoHold)
}
