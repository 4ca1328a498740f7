package gametime

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
)

const ms = time.Millisecond

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// run passes a frame at now, that brings so much game time, through a stepper.
func run(s *Stepper, step, now, game time.Duration, speed float64) *stage.Frame {
	f := &stage.Frame{Set: &stage.Settings{Step: exact.Of(step), Speed: speed}}
	f.Now, f.Game = now, exact.Of(game)
	s.Restart(0)
	s.Settle(f)
	s.Advance(f)
	f.Admitted = f.Arrived
	s.Show(f)
	return f
}

func take(s *Stepper) (tick Tick) {
	s.Take(&tick)
	return tick
}

func TestLimitKeepsWhatWasPlannedAndNoneOfAPauseOrAHold(t *testing.T) {
	type frame = stage.Frame
	for name, c := range map[string]struct {
		passed, period, kept, dropped time.Duration
		edit                          func(*frame)
	}{
		"within MaxLag":         {120 * ms, 20 * ms, 120 * ms, 0, func(*frame) {}},
		"a stall":               {time.Second, 20 * ms, 120 * ms, 880 * ms, func(*frame) {}},
		"a cap that has gone":   {time.Second, 20 * ms, time.Second, 0, func(f *frame) { f.Planned = 900 * ms }},
		"slower ticks":          {900 * ms, 10 * ms, 10*ms + 1, 890*ms - 1, func(f *frame) { f.Longest, f.OldStep = time.Second, exact.Of(time.Second) }},
		"paused":                {time.Second, 20 * ms, 0, 0, func(f *frame) { f.Set.Paused = true }},
		"resumed soon":          {15 * ms, 20 * ms, 15 * ms, 0, func(f *frame) { f.Resumed = true }},
		"resumed late":          {time.Second, 20 * ms, 20 * ms, 0, func(f *frame) { f.Resumed = true }},
		"resumed with no cap":   {90 * ms, 0, 90 * ms, 0, func(f *frame) { f.Resumed = true }},
		"and after an absence":  {250 * ms, 0, 0, 0, func(f *frame) { f.Resumed = true }},
		"held":                  {time.Second, 20 * ms, 20 * ms, 0, func(f *frame) { f.WasHeld = true }},
		"held with no cap":      {time.Second, 0, 10 * ms, 0, func(f *frame) { f.WasHeld = true }},
		"held on a slow screen": {time.Second, 0, 33 * ms, 0, func(f *frame) { f.WasHeld, f.Expected = true, 33*ms }},
	} {
		f := &frame{Set: &stage.Settings{MaxLag: 100 * ms, Step: exact.Of(10 * ms)}}
		f.Passed, f.Period, f.Longest, f.Expected, f.OldStep = exact.Of(c.passed), exact.Of(c.period), c.period, c.period, f.Set.Step
		c.edit(f)
		Limit(f)
		equal(t, name, [2]time.Duration{f.Kept.Whole, f.Dropped}, [2]time.Duration{c.kept, c.dropped})
	}
}

func TestTicksShareOutTheFrameAndTheClock(t *testing.T) {
	s := NewStepper()
	f := run(&s, 10*ms, 50*ms, 25*ms, 0.5)
	equal(t, "Delta", f.Delta, 25*ms)
	equal(t, "Arrived", f.Arrived, 2)
	equal(t, "Alpha", f.Alpha, 0.5)
	equal(t, "the first stretch", take(&s).To, 20*ms)
	equal(t, "the second stretch", take(&s).To, 40*ms)
}

func TestUntakenTicksComeOffGameTime(t *testing.T) {
	s := NewStepper()
	run(&s, 10*ms, 35*ms, 35*ms, 1)
	take(&s)
	f := run(&s, 10*ms, 40*ms, 5*ms, 1)
	equal(t, "Dropped", f.Dropped, 20*ms)
	equal(t, "Time", f.Time, 20*ms)
	equal(t, "the next index", take(&s).Index, 1)
}

func TestSmallerStepCausesNoBurst(t *testing.T) {
	s := NewStepper()
	run(&s, time.Second, 0, 900*ms, 1)
	equal(t, "Arrived", run(&s, 10*ms, 0, ms, 1).Arrived, 1)
}
