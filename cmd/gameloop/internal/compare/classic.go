package compare

import (
	"context"
	"time"
)

// xnaMostElapsed is the longest step that XNA's Game takes.
const xnaMostElapsed = 500 * time.Millisecond

// wholeMilliseconds is the period as the old timers take it: 16 ms for 60 FPS.
func wholeMilliseconds(s *Scene) time.Duration {
	return max(s.Period().Truncate(time.Millisecond), time.Millisecond)
}

// lap returns a function that gives the time since it was last called.
func lap(s *Scene) func() time.Duration {
	last := s.now()
	return func() time.Duration {
		before := last
		last = s.now()
		return last - before
	}
}

// timerLoop updates and draws on a periodic timer.
func timerLoop(_ context.Context, s *Scene) error { return onTicker(s, wholeMilliseconds(s)) }

// simpleLoop never waits, and moves the same distance in every frame.
func simpleLoop(_ context.Context, s *Scene) error {
	for s.Frame(s.Period()) {
	}
	return nil
}

// minimumTime spins for a period after the frame's work ends, which is why it
// runs slow. With scaled, movement is divided by target / elapsed.
func minimumTime(scaled bool) func(context.Context, *Scene) error {
	return func(_ context.Context, s *Scene) error {
		elapsed := lap(s)
		for step := s.Period(); s.Frame(step); {
			for end := s.now() + s.Period(); s.now() < end; {
			}
			if scaled {
				factor := float64(s.Period()) / float64(elapsed())
				step = time.Duration(float64(s.Period()) / factor)
			}
		}
		return nil
	}
}

// tickCount polls a millisecond counter, and counts the next tick from now.
func tickCount(_ context.Context, s *Scene) error {
	for next := time.Duration(0); ; {
		if count := s.now().Truncate(time.Millisecond); count >= next {
			next = count + wholeMilliseconds(s)
			if !s.Frame(s.Period()) {
				return nil
			}
		}
	}
}

// paintDriven renders in the toolkit's paint callback, then asks for another.
func paintDriven(_ context.Context, s *Scene) error {
	events := make(chan func(), 1)
	elapsed := lap(s)
	var paint func()
	paint = func() {
		if s.Frame(elapsed()) {
			events <- paint
		} else {
			close(events)
		}
	}
	events <- paint
	for handle := range events {
		handle()
	}
	return nil
}

// xnaFixed accumulates time and runs whole steps. It waits as MonoGame does, in
// sleeps of 1 ms while 2 ms or more are left, and then by spinning.
func xnaFixed(_ context.Context, s *Scene) error {
	elapsed := lap(s)
	for owed := time.Duration(0); ; {
		if owed += elapsed(); owed < s.Period() {
			if s.Period()-owed >= 2*time.Millisecond {
				time.Sleep(time.Millisecond)
			}
			continue
		}
		owed = min(owed, max(xnaMostElapsed, s.Period()))
		step := owed.Truncate(s.Period())
		if owed -= step; !s.Frame(step) {
			return nil
		}
	}
}

// xnaVariable skips the wait, and steps by the elapsed time.
func xnaVariable(_ context.Context, s *Scene) error {
	for elapsed := lap(s); s.Frame(min(elapsed(), xnaMostElapsed)); {
	}
	return nil
}

// deltaSleep steps by the elapsed time, and sleeps for what is left of the period.
func deltaSleep(_ context.Context, s *Scene) error {
	elapsed := lap(s)
	for began := s.now(); s.Frame(elapsed()); began = s.now() {
		time.Sleep(s.Period() - (s.now() - began))
	}
	return nil
}
