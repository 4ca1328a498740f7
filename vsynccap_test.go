package gameloop_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func TestFallbackCapHoldsAndLifts(t *testing.T) {
	for _, hz := range []float64{60, 120, 144, 240} {
		for phase := range time.Duration(17) {
			r := newRig(t, Config{VSync: true})
			must(t, r.SetFrameRate(r.FrameRate())) // As a settings menu does.
			r.run(10*time.Second, 100*us)
			near(t, "frames with vsync ignored", r.frames, 630, 2)
			equal(t, "Locked", r.Stats().Locked, false)

			r.clock.Advance(phase * ms)
			r.show(r.screen(looptest.DisplayConfig{Rate: Hz(hz)}), 400)
			near(t, "FPS with vsync back", r.Stats().FPS, hz, 0.01)
			equal(t, "Locked", r.Stats().Locked, true)
		}
	}
}

func TestFallbackCapForAHostThatCallsBack(t *testing.T) {
	r := started(t, Config{VSync: true, RefreshHint: Hz(75)})
	for r.clock.Now() < 10*time.Second {
		r.offer(r.clock.Now() + 100*us)
	}
	near(t, "frames", r.frames, 780, 2)
	for range 100 {
		r.at(r.Due())
	}
	near(t, "wait for a host that sleeps until Due", r.Due()-r.clock.Now(), time.Second/75, 1)
	for range 300 {
		r.offer(r.clock.Now() + time.Second/144)
	}
	near(t, "FPS with vsync back", r.Stats().FPS, 144, 0.01)
}

func TestUnlimitedMeansNoFallbackCap(t *testing.T) {
	r := newRig(t, Config{VSync: true, FrameRate: Unlimited})
	r.run(time.Second, 100*us)
	equal(t, "frames", r.frames, 10_001)
}

var capsOnDisplays = []struct{ cap, hz, every float64 }{
	{30, 60, 2}, {30, 59.94, 2}, {30, 60.05, 2}, {20, 59.94, 3}, {60, 119.88, 2}, {30, 120, 4}, {30, 240, 8}, {72, 143.98, 2},
	{60, 60, 1}, {60, 59.94, 1}, {60, 60.05, 1}, {62, 60, 1}, {144, 60, 1},
}

func TestCapKeepsToWholeRefreshes(t *testing.T) {
	hosts := map[string]func(r *rig, work time.Duration) bool{
		"blocking": func(r *rig, work time.Duration) bool { r.next(); r.clock.Advance(work); return true },
		"callback": func(r *rig, _ time.Duration) bool { return r.offer(r.clock.Now()) >= 0 },
	}
	for name, frame := range hosts {
		for _, c := range capsOnDisplays {
			eachSeed(t, fmt.Sprint(name, c), func(t *testing.T, seed uint64) {
				period := Hz(c.hz).Period()
				r := newRig(t, Config{VSync: true, FrameRate: Hz(c.cap)})
				screen := r.screen(looptest.DisplayConfig{Rate: Hz(c.hz), Jitter: period / 8, Seed: seed})
				r.clock.Advance(period * time.Duration(seed) / 20)
				var last time.Duration
				for r.frames < 3000 {
					drawn := frame(r, period*time.Duration(r.frames%3)/10)
					if shown := screen.Present(r.frame.Time); drawn {
						if r.frames > settled {
							equal(t, "refreshes between frames", math.Round(float64(shown-last)/float64(period)), c.every)
							near(t, "Delta", r.frame.Delta, shown-last, ms/2)
						}
						last = shown
					}
				}
			})
		}
	}
}

func TestCapAveragesOutWhereItCannotFollowTheDisplay(t *testing.T) {
	for _, c := range []struct {
		cap     float64
		work    time.Duration
		display looptest.DisplayConfig
	}{
		{60, ms, looptest.DisplayConfig{Rate: Hz(144), Jitter: ms}},
		{45, ms, looptest.DisplayConfig{Jitter: ms}},
		{30, 5 * ms, looptest.DisplayConfig{IgnoreVSync: true}},
		{60, 10 * ms, looptest.DisplayConfig{Rate: Hz(144), VariableRefresh: true}},
		{60, 15 * ms, looptest.DisplayConfig{IgnoreVSync: true}},
	} {
		r := newRig(t, Config{VSync: true, FrameRate: Hz(c.cap)})
		screen := r.screen(c.display)
		for frame := range r.clock.Run(r.Loop, time.Minute) {
			r.take(frame)
			r.clock.Advance(c.work)
			screen.Present(frame.Time)
		}
		near(t, fmt.Sprintf("FPS for %+v", c), float64(r.frames)/60, c.cap, c.cap/200)
	}
}

func TestPausedLoopKeepsTheDisplaysRate(t *testing.T) {
	for _, display := range []looptest.DisplayConfig{{}, {Rate: Hz(240)}, {Rate: Hz(75)}, {IgnoreVSync: true}} {
		for _, frameRate := range []Rate{{}, Unlimited} {
			r := started(t, Config{VSync: true, FrameRate: frameRate})
			r.Pause()
			r.show(r.screen(display), 300)
			near(t, "FPS", r.Stats().FPS, cmp.Or(display.Rate.Hz(), 60), 1)
		}
	}
}

func TestEqualRatesRunOneTickInEachFrameOnAFasterDisplay(t *testing.T) {
	for _, hz := range []float64{75, 90, 100, 120, 144, 165} {
		eachSeed(t, fmt.Sprint(hz), func(t *testing.T, seed uint64) {
			r := started(t, Config{VSync: true, FrameRate: Hz(60)})
			screen := r.screen(looptest.DisplayConfig{Rate: Hz(hz), Jitter: time.Duration(seed%2) * ms, Seed: seed})
			for r.frames < 2000 {
				screen.Present(0)
				if ticks := r.offer(r.clock.Now()); ticks >= 0 && r.frames > 10 {
					equal(t, fmt.Sprint("ticks in frame ", r.frames), ticks, 1)
				}
			}
		})
	}
}

func TestCapJustUnderAVariableRefreshRateHolds(t *testing.T) {
	for hz, limit := range map[float64]float64{144: 143, 165: 163, 240: 239, 120: 117, 60: 59} {
		eachSeed(t, fmt.Sprint(hz), func(t *testing.T, seed uint64) {
			r, random := newRig(t, Config{VSync: true, FrameRate: Hz(limit)}), rand.New(rand.NewPCG(seed, 0))
			screen := r.screen(looptest.DisplayConfig{Rate: Hz(hz), VariableRefresh: true, Jitter: 200 * us, Seed: seed})
			for frame := range r.clock.Run(r.Loop, 20*time.Second) {
				r.take(frame)
				r.clock.Advance(ms + time.Duration(random.Int64N(int64(seed%3)*int64(ms)+1)))
				screen.Present(frame.Time)
			}
			near(t, "FPS", float64(r.frames)/20, limit, limit/500)
		})
	}
}

func TestCapThatDoesNotFitTheDisplayStillGivesWholeRefreshes(t *testing.T) {
	for _, c := range []struct{ cap, hz, hint float64 }{{59, 60, 0}, {57, 60, 0}, {50, 60, 0}, {141, 144, 0}, {45, 60, 60}} {
		eachSeed(t, fmt.Sprint(c), func(t *testing.T, seed uint64) {
			config := Config{VSync: true, FrameRate: Hz(c.cap)}
			if c.hint > 0 {
				config.RefreshHint = Hz(c.hint)
			}
			r := newRig(t, config)
			screen := r.screen(looptest.DisplayConfig{Rate: Hz(c.hz), Jitter: time.Duration(seed%2) * ms, Seed: seed})
			for frame := range r.clock.Run(r.Loop, time.Minute) {
				r.take(frame)
				r.clock.Advance(time.Duration(seed%4) * ms)
				screen.Present(frame.Time)
			}
			near(t, "FPS", float64(r.frames)/60, c.cap, c.cap/500)
			near(t, "animation error", screen.AnimationError(95), 0, 20*us)
		})
	}
}

func TestCapDoesNotHideTheDisplay(t *testing.T) {
	for hint, want := range map[Rate]float64{Hz(60): 59.94, {}: 29.97} {
		eachSeed(t, hint.String(), func(t *testing.T, seed uint64) {
			r := newRig(t, Config{VSync: true, FrameRate: Hz(30), RefreshHint: hint})
			r.show(r.screen(looptest.DisplayConfig{Rate: Hz(59.94), Jitter: ms, Seed: seed}), 1000)
			equal(t, "Locked", r.Stats().Locked, true)
			near(t, "RefreshRate", r.Stats().RefreshRate, want, 0.005)
			near(t, "Delta", r.frame.Delta, Hz(29.97).Period(), 10*us)
		})
	}
}

func TestDueIsWhenNextBeginsTheFrame(t *testing.T) {
	for _, limit := range []Rate{{}, Hz(30), Hz(45), Hz(60), Hz(144)} {
		for _, display := range []looptest.DisplayConfig{{Jitter: ms}, {IgnoreVSync: true}} {
			r := started(t, Config{VSync: true, FrameRate: limit})
			screen := r.screen(display)
			for i := range 400 {
				if i == 300 {
					r.Pause()
				}
				screen.Present(0)
				due := max(r.Due(), r.Now())
				r.next()
				equal(t, fmt.Sprint("start of frame ", i, " at cap ", limit), r.Now(), due)
			}
		}
	}
}

func TestCoveredWindowGetsTheFallbackCap(t *testing.T) {
	for _, hz := range []float64{60, 75, 144} {
		for _, hint := range []Rate{{}, Hz(hz)} {
			r := newRig(t, Config{VSync: true, RefreshHint: hint})
			r.show(r.screen(looptest.DisplayConfig{Rate: Hz(hz)}), 300)
			r.run(10*time.Second, 1540*us)
			near(t, "FPS", r.Stats().FPS, hz, hz/50)
			equal(t, "Locked", r.Stats().Locked, false)
		}
	}
}

func TestFastDisplaysGetTheirRate(t *testing.T) {
	for hz, hint := range map[float64]Rate{360: {}, 480: Hz(60), 500: {}, 750: Hz(750)} {
		r := newRig(t, Config{VSync: true, RefreshHint: hint})
		r.show(r.screen(looptest.DisplayConfig{Rate: Hz(hz), Jitter: 200 * us}), 2000)
		near(t, "FPS", r.Stats().FPS, hz, 1)
	}
}

func TestNeverSlowOnADisplaySlowerThanTheCap(t *testing.T) {
	for _, c := range []struct{ tps, cap, hz float64 }{{120, 144, 60}, {60, 60, 50}, {60, 60, 30}, {240, 240, 60}} {
		r := newRig(t, Config{VSync: true, TickRate: Hz(c.tps), FrameRate: Hz(c.cap)})
		screen := r.screen(looptest.DisplayConfig{Rate: Hz(c.hz)})
		for range 600 {
			r.show(screen, 1)
			equal(t, fmt.Sprint("Slow at ", c), r.frame.Slow, false)
		}
	}
}

func TestMissingMostRefreshesIsSlow(t *testing.T) {
	for _, limit := range []Rate{{}, Hz(60)} {
		r := newRig(t, Config{VSync: true, FrameRate: limit, RefreshHint: Hz(60)})
		screen := r.screen(looptest.DisplayConfig{})
		r.show(screen, 200)
		for range 100 {
			r.clock.Advance(20 * ms)
			r.show(screen, 1)
		}
		equal(t, "Slow", r.frame.Slow, true)
	}
}

func TestGameFarBelowItsCapIsSlowUnderVSync(t *testing.T) {
	r := newRig(t, Config{VSync: true, FrameRate: Hz(60)})
	r.run(10*time.Second, 50*ms)
	equal(t, "Slow", r.frame.Slow, true)
}

// Gio repaints on a timer when asked to, and now and then once more.
func TestHostThatSleepsUntilDueGetsEvenDeltasDespiteStrayPaints(t *testing.T) {
	for _, strayEvery := range []int{2, 3, 5, 10, 30, 1000} {
		eachSeed(t, fmt.Sprint(strayEvery), func(t *testing.T, seed uint64) {
			r, random := started(t, Config{VSync: true, FrameRate: Hz(30)}), rand.New(rand.NewPCG(seed, 0))
			var errors []time.Duration
			for range 1000 {
				if random.IntN(strayEvery) == 0 {
					r.offer(r.Now() + 2*ms + time.Duration(random.Int64N(int64(14*ms))))
				}
				r.at(max(r.Due(), r.Now()) + time.Duration(random.Int64N(int64(1200*us))))
				errors = append(errors, (r.frame.Delta - time.Second/30).Abs())
			}
			slices.Sort(errors)
			near(t, "p95 of the error in Delta", errors[950], 0, 100*us)
		})
	}
}
