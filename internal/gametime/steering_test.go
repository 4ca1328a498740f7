package gametime

import (
	"math"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

func TestGateLetsTicksThrough(t *testing.T) {
	const step = 10 * time.Millisecond
	type Limits struct {
		HoldBefore, MostTicks int64
		MostOwed              time.Duration
	}
	owing := Limits{HoldBefore: NoHold, MostTicks: 2, MostOwed: 5 * step}
	var g gate
	next := int64(0)
	for i, c := range []struct {
		due    int64
		limits Limits
		ticks  int64
		lost   time.Duration
		held   bool
	}{
		{due: 10, limits: owing, ticks: 2, lost: 3 * step},
		{due: 1, limits: owing, ticks: 2},
		{due: 1, limits: Limits{HoldBefore: 5, MostTicks: 2, MostOwed: 5 * step}, ticks: 1, held: true},
		{due: 0, limits: Limits{HoldBefore: 5}, held: true},
		{due: 9, limits: Limits{HoldBefore: 2}, held: true},
		{due: 1, limits: Limits{HoldBefore: 6}, ticks: 1, held: true},
		{due: 1, limits: Limits{HoldBefore: 8}, ticks: 1},
		{due: 1, limits: Limits{HoldBefore: 8}, ticks: 1},
	} {
		set := &Settings{Speed: 1}
		if c.limits.MostTicks > 0 {
			set.CatchUp = &CatchUp{c.limits.MostTicks, c.limits.MostOwed}
		}
		ticks, lost := g.admit(c.due, max(c.limits.HoldBefore-next, 0), true, exact.Of(step), set)
		if next += ticks; ticks != c.ticks || time.Duration(lost)*step != c.lost || g.held != c.held {
			t.Errorf("frame %d: %d ticks, %v lost, held %v", i, ticks, lost, g.held)
		}
	}
}

func TestFollowerSlewsHarderTheFurtherOffAndNeverOvershoots(t *testing.T) {
	const frame = 1e7
	for behind, want := range map[float64]float64{0: 0, 1e6: 0.004, -5e6: -0.06, 1e8: 0.1} {
		var f Follower
		f.aim(behind, frame, 0.1)
		delta := f.UntilTick(&Stepper{step: exact.Of(frame), progress: exact.Duration{Whole: -1, Fraction: 2*roundingMargin + 1}}, 1).Float() - 1
		if got := f.Correction(frame) / frame; math.Abs(got-want) > 1e-9 || f.Correction(1e12) != behind || math.Abs(delta+f.Correction(delta)-frame) > 1e-3 {
			t.Errorf("%v behind: a slew of %v, want %v", behind, got, want)
		}
	}
}

func TestFollowerCrossesAnEdgeOnlyWhenTheOtherClockInsists(t *testing.T) {
	const step = 1e7
	crosses := func(behind float64, frames int) bool {
		var f Follower
		for range frames {
			f.aim(behind, step, 0.1)
		}
		return f.evenCorrection(step, 0, step) < 0
	}
	if crosses(-2e6, 49) || crosses(-1e5, 1000) || !crosses(-2e6, 50) || !crosses(-6e6, 1) {
		t.Error("it takes half a tick of error, or some for half a second")
	}
}

func TestJumpToLandsOnTheTime(t *testing.T) {
	s := NewStepper()
	step := exact.Duration{Whole: 16_666_666, Fraction: math.MaxUint64/3*2 + 1}
	for _, to := range []time.Duration{0, 16_666_665, 50 * time.Millisecond, 900 * 24 * time.Hour} {
		if s.jumpTo(to, step); s.time.Whole != to || s.pending() != 0 || !s.progress.Less(step) {
			t.Errorf("%v: landed on %v, %v into a tick", to, s.time.Whole, s.progress.Whole)
		}
	}
}
