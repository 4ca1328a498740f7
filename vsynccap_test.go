package gameloop_test

import (
	"fmt"
	"math"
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

func TestPausedLoopIdlesUnderVSync(t *testing.T) {
	for _, display := range []looptest.DisplayConfig{{}, {Rate: Hz(240)}, {Rate: Hz(75)}, {IgnoreVSync: true}} {
		r := started(t, Config{VSync: true})
		r.Pause()
		r.show(r.screen(display), 300)
		near(t, "FPS", r.Stats().FPS, 60, 1)
	}
}
