package gametime

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/pace"
)

const ms = time.Millisecond

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// run passes a frame at now, that brings so much game time, through a stepper.
func run(s *Stepper, step, now, game time.Duration, speed float64) (past Past, picture Picture) {
	set := &Settings{Step: exact.Of(step), Speed: speed}
	s.coveredTo = min(s.coveredTo, 0)
	s.Settle(now, set, new(Orders), &past)
	return past, s.Step(&Span{Game: exact.Of(game), Moving: true}, set, new(Orders))
}

func take(s *Stepper) (tick Tick) {
	s.Take(&tick)
	return tick
}

func TestLimitKeepsWhatWasPlannedAndNoneOfAPauseOrAHold(t *testing.T) {
	type frame struct {
		beat   pace.Beat
		set    Settings
		orders Orders
		past   Past
	}
	for name, c := range map[string]struct {
		passed, period, kept, dropped time.Duration
		edit                          func(*frame)
	}{
		"within MaxLag":         {120 * ms, 20 * ms, 120 * ms, 0, func(*frame) {}},
		"a stall":               {time.Second, 20 * ms, 120 * ms, 880 * ms, func(*frame) {}},
		"a cap that has gone":   {time.Second, 20 * ms, time.Second, 0, func(f *frame) { f.orders.Planned = 900 * ms }},
		"slower ticks":          {900 * ms, 10 * ms, 10*ms + 1, 890*ms - 1, func(f *frame) { f.beat.Planned, f.past.Step = time.Second, exact.Of(time.Second) }},
		"paused":                {time.Second, 20 * ms, 0, 0, func(f *frame) { f.set.Paused = true }},
		"resumed soon":          {15 * ms, 20 * ms, 15 * ms, 0, func(f *frame) { f.orders.Resumed = true }},
		"resumed late":          {time.Second, 20 * ms, 20 * ms, 0, func(f *frame) { f.orders.Resumed = true }},
		"resumed with no cap":   {90 * ms, 0, 90 * ms, 0, func(f *frame) { f.orders.Resumed = true }},
		"and after an absence":  {250 * ms, 0, 0, 0, func(f *frame) { f.orders.Resumed = true }},
		"held":                  {time.Second, 20 * ms, 20 * ms, 0, func(f *frame) { f.past.Held = true }},
		"held with no cap":      {time.Second, 0, 10 * ms, 0, func(f *frame) { f.past.Held = true }},
		"held on a slow screen": {time.Second, 0, 33 * ms, 0, func(f *frame) { f.past.Held, f.beat.Expected = true, 33*ms }},
	} {
		f := &frame{
			beat: pace.Beat{Passed: exact.Of(c.passed), Period: exact.Of(c.period), Planned: c.period, Expected: c.period},
			set:  Settings{MaxLag: 100 * ms, Step: exact.Of(10 * ms)}, past: Past{Step: exact.Of(10 * ms)},
		}
		c.edit(f)
		kept, _, dropped := limit(&f.beat, &f.set, &f.orders, &f.past)
		equal(t, name, [2]time.Duration{kept.Whole, dropped}, [2]time.Duration{c.kept, c.dropped})
	}
}

func TestTicksShareOutTheFrameAndTheClock(t *testing.T) {
	s := NewStepper()
	_, f := run(&s, 10*ms, 50*ms, 25*ms, 0.5)
	equal(t, "Delta", f.Delta, 25*ms)
	equal(t, "Ticks", f.Ticks, 2)
	equal(t, "Alpha", f.Alpha, 0.5)
	equal(t, "the first stretch", take(&s).To, 20*ms)
	equal(t, "the second stretch", take(&s).To, 40*ms)
}

func TestUntakenTicksComeOffGameTime(t *testing.T) {
	s := NewStepper()
	run(&s, 10*ms, 35*ms, 35*ms, 1)
	take(&s)
	f, _ := run(&s, 10*ms, 40*ms, 5*ms, 1)
	equal(t, "Dropped", f.Dropped, 20*ms)
	equal(t, "Time", s.Time(), 20*ms)
	equal(t, "the next index", take(&s).Index, 1)
}

func TestSmallerStepCausesNoBurst(t *testing.T) {
	s := NewStepper()
	run(&s, time.Second, 0, 900*ms, 1)
	_, picture := run(&s, 10*ms, 0, ms, 1)
	equal(t, "Ticks", picture.Ticks, 1)
}
