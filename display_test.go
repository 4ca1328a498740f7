package gameloop_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// settled is the number of frames that the loop may take to find a rhythm.
const settled = 60

func (r *rig) screen(config looptest.DisplayConfig) *looptest.Display {
	r.tb.Helper()
	screen, err := looptest.NewDisplay(r.clock, config)
	must(r.tb, err)
	return screen
}

// show plays frames on a screen that blocks, and returns each one's ticks.
func (r *rig) show(screen *looptest.Display, frames int) (ticks []int) {
	for range frames {
		ticks = append(ticks, r.next())
		screen.Present(r.frame.Time)
	}
	return ticks
}

func countOther(ticks []int, want int) (n int) {
	for _, got := range ticks {
		if got != want {
			n++
		}
	}
	return n
}

func eachSeed(t *testing.T, name string, test func(t *testing.T, seed uint64)) {
	t.Helper()
	seeds := uint64(20)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) { test(t, seed) })
	}
}

func TestAlternatingFramesRunOneTickEach(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), VSync: true})
	for i := range 2000 {
		if ticks := r.after(9900*us + time.Duration(i%2)*200*us); i >= settled {
			equal(t, "ticks", ticks, 1)
		}
	}
}

func TestTicksNeverComeInPairs(t *testing.T) {
	eachSeed(t, "120 on 240", func(t *testing.T, seed uint64) {
		r := newRig(t, Config{TickRate: Hz(120), VSync: true})
		ticks := r.show(r.screen(looptest.DisplayConfig{Rate: Hz(240), Jitter: ms, Seed: seed}), 5000)
		for i := settled; i < len(ticks); i++ {
			equal(t, "ticks in two frames", ticks[i-1]+ticks[i], 1)
		}
	})
}

func TestTicksAreEvenAtWholeFractionsOfTheTickRate(t *testing.T) {
	for fps, want := range map[float64]int{60: 1, 30: 2, 20: 3, 15: 4} {
		for _, jitter := range []time.Duration{0, 2 * ms, 4 * ms} {
			eachSeed(t, fmt.Sprint(fps, "/", jitter), func(t *testing.T, seed uint64) {
				r := newRig(t, Config{VSync: true})
				ticks := r.show(r.screen(looptest.DisplayConfig{Rate: Hz(fps), Jitter: jitter, Seed: seed}), 3600)
				equal(t, "uneven frames", countOther(ticks[settled:], want), 0)
			})
		}
	}
}

func TestNearlyEqualRatesSlipOnlyAsOftenAsTheyMust(t *testing.T) {
	eachSeed(t, "60 on 59.94", func(t *testing.T, seed uint64) {
		r := newRig(t, Config{VSync: true})
		ticks := r.show(r.screen(looptest.DisplayConfig{Rate: Hz(59.94), Jitter: 2 * ms, Seed: seed}), 3600)
		near(t, "uneven frames", countOther(ticks[settled:], 1), 3, 1)
	})
}

func TestMotionIsAHundredTimesSmootherOnAnyDisplay(t *testing.T) {
	for _, hz := range []float64{50, 59.94, 60, 75, 90, 120, 143.98, 165, 240} {
		for _, missed := range []float64{0, 0.01, 0.1} {
			eachSeed(t, fmt.Sprint(hz, "/", missed), func(t *testing.T, seed uint64) {
				display := looptest.DisplayConfig{Rate: Hz(hz), Jitter: min(2*ms, Hz(hz).Period()/3), Seed: seed}
				score := func(config Config) (time.Duration, Stats) {
					r := newRig(t, config)
					screen := r.screen(display)
					r.show(screen, 3600)
					return screen.AnimationError(75), r.Stats()
				}
				measured, _ := score(Config{FrameRate: Unlimited})
				display.Missed = missed
				smoothed, stats := score(Config{VSync: true})
				near(t, "animation error", smoothed, 0, measured/100)
				near(t, "RefreshRate", stats.RefreshRate, hz, 0.01)
				equal(t, "Locked", stats.Locked, true)
			})
		}
	}
}

func TestMoveToAnotherMonitor(t *testing.T) {
	for _, move := range [][2]float64{{60, 144}, {144, 60}, {60, 120}, {120, 60}, {60, 59.94}, {60, 75}, {240, 50}, {165, 144}} {
		eachSeed(t, fmt.Sprint(move), func(t *testing.T, seed uint64) {
			r := newRig(t, Config{VSync: true})
			r.show(r.screen(looptest.DisplayConfig{Rate: Hz(move[0]), Jitter: 1500 * us, Seed: seed}), 2000)
			second := r.screen(looptest.DisplayConfig{Rate: Hz(move[1]), Jitter: 1500 * us, Seed: seed})
			r.show(second, 3000)
			near(t, "RefreshRate", r.Stats().RefreshRate, move[1], 0.01)
			near(t, "animation error", second.AnimationError(90), 0, 12*us)
			near(t, "game time", r.frame.Time, r.clock.Now()-Hz(move[1]).Period(), 20*ms)
		})
	}
}

func TestCoarseClockDoesNotHideTheRhythm(t *testing.T) {
	for _, hz := range []float64{50, 59.94, 100.02, 125.1, 143.98, 165, 240} {
		r := started(t, Config{VSync: true})
		period := float64(time.Second) / hz
		for i := range 3000 {
			r.at(time.Duration(float64(i+1) * period).Truncate(ms))
			if i > 500 {
				near(t, fmt.Sprint("Delta at ", hz), r.frame.Delta, time.Duration(period), 120*us)
			}
		}
	}
}

func TestVariableRefreshIsLeftAlone(t *testing.T) {
	for _, spread := range []time.Duration{ms, 8 * ms} {
		eachSeed(t, spread.String(), func(t *testing.T, seed uint64) {
			r := started(t, Config{VSync: true})
			random, changed := rand.New(rand.NewPCG(seed, 1)), 0
			for range 3600 {
				r.after(9*ms + time.Duration(random.Int64N(int64(spread))))
				if (r.frame.Delta - r.frame.RealDelta).Abs() > 1 {
					changed++
				}
			}
			near(t, "frames whose delta was changed", changed, 0, 3600/8)
		})
	}
}

func TestVariableRefreshAroundACommonRateIsLeftAlone(t *testing.T) {
	for _, spread := range []float64{0.02, 0.05, 0.15} {
		eachSeed(t, fmt.Sprint(spread), func(t *testing.T, seed uint64) {
			r := started(t, Config{VSync: true})
			random, locked := rand.New(rand.NewPCG(seed, 2)), 0
			for range 3600 {
				if r.after(time.Duration(float64(time.Second/60) * (1 + spread*random.NormFloat64()))); r.Stats().Locked {
					locked++
				}
			}
			near(t, "frames locked", locked, 0, 3600/8)
		})
	}
}

func TestFrameTimesThatSwellAndEbbAreLeftAlone(t *testing.T) {
	for _, spread := range []float64{0.1, 0.15, 0.25} {
		eachSeed(t, fmt.Sprint(spread), func(t *testing.T, seed uint64) {
			r := started(t, Config{VSync: true})
			random, swell, locked := rand.New(rand.NewPCG(seed, 3)), 0.0, 0
			for range 1000 {
				swell = 0.9*swell + 0.44*random.NormFloat64()
				if r.after(time.Duration(float64(12*ms) * max(1+spread*swell, 0.3))); r.Stats().Locked {
					locked++
				}
			}
			near(t, "frames locked", locked, 0, 100)
		})
	}
}

func TestSmoothedTimeDoesNotDriftInADay(t *testing.T) {
	if testing.Short() {
		t.Skip("runs five million frames")
	}
	r := newRig(t, Config{VSync: true})
	screen := r.screen(looptest.DisplayConfig{Rate: Hz(59.94), Jitter: 4 * ms, Missed: 0.01})
	for frame := range r.clock.Run(r.Loop, 24*time.Hour) {
		if r.take(frame); (frame.Time + r.dropped - r.clock.Now()).Abs() > 20*ms {
			t.Fatalf("game time %v at %v", frame.Time, r.clock.Now())
		}
		screen.Present(frame.Time)
	}
}

func TestHintHelpsAndAWrongOneDoesNoHarm(t *testing.T) {
	play := func(hint Rate) (lockedAt int, score time.Duration) {
		r := newRig(t, Config{VSync: true, RefreshHint: hint})
		screen := r.screen(looptest.DisplayConfig{Rate: Hz(59.94), Jitter: 2 * ms})
		for ; !r.Stats().Locked && lockedAt < 1000; lockedAt++ {
			r.show(screen, 1)
		}
		r.show(screen, 3000)
		return lockedAt, screen.AnimationError(95)
	}
	plainFrames, plainScore := play(Rate{})
	hintedFrames, _ := play(Hz(60))
	near(t, "frames to lock with a hint", hintedFrames, plainFrames/2, 3)
	for _, wrong := range []float64{1, 30, 50, 61, 120, 144, 1e6} {
		frames, score := play(Hz(wrong))
		equal(t, fmt.Sprint("no harm from ", wrong), frames <= plainFrames && score <= plainScore+us, true)
	}
}

func TestDisplayLock(t *testing.T) {
	play := func(tps, hz, tolerance float64) *rig {
		r := newRig(t, Config{TickRate: Hz(tps), VSync: true, DisplayLock: tolerance})
		r.show(r.screen(looptest.DisplayConfig{Rate: Hz(hz)}), 6001)
		return r
	}
	for _, c := range []struct {
		tps, hz, tolerance float64
		ticks              int
		speed              float64
	}{
		{60.0988, 60, 0, 6009, 1}, {60.0988, 60, 0.01, 6000, 0.99836}, {60.0988, 60, 0.001, 6009, 1},
		{60.0988, 120, 0.01, 3000, 0.99836}, {120.2, 60, 0.01, 12000, 0.99834}, {60.0988, 144, 0.01, 2504, 1},
	} {
		r := play(c.tps, c.hz, c.tolerance)
		equal(t, fmt.Sprint("ticks for ", c), r.ticks, c.ticks)
		near(t, "DisplaySpeed", r.Stats().DisplaySpeed, c.speed, 1e-5)
	}
	eachSeed(t, "jitter", func(t *testing.T, seed uint64) {
		r := newRig(t, Config{TickRate: Ratio(4194304, 70224), VSync: true, DisplayLock: 0.01})
		ticks := r.show(r.screen(looptest.DisplayConfig{Jitter: 3 * ms, Seed: seed}), 6000)
		equal(t, "uneven frames", countOther(ticks[settled:], 1), 0)
	})
}

func TestTicksAreEvenFromTheStart(t *testing.T) {
	for fps, want := range map[time.Duration]int{60: 1, 30: 2, 20: 3, 15: 4} {
		for shift := range 7 {
			r := started(t, Config{VSync: true})
			for i := range 600 {
				swell := time.Duration(float64(2*ms) * math.Sin(2*math.Pi*float64(i+shift)/7))
				if ticks := r.after(time.Second/fps + swell); i >= 9 {
					equal(t, fmt.Sprint("ticks in frame ", i, " at ", int(fps), " FPS"), ticks, want)
				}
			}
		}
	}
}

func TestLateFrameThatIsMadeUpForRunsOneTick(t *testing.T) {
	for _, late := range []time.Duration{5 * ms, 10 * ms, 13 * ms, 14 * ms} {
		r := started(t, Config{VSync: true})
		for i := time.Duration(1); i < 3000; i++ {
			start := i * time.Second / 60
			if i%30 == 0 {
				start += late
			}
			equal(t, fmt.Sprint("ticks in frame ", int(i), " with ", late), r.at(start), 1)
		}
	}
}

func TestNoJoltOnReturnFromASlowSpell(t *testing.T) {
	r := started(t, Config{VSync: true})
	for _, spell := range []struct {
		period time.Duration
		frames int
	}{{time.Second / 144, 1000}, {100 * ms, 300}} {
		for range spell.frames {
			r.after(spell.period)
		}
	}
	for range 100 {
		r.after(time.Second / 144)
		near(t, "Delta", r.frame.Delta, time.Second/144, 100*us)
	}
}

func TestHostWithNoJitterLocks(t *testing.T) {
	r := started(t, Config{VSync: true, DisplayLock: 0.01})
	for i := 1; i < 3000; i++ {
		interval := time.Second / 60
		if i%25 == 0 {
			interval += time.Second / 3000
		}
		if ticks := r.after(interval); i > settled {
			equal(t, "Locked", r.Stats().Locked, true)
			equal(t, "ticks", ticks, 1)
		}
	}
}

func TestRoughHostsAreSmoothed(t *testing.T) {
	for _, hz := range []float64{60, 90, 144} {
		period := Hz(hz).Period()
		for _, lateBy := range []time.Duration{period * 3 / 4, period * 19 / 20} {
			eachSeed(t, fmt.Sprint(hz, "/", lateBy), func(t *testing.T, seed uint64) {
				r := newRig(t, Config{VSync: true, TickRate: Hz(hz)})
				screen := r.screen(looptest.DisplayConfig{Rate: Hz(hz), Jitter: ms, Late: 0.04, LateBy: lateBy, Buffers: 3, Seed: seed})
				ticks := r.show(screen, 3600)
				near(t, "animation error", screen.AnimationError(95), 0, 50*us)
				near(t, "uneven frames", countOther(ticks[1:], 1), 0, 60) // Measured deltas give about 280.
			})
		}
	}
}

func TestChangingRateIsFollowedWithinAFewFrames(t *testing.T) {
	for _, rates := range [][2]float64{{120, 90}, {60, 90}, {144, 120}, {120, 60}, {144, 60}} {
		eachSeed(t, fmt.Sprint(rates), func(t *testing.T, seed uint64) {
			r := newRig(t, Config{VSync: true})
			screen := r.screen(looptest.DisplayConfig{Jitter: ms, Seed: seed})
			for i := range 16 {
				must(t, screen.SetRate(Hz(rates[i%2])))
				r.show(screen, int(2*rates[i%2]))
			}
			near(t, "animation error", screen.AnimationError(95), 0, 400*us) // Measured deltas score 780.
		})
	}
}
