package gametime

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

const ms = time.Millisecond

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// stepperOf returns a stepper whose first frame, at time zero, is behind it.
func stepperOf(step time.Duration) *Stepper {
	s := NewStepper()
	s.Configure(Settings{Step: exact.Of(step)})
	s.Restart(0)
	s.Settle(false)
	return &s
}

// consume runs the next tick, and returns the end of its stretch of the clock.
func consume(s *Stepper) time.Duration {
	next := s.Next()
	_, to := s.Stretch(next)
	s.Consume(next, to)
	return to
}

func TestStallLimit(t *testing.T) {
	f := Flow{MaxLag: 100 * ms}
	for _, c := range []struct{ passed, burst, kept time.Duration }{
		{120 * ms, 0, 120 * ms}, {time.Second, 0, 120 * ms}, {100 * ms, 70 * ms, 30 * ms},
	} {
		kept, dropped := f.LimitStall(exact.Of(c.passed), 20*ms, c.burst)
		equal(t, "kept and dropped", [2]time.Duration{kept.Whole, dropped}, [2]time.Duration{c.kept, c.passed - c.kept})
	}
}

func TestFirstFrameAfterAPauseGetsNoneOfIt(t *testing.T) {
	f := Flow{MaxLag: time.Second}
	for _, c := range []struct{ passed, period, want time.Duration }{
		{15 * ms, 20 * ms, 15 * ms}, {time.Second, 20 * ms, 20 * ms}, {100 * ms, 0, 100 * ms}, {250 * ms, 0, 0},
	} {
		equal(t, "time passed", f.SkipPause(exact.Of(c.passed), exact.Of(c.period)).Whole, c.want)
	}
}

func TestTicksShareOutTheFrameAndTheClock(t *testing.T) {
	s := stepperOf(10 * ms)
	equal(t, "Delta", s.Add(exact.Of(25*ms), Advance{Now: 50 * ms, Speed: 0.5}), 25*ms)
	equal(t, "Pending", s.Pending(), 2)
	equal(t, "Alpha", s.Alpha(), 0.5)
	equal(t, "asking twice", s.Next(), s.Next())
	equal(t, "the first stretch", consume(s), 20*ms)
	equal(t, "the second stretch", consume(s), 40*ms)
	equal(t, "Ready", s.Ready(), false)
}

func TestUnconsumedTicksComeOffGameTime(t *testing.T) {
	s := stepperOf(10 * ms)
	s.Add(exact.Of(35*ms), Advance{Now: 35 * ms, Speed: 1})
	consume(s)
	equal(t, "Unsettled", s.Unsettled(), true)
	equal(t, "dropped", s.Settle(false), 20*ms)
	equal(t, "Time", s.Time(), 15*ms)
	s.Add(exact.Of(5*ms), Advance{Now: 40 * ms, Speed: 1})
	equal(t, "the next index", s.Next().Index, 1)
}

func TestSmallerStepCausesNoBurst(t *testing.T) {
	s := stepperOf(time.Second)
	s.Add(exact.Of(900*ms), Advance{Speed: 1})
	s.Configure(Settings{Step: exact.Of(10 * ms)})
	equal(t, "of a wait planned for the old step", s.Burst(900*ms, time.Second, 10*ms), 890*ms-1)
	s.Settle(false)
	s.Add(exact.Of(ms), Advance{Speed: 1})
	equal(t, "Pending", s.Pending(), 1)
}
