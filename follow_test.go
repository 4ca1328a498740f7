package gameloop_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func TestFollowSlewsWithinItsLimit(t *testing.T) {
	for _, config := range []Config{{}, {FrameRate: Hz(144)}, {FrameRate: Hz(2)}, {TickRate: Hz(2)}, {Variable: true}} {
		for _, ahead := range []time.Duration{150 * ms, -150 * ms} {
			for _, slew := range []float64{0.05, 0.9} {
				r := newRig(t, config)
				r.run(time.Second, 0)
				must(t, r.Follow(Target{GameTime: time.Second + ahead, ClockTime: time.Second, MaxSlew: slew}))
				for frame := range r.clock.Run(r.Loop, 10*time.Second) {
					r.take(frame)
					near(t, "the speed", float64(frame.Delta)/float64(frame.RealDelta), 1, slew+0.00001)
					near(t, "the way gone, which never overshoots", float64(frame.Time-r.Now())/float64(ahead), 0.5, 0.5001)
				}
				r.next()
				near(t, "Time", r.frame.Time, r.Now()+ahead, ms/10)
			}
		}
	}
}

func TestFollowJumpsAndSaysSo(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Hz(50)})
	for _, to := range []time.Duration{time.Hour + 3*ms, 3 * ms} {
		must(t, r.Follow(Target{GameTime: to, ClockTime: r.Due()}))
		equal(t, "ticks", r.next(), 0)
		equal(t, "the frame", r.frame, Frame{Index: r.frame.Index, SmoothDelta: 20 * ms, RealDelta: 20 * ms, Time: to, Alpha: 0.3, NextTick: int64(to / (10 * ms)), Jumped: true})
		equal(t, "NextTick", r.NextTick(), int64(to/(10*ms)))
		equal(t, "ticks", r.next(), 2)
		equal(t, "the tick", unplaced(r.tick), Hz(100).Tick(int64(to/(10*ms))+1))
		equal(t, "Jumped", r.frame.Jumped, false)
	}
	must(t, r.Follow(Target{ClockTime: r.Now() + time.Hour, JumpBeyond: ms}))
	r.next()
	for range 100 {
		r.next()
		equal(t, "the frame before the target begins", r.frame, Frame{Index: r.frame.Index, SmoothDelta: 20 * ms, RealDelta: 20 * ms})
	}
}

func TestFollowNeverJumpsPastAHoldNorRushesAfterOne(t *testing.T) {
	r := started(t, Config{})
	r.HoldBefore(10)
	must(t, r.Follow(Target{GameTime: time.Hour}))
	for frame := range r.clock.Run(r.Loop, 2*time.Second) {
		if r.take(frame); frame.Index%5 == 4 {
			r.HoldBefore(r.NextTick() + 2)
		}
		equal(t, "NextTick", r.NextTick(), int64(r.ticks))
		near(t, "the frame's length", frame.RealDelta, 16*ms, 3*ms)
	}
}

func TestFollowRestsWhilePausedHeldOrEnded(t *testing.T) {
	for _, stop := range []func(*Loop){(*Loop).Pause, (*Loop).Unfollow, func(l *Loop) { l.HoldBefore(0) }} {
		r := started(t, Config{})
		must(t, r.Follow(Target{GameTime: 100 * ms}))
		stop(r.Loop)
		for frame := range r.clock.Run(r.Loop, time.Second) {
			r.take(frame)
			equal(t, "Jumped", frame.Jumped, false)
		}
		near(t, "frames", r.frames, 61, 1)
	}
}

func TestFollowCountsSpeedAndOwedTicks(t *testing.T) {
	r := started(t, Config{})
	must(t, r.SetSpeed(2))
	must(t, r.SetCatchUp(4, time.Minute))
	must(t, r.Follow(Target{}))
	r.at(time.Second)
	r.run(5*time.Second, 0)
	near(t, "ticks, none skipped by a jump", r.ticks, 720, 1)
	near(t, "Time", r.frame.Time, 12*time.Second, 40*ms)
}

// The other clock starts on a tick's edge, and is read with 2 ms of noise.
func TestFollowingKeepsFramesEven(t *testing.T) {
	for _, c := range []struct {
		config  Config
		hz, ppm float64
		most    int
	}{
		{Config{}, 60, 0, 0}, {Config{}, 60, 20_000, 0}, {Config{}, 60, -20_000, 0},
		{Config{VSync: true}, 60, 0, 0}, {Config{VSync: true}, 60, 200, 1}, {Config{VSync: true}, 60, -200, 1},
		{Config{VSync: true}, 120, 0, 0}, {Config{VSync: true}, 120, -200, 4},
		{Config{FrameRate: Hz(30)}, 30, 0, 0}, {Config{FrameRate: Hz(30)}, 30, -200, 1},
	} {
		r, random := newRig(t, c.config), rand.New(rand.NewPCG(1, 2))
		screen, err := looptest.NewDisplay(r.clock, looptest.DisplayConfig{Rate: Hz(c.hz), Jitter: ms / 2, IgnoreVSync: !c.config.VSync})
		must(t, err)
		uneven, before := 0, 0
		for frame := range r.clock.Run(r.Loop, 55*time.Second) {
			noise := (random.Float64()*4 - 2) * float64(ms)
			must(t, r.Follow(Target{GameTime: time.Duration(max(float64(r.Now())*(1+c.ppm/1e6)+noise, 0)), ClockTime: r.Now()}))
			ticks := r.take(frame)
			if frame.Index > 10 && (c.hz <= 60 && ticks != int(60/c.hz) || c.hz == 120 && ticks+before != 1) {
				uneven++
			}
			before = ticks
			screen.Present(frame.Time)
		}
		if off := math.Abs(r.Position(r.Now()) - 60*r.Now().Seconds()*(1+c.ppm/1e6)); uneven > c.most || off > 0.25 {
			t.Errorf("VSync %v, %v Hz, %v ppm: %d uneven frames, and %.2f ticks off", c.config.VSync, c.hz, c.ppm, uneven, off)
		}
	}
}

func TestASteeredFrameAllocatesNothing(t *testing.T) {
	r := started(t, Config{})
	must(t, r.SetCatchUp(3, time.Second))
	equal(t, "allocations", testing.AllocsPerRun(100, func() {
		_ = r.Follow(Target{GameTime: r.Now() + ms, ClockTime: r.Now()})
		r.HoldBefore(r.NextTick() + int64(r.frames%2))
		r.Position(r.Now())
		r.next()
	}), 0)
}
