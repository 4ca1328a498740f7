package gameloop_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "github.com/gameloop-go/gameloop"
)

func TestStatsDescribeTheWindow(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		window := rapid.IntRange(1, 400).Draw(rt, "window")
		r := started(t, Config{FrameRate: Unlimited, StatsWindow: window})
		var lengths []time.Duration
		for _, n := range rapid.SliceOfN(rapid.IntRange(1, 200), 1, 600).Draw(rt, "lengths") {
			lengths = append(lengths, time.Duration(n)*ms)
			r.after(time.Duration(n) * ms)
		}
		lengths = slices.Sorted(slices.Values(lengths[max(len(lengths)-window, 0):]))
		n := len(lengths)
		fps := func(lengths []time.Duration) float64 {
			var sum time.Duration
			for _, d := range lengths {
				sum += d
			}
			return float64(len(lengths)) / sum.Seconds()
		}
		s := r.Stats()
		near(t, "FPS", s.FPS, fps(lengths), 1e-6)
		near(t, "MinFPS", s.MinFPS, fps(lengths[n-1:]), 1e-6)
		near(t, "MaxFPS", s.MaxFPS, fps(lengths[:1]), 1e-6)
		near(t, "LowFPS", s.LowFPS, fps(lengths[n-(n+99)/100:]), 1e-6)
		equal(t, "P50", s.P50, lengths[(n+1)/2-1])
		equal(t, "P90", s.P90, lengths[(9*n+9)/10-1])
		equal(t, "P99", s.P99, lengths[(99*n+99)/100-1])
	})
}

func TestStatsAndObserversSplitTheFrame(t *testing.T) {
	late := &lateClock{wake: func(t time.Duration) time.Duration { return t + 300*us }}
	r := newRig(t, Config{TickRate: Hz(100), FrameRate: Hz(50), Clock: late})
	var last Timing
	stop := r.Observe(func(timing Timing) { last = timing; r.Stats() })
	for range r.clock.Run(r.Loop, 10*time.Second) {
		for range r.Ticks() {
			r.clock.Advance(ms)
		}
		r.clock.Advance(5 * ms)
	}
	equal(t, "timing", last, Timing{
		Index: 499, FirstTick: 996, Planned: 20 * ms, RealDelta: 20 * ms, Delta: 20 * ms, Ticks: 2,
		TickTime: 2 * ms, DrawTime: 5 * ms, WaitTime: 13 * ms, Late: 300 * us,
	})
	s := r.Stats()
	near(t, "TPS", s.TPS, 100, 1e-9)
	equal(t, "split", [...]time.Duration{s.TickTime, s.DrawTime, s.WaitTime}, [...]time.Duration{2 * ms, 5 * ms, 13 * ms})
	equal(t, "totals", [...]int64{s.Frames, s.Ticks}, [...]int64{501, 1000})

	stop()
	r.next()
	equal(t, "last frame observed", last.Index, 499)
}

func TestTPSIsSteadyWhenFramesAreTiny(t *testing.T) {
	r := started(t, Config{FrameRate: Unlimited})
	r.run(time.Second, 100*us)
	for range 5000 {
		r.after(100 * us)
		near(t, "TPS", r.Stats().TPS, 60, 4)
	}
}

func TestTPSCountsOnlyTicksThatRun(t *testing.T) {
	r := started(t, Config{})
	r.at(200 * ms)
	near(t, "TPS after one long frame", r.Stats().TPS, 60, 1e-9)
	for range r.clock.Run(r.Loop, 5*time.Second) {
	}
	equal(t, "TPS while ticks are ignored", r.Stats().TPS, 0)
}

func TestLateIsMeasuredForAHostThatCallsBack(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(50)})
	var late []time.Duration
	r.Observe(func(timing Timing) { late = append(late, timing.Late) })
	for _, now := range []time.Duration{23 * ms, 39 * ms, 60*ms + 500*us} {
		r.at(now)
	}
	equal(t, "Late", [3]time.Duration(late), [3]time.Duration{3 * ms, 0, 500 * us})
}
