package smooth

import (
	"math"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

func near(t *testing.T, what string, got, want, tolerance time.Duration) {
	t.Helper()
	if (got - want).Abs() > tolerance {
		t.Fatalf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// observe gives r the intervals so many times over, and returns the last smoothed delta.
func observe(r *Rhythm, times int, intervals ...time.Duration) (delta time.Duration) {
	for range times {
		for _, interval := range intervals {
			before := r.Refresh().Lag
			r.Observe(interval, false)
			delta = interval + before - r.Refresh().Lag
		}
	}
	return delta
}

// locked returns a rhythm that has followed 100 Hz, with some jitter.
func locked(t *testing.T) *Rhythm {
	t.Helper()
	r := new(Rhythm)
	if observe(r, 200, 10300*us, 9500*us, 10200*us); r.Refresh().Grip != stage.Locked {
		t.Fatalf("it did not lock: %+v", r.Refresh())
	}
	return r
}

func TestJitterIsTakenOut(t *testing.T) {
	near(t, "delta", observe(locked(t), 1, 10400*us), 10*ms, 5*us)
}

func TestMissedRefreshIsConcededAtOnce(t *testing.T) {
	near(t, "delta", observe(locked(t), 1, 20200*us), 20*ms, 5*us)
}

func TestLateStartIsNotAMissedRefresh(t *testing.T) {
	near(t, "delta", observe(locked(t), 1, 17*ms), 10*ms, 5*us)
}

func TestHostTeachesWhatALongIntervalMeans(t *testing.T) {
	r := locked(t)
	near(t, "the first long one", observe(r, 1, 19500*us), 20*ms, 5*us)
	near(t, "the short one that makes up for it", observe(r, 1, 500*us), 0, 5*us)
	observe(r, 10, 10*ms)
	near(t, "the next long one", observe(r, 1, 19500*us), 10*ms, 5*us)
	near(t, "and its short one", observe(r, 1, 500*us), 10*ms, 5*us)
	observe(r, mostHabit, 20*ms, 10*ms, 10*ms)
	near(t, "after some that were not made up for", observe(r, 1, 20*ms), 20*ms, 5*us)
}

func TestLastingChangeOfLatencyLeavesThePeriodAlone(t *testing.T) {
	r := locked(t)
	observe(r, 1, 14*ms)
	observe(r, 10, 10300*us, 9500*us, 10200*us)
	near(t, "period", time.Duration(r.Refresh().Period), 10*ms, us)
	near(t, "offset", r.Refresh().Offset, 0, 500*us)
	observe(r, 1000, 10300*us, 9500*us, 10200*us)
	near(t, "lag, once it is paid back", r.Refresh().Lag, 0, 2500*us)
}

func TestNewRateIsTakenUp(t *testing.T) {
	for period, frames := range map[time.Duration]int{7 * ms: 6, 13 * ms: 6, 20 * ms: 17, 15 * ms: 12, 10400 * us: 25} {
		r := locked(t)
		observe(r, frames, period)
		near(t, "period", time.Duration(r.Refresh().Period), period, 100*us)
	}
}

func TestHintKeepsTheRateOfAGameThatTakesEverySecondRefresh(t *testing.T) {
	r := locked(t)
	r.Hint(float64(10 * ms))
	observe(r, 100, 20*ms)
	near(t, "period", time.Duration(r.Refresh().Period), 10*ms, 10*us)
}

func TestRoughSpellGivesBackThePeriodThatWasLockedTo(t *testing.T) {
	r := locked(t)
	for range 2 {
		observe(r, 1, 14*ms, 14*ms, 14*ms, 14*ms, 14*ms, 10200*us, 10200*us, 10200*us, 10200*us, 10200*us)
		near(t, "period", time.Duration(r.Refresh().Period), 10*ms, 40*us)
	}
}

func TestFreeRunningFramesAreLeftAlone(t *testing.T) {
	r := new(Rhythm)
	for i := range 600 {
		interval := 12*ms + time.Duration(float64(3*ms)*math.Sin(float64(i)/9))
		if delta := observe(r, 1, interval); i > 200 {
			near(t, "delta", delta, interval, 0)
		}
	}
}

func TestVerySlowFramesHaveNoRhythm(t *testing.T) {
	near(t, "delta", observe(new(Rhythm), 100, 210*ms, 190*ms), 190*ms, 0)
}

func TestCadenceKeepsGameTimeOffATicksEdge(t *testing.T) {
	const step = 10 * ms
	steady := stage.Run{Period: float64(step), Doubt: float64(us)}
	for name, c := range map[string]struct {
		frames                stage.Run
		delta, progress, want time.Duration
	}{
		"in mid-tick":            {steady, 10500 * us, 5 * ms, 0},
		"a second tick":          {steady, 10500 * us, 9900 * us, -400 * us},
		"no tick":                {steady, 9500 * us, 100 * us, 400 * us},
		"a missed refresh":       {steady, 20 * ms, 5 * ms, 0},
		"too much to hold":       {steady, 19 * ms, 9900 * us, 0},
		"unrelated rates":        {stage.Run{Period: float64(12 * ms)}, 9500 * us, 100 * us, 0},
		"a drift that must tell": {stage.Run{Period: float64(10010 * us)}, 10010 * us, 9995 * us, 0},
		"a drift that will mend": {stage.Run{Period: float64(10010 * us)}, 9500 * us, 100 * us, 400 * us},
		"exactly on the edge":    {steady, step, 0, 0},
		"no rhythm yet":          {stage.Run{Doubt: float64(step)}, 9500 * us, 100 * us, 0},
	} {
		near(t, name, change(new(Cadence), frameOf(stage.Settings{Speed: 1}, c.frames, step, c.delta, c.progress)), c.want, c.want.Abs()/1000)
	}
	behind := frameOf(stage.Settings{Speed: 1}, steady, step, 10500*us, 9900*us)
	behind.Now = time.Duration(mostLag)
	near(t, "far behind already", change(new(Cadence), behind), 0, 0)
}

func frameOf(set stage.Settings, run stage.Run, step, kept, progress time.Duration) *stage.Frame {
	set.VSync = true
	f := &stage.Frame{Set: &set}
	f.Run, f.Step, f.Kept, f.Progress, f.Moving = run, exact.Of(step), exact.Of(kept), progress, !set.Paused
	return f
}

func change(c *Cadence, f *stage.Frame) time.Duration {
	before := f.Kept
	c.Adjust(f)
	return f.Kept.Sub(before).Whole
}

func TestCadenceFollowsItsSettingsAndRates(t *testing.T) {
	var c Cadence
	// Each frame is 0.5 ms short, from 0.1 ms into a tick.
	adjust := func(settings stage.Settings, step time.Duration, f stage.Run) time.Duration {
		return change(&c, frameOf(settings, f, step, time.Duration(f.Period)-500*us, 100*us))
	}
	at := func(period time.Duration) stage.Run { return stage.Run{Period: float64(period)} }
	near(t, "paused", adjust(stage.Settings{Speed: 1, Paused: true}, 10*ms, at(10*ms)), 0, 0)
	near(t, "with a variable step", adjust(stage.Settings{Speed: 1, Variable: true}, 10*ms, at(10*ms)), 0, 0)
	near(t, "at equal rates", adjust(stage.Settings{Speed: 1}, 10*ms, at(10*ms)), 400*us, us)
	near(t, "at half the frame rate", adjust(stage.Settings{Speed: 1}, 10*ms, at(20*ms)), 400*us, us)
	near(t, "at an unrelated tick rate", adjust(stage.Settings{Speed: 1}, 15*ms, at(20*ms)), 0, 0)
	if adjust(stage.Settings{Speed: 1, DisplayLock: 0.1}, 10*ms, at(10500*us)); c.Speed() != 1 {
		t.Error("it ran in step with a display that is not locked to")
	}
}

func TestLateFrameIsConcededWhenSmoothedTimeCannotWaitForIt(t *testing.T) {
	r := locked(t)
	observe(r, 1, 19500*us, 500*us, 10*ms)
	near(t, "delta", observe(r, 1, 40*ms), 40*ms, 10*us)
}

func TestFramesAfterALateOneAreNotCountedTwice(t *testing.T) {
	r := locked(t)
	observe(r, 1, 19500*us, 500*us, 10*ms, 28*ms)
	near(t, "delta", observe(r, 1, 3*ms), 10*ms, 10*us)
}

func TestMixedMissesAreNoNewRate(t *testing.T) {
	for _, intervals := range [][]time.Duration{{20 * ms, 30 * ms}, {12 * ms, 8 * ms}} {
		r := locked(t)
		for range 40 {
			if observe(r, 1, intervals...); r.Refresh().Grip != stage.Locked {
				t.Fatalf("%v cost the lock", intervals)
			}
		}
	}
}

func TestCapThatSkipsRefreshesKeepsTheDisplaysPeriod(t *testing.T) {
	for hint, want := range map[time.Duration]time.Duration{10 * ms: 10 * ms, 0: 20 * ms, 7500 * us: 20 * ms} {
		var r Rhythm
		r.Hint(float64(hint))
		for range 100 {
			r.Observe(20*ms, true)
		}
		near(t, "period from the start", time.Duration(r.Refresh().Period), want, 10*us)
	}
	r := locked(t)
	for range 100 {
		r.Observe(20*ms, true)
	}
	near(t, "period once known", time.Duration(r.Refresh().Period), 10*ms, 10*us)
}

func TestGripIsLostWithTheRhythmAndRegainedOnlyWithEvidence(t *testing.T) {
	r := locked(t)
	for i := range 600 {
		observe(r, 1, 12*ms+time.Duration(float64(3*ms)*math.Sin(float64(i)/9)))
	}
	if r.Refresh().Grip != stage.Loose {
		t.Fatalf("free frames have %+v", r.Refresh())
	}
	for r.Refresh().Grip == stage.Loose {
		observe(r, 1, 10*ms)
	}
	if observe(r, 5, 10*ms); r.Refresh().Grip != stage.Following {
		t.Errorf("soon after, it has %+v", r.Refresh())
	}
}

func TestLongGapTeachesThePeriodNoMoreThanOneFrame(t *testing.T) {
	r := new(Rhythm)
	observe(r, 4, 10300*us, 9500*us, 10200*us)
	before := r.Refresh().Period
	observe(r, 1, time.Duration(8*before)+1500*us)
	near(t, "change of period", time.Duration(r.Refresh().Period-before), 0, 20*us)
}
