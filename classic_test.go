package gameloop_test

// The behaviours of the classic loops, as listed in docs/coming-from.md.

import (
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

func TestMinimumTimeLoopHoldsSixtyDespiteItsWork(t *testing.T) {
	r := newRig(t, Config{})
	var lengths []time.Duration
	r.Observe(func(timing Timing) { lengths = append(lengths, timing.RealDelta) })
	r.run(10*time.Second, 4*ms)
	s := r.Stats()
	for _, fps := range []float64{s.MinFPS, s.FPS, s.MaxFPS} {
		near(t, "FPS", fps, 60, 1e-4)
	}
	equal(t, "frame lengths logged", len(lengths), 600)
}

func TestSimpleLoopNeverWaits(t *testing.T) {
	r := newRig(t, Config{FrameRate: Unlimited, Variable: true})
	r.run(time.Second, 4*ms)
	equal(t, "FPS", r.Stats().FPS, 250)
	equal(t, "WaitTime", r.Stats().WaitTime, 0)
}

func TestTickCountLoopHandlesEventsWhilePaused(t *testing.T) {
	r := started(t, Config{TickRate: Every(10 * ms)})
	r.run(time.Second, ms)
	near(t, "FPS for the title", r.Stats().FPS, 100, 1e-6)
	r.Pause()
	frames := r.frames
	r.run(time.Second, ms)
	equal(t, "ticks", r.ticks, 100)
	near(t, "frames while paused", r.frames-frames, 60, 2)
}

func TestPaintDrivenLoopMakesNoGarbage(t *testing.T) {
	r := started(t, Config{})
	paint := func() { r.at(r.Due()) }
	equal(t, "allocations", testing.AllocsPerRun(100, paint), 0)
	equal(t, "ticks", r.ticks, 101)
}

func TestOneUpdateServesFixedAndVariableSteps(t *testing.T) {
	const shipSpeed = 14.8
	r := started(t, Config{FrameRate: Unlimited, MaxLag: time.Minute})
	moved := func(d time.Duration) float64 {
		equal(t, "ticks", r.after(d), 1)
		return shipSpeed * r.tick.Delta.Seconds()
	}
	near(t, "a fixed tick", moved(time.Second/60), 0.246667, 1e-6)
	r.SetVariable(true)
	near(t, "a 1 ms frame", moved(ms), 0.0148, 1e-9)
	near(t, "a 14 s frame", moved(14*time.Second), 207.2, 1e-9)
	r.SetVariable(false)
	must(t, r.SetTickRate(Every(20*ms)))
	near(t, "a 20 ms tick", moved(20*ms), 0.296, 1e-9)
}

func TestTimerBasedMovementIsEquallyFastAtAnyRate(t *testing.T) {
	r := started(t, Config{Variable: true})
	for _, fps := range []float64{10, 100, 60, 30} {
		must(t, r.SetFrameRate(Hz(fps)))
		pixels := 0.0
		for frame := range r.clock.Run(r.Loop, 15*time.Second) {
			r.take(frame)
			pixels += 20 * r.tick.Delta.Seconds()
		}
		near(t, "pixels in 15 s", pixels, 300, 1e-6)
		near(t, "FPS", r.Stats().FPS, fps, 1e-3)
	}
}
