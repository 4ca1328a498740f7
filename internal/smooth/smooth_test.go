package smooth

import (
	"math"
	"testing"
	"time"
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

func refreshOf(r *Rhythm) (refresh Refresh) {
	r.Read(&refresh)
	return refresh
}

// observe gives r the intervals so many times over, and returns the last smoothed delta.
func observe(r *Rhythm, times int, intervals ...time.Duration) (delta time.Duration) {
	for range times {
		for _, interval := range intervals {
			before := refreshOf(r).Lag
			r.Observe(interval, false)
			delta = interval + before - refreshOf(r).Lag
		}
	}
	return delta
}

// locked returns a rhythm that has followed 100 Hz, with some jitter.
func locked(t *testing.T) *Rhythm {
	t.Helper()
	r := new(Rhythm)
	if observe(r, 200, 10300*us, 9500*us, 10200*us); refreshOf(r).Lock != Locked {
		t.Fatalf("it did not lock: %+v", refreshOf(r))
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
	near(t, "period", time.Duration(refreshOf(r).Period), 10*ms, us)
	near(t, "offset", refreshOf(r).Offset, 0, 500*us)
	observe(r, 1000, 10300*us, 9500*us, 10200*us)
	near(t, "lag, once it is paid back", refreshOf(r).Lag, 0, 2500*us)
}

func TestNewRateIsTakenUp(t *testing.T) {
	for period, frames := range map[time.Duration]int{7 * ms: 6, 13 * ms: 6, 20 * ms: 17, 15 * ms: 12, 10400 * us: 25} {
		r := locked(t)
		observe(r, frames, period)
		near(t, "period", time.Duration(refreshOf(r).Period), period, 100*us)
	}
}

func TestHintKeepsTheRateOfAGameThatTakesEverySecondRefresh(t *testing.T) {
	r := locked(t)
	r.Hint(float64(10 * ms))
	observe(r, 100, 20*ms)
	near(t, "period", time.Duration(refreshOf(r).Period), 10*ms, 10*us)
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
	steady := Run{Period: float64(step), Doubt: float64(us)}
	for name, c := range map[string]struct {
		frames                Run
		delta, progress, want time.Duration
	}{
		"in mid-tick":            {steady, 10500 * us, 5 * ms, 0},
		"a second tick":          {steady, 10500 * us, 9900 * us, -400 * us},
		"no tick":                {steady, 9500 * us, 100 * us, 400 * us},
		"a missed refresh":       {steady, 20 * ms, 5 * ms, 0},
		"too much to hold":       {steady, 19 * ms, 9900 * us, 0},
		"unrelated rates":        {Run{Period: float64(12 * ms)}, 9500 * us, 100 * us, 0},
		"a drift that must tell": {Run{Period: float64(10010 * us)}, 10010 * us, 9995 * us, 0},
		"a drift that will mend": {Run{Period: float64(10010 * us)}, 9500 * us, 100 * us, 400 * us},
		"exactly on the edge":    {steady, step, 0, 0},
		"no rhythm yet":          {Run{Doubt: float64(step)}, 9500 * us, 100 * us, 0},
	} {
		got := new(Cadence).Adjust(float64(c.delta), &c.frames, Ticks{Step: float64(step), Progress: float64(c.progress), Speed: 1})
		near(t, name, time.Duration(got), c.want, c.want.Abs()/1000)
	}
	steady.Lag = time.Duration(mostLag)
	got := new(Cadence).Adjust(float64(10500*us), &steady, Ticks{Step: float64(step), Progress: float64(9900 * us), Speed: 1})
	near(t, "far behind already", time.Duration(got), 0, 0)
}

func TestCadenceFollowsItsSettingsAndRates(t *testing.T) {
	var c Cadence
	// Each frame is 0.5 ms short, from 0.1 ms into a tick.
	adjust := func(step, period time.Duration) time.Duration {
		ticks := Ticks{Step: float64(step), Progress: float64(100 * us), Speed: 1}
		return time.Duration(c.Adjust(float64(period-500*us), &Run{Period: float64(period)}, ticks))
	}
	near(t, "with a variable step", adjust(0, 10*ms), 0, 0)
	near(t, "at equal rates", adjust(10*ms, 10*ms), 400*us, us)
	near(t, "at half the frame rate", adjust(10*ms, 20*ms), 400*us, us)
	near(t, "at an unrelated tick rate", adjust(15*ms, 20*ms), 0, 0)
	c.DisplayLock = 0.1
	if adjust(10*ms, 10500*us); c.Speed() != 1 {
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
			if observe(r, 1, intervals...); refreshOf(r).Lock != Locked {
				t.Fatalf("%v cost the lock", intervals)
			}
		}
	}
}

func TestCapThatSkipsRefreshesKeepsTheDisplaysPeriod(t *testing.T) {
	for hint, want := range map[time.Duration]time.Duration{10 * ms: 10 * ms, 0: 20 * ms, 7500 * us: 20 * ms} {
		r := new(Rhythm)
		r.Hint(float64(hint))
		for range 100 {
			r.Observe(20*ms, true)
		}
		near(t, "period from the start", time.Duration(refreshOf(r).Period), want, 10*us)
	}
	r := locked(t)
	for range 100 {
		r.Observe(20*ms, true)
	}
	near(t, "period once known", time.Duration(refreshOf(r).Period), 10*ms, 10*us)
}

func TestLockIsLostWithTheRhythmAndRegainedOnlyWithEvidence(t *testing.T) {
	r := locked(t)
	for i := range 600 {
		observe(r, 1, 12*ms+time.Duration(float64(3*ms)*math.Sin(float64(i)/9)))
	}
	if refreshOf(r).Lock != Unlocked {
		t.Fatalf("free frames have %+v", refreshOf(r))
	}
	for refreshOf(r).Lock == Unlocked {
		observe(r, 1, 10*ms)
	}
	if observe(r, 5, 10*ms); refreshOf(r).Lock != Tracking {
		t.Errorf("soon after, it has %+v", refreshOf(r))
	}
}

func TestLongGapTeachesThePeriodNoMoreThanOneFrame(t *testing.T) {
	r := new(Rhythm)
	observe(r, 4, 10300*us, 9500*us, 10200*us)
	before := refreshOf(r).Period
	observe(r, 1, time.Duration(8*before)+1500*us)
	near(t, "change of period", time.Duration(refreshOf(r).Period-before), 0, 20*us)
}
