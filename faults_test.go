package gameloop_test

// Faults that users of other loops have met, each with its right answer.

import (
	"math"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

func TestOversleepIsRepaid(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(100), Clock: &lateClock{wake: func(t time.Duration) time.Duration { return t + ms }}})
	r.run(10*time.Second, 0)
	near(t, "frames", r.frames-1, 1000, 1)
}

func TestCoarseSystemTimerLosesNoTicks(t *testing.T) {
	const grain = 15625 * us
	coarse := &lateClock{wake: func(t time.Duration) time.Duration { return (t + grain - 1) / grain * grain }}
	r := started(t, Config{TickRate: Hz(100), Clock: coarse})
	r.run(10*time.Second, 0)
	near(t, "ticks", r.ticks, 1000, 1)
}

func TestClockThatWakesEarlyKeepsTheCap(t *testing.T) {
	r := started(t, Config{Clock: &lateClock{wake: func(t time.Duration) time.Duration { return t - ms }}})
	r.run(10*time.Second, 0)
	equal(t, "frames", r.frames-1, 600)
	equal(t, "ticks", r.ticks, 600)
}

func TestCapKeepsItsRemainder(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(67)})
	for i := range time.Duration(750) {
		r.offer((i + 1) * time.Second / 75)
	}
	near(t, "frames", r.frames-1, 670, 1)
}

func TestNoFreezeAfterSuspend(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited})
	equal(t, "ticks", r.at(time.Hour), 25)
	equal(t, "Dropped", r.dropped, time.Hour-250*ms)
}

func TestNoSpiralOfDeath(t *testing.T) {
	for _, config := range []Config{{}, {FrameRate: Unlimited}, {VSync: true}} {
		config.TickRate = Hz(100)
		r := started(t, config)
		r.clock.Advance(10 * ms)
		for range 100 {
			ticks := r.next()
			near(t, "ticks in a frame", ticks, 13, 13)
			r.clock.Advance(time.Duration(ticks) * 15 * ms)
		}
		equal(t, "Slow", r.frame.Slow, true)
	}
}

func TestSpiralIsSlowBeforeAnythingIsDropped(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited, MaxLag: time.Hour})
	for ticks := 2; ticks < 100; {
		ticks = r.after(time.Duration(ticks) * 15 * ms)
	}
	equal(t, "Slow", r.frame.Slow, true)
}

func TestNoFastForwardAfterAStall(t *testing.T) {
	r := started(t, Config{TickRate: Hz(20)})
	r.clock.Advance(1500 * ms)
	equal(t, "ticks in the catch-up frame", r.next(), 6)
	for range 40 {
		equal(t, "ticks", r.next(), 1)
		equal(t, "RealDelta", r.frame.RealDelta, 50*ms)
		equal(t, "Slow", r.frame.Slow, false)
	}
}

func TestNoTickVanishesUnreported(t *testing.T) {
	r := started(t, Config{TickRate: Hz(10)})
	for r.clock.Now() < 10*time.Second {
		if r.ticks == 5 {
			r.clock.Advance(850 * ms)
		}
		r.next()
	}
	simulated := time.Duration((float64(r.ticks) + r.frame.Alpha) * float64(100*ms))
	equal(t, "Dropped", r.dropped, 500*ms)
	near(t, "simulated + dropped", simulated+r.dropped, r.clock.Now(), 1)
}

func TestLowRatesDoNotStopTheGame(t *testing.T) {
	r := started(t, Config{TickRate: Hz(1), FrameRate: Hz(60)})
	r.run(10*time.Second, 0)
	equal(t, "ticks", r.ticks, 10)

	for fps, want := range map[float64]int{5: 12, 1: 60} {
		r = started(t, Config{FrameRate: Hz(fps)})
		for range 50 {
			equal(t, "ticks in a frame", r.next(), want)
			equal(t, "Slow", r.frame.Slow, false)
		}
	}
}

func TestNoDriftInThirtyDays(t *testing.T) {
	if testing.Short() {
		t.Skip("runs 155 million ticks")
	}
	r := started(t, Config{FrameRate: Hz(1)})
	r.run(30*24*time.Hour, 0)
	equal(t, "ticks", r.ticks, 155_520_000)
	equal(t, "Tick.Time", r.tick.Time, 30*24*time.Hour)
}

func TestEmulatorIsOnPitch(t *testing.T) {
	r := started(t, Config{TickRate: Ratio(4194304, 70224)})
	r.run(4389*time.Second, 0)
	equal(t, "ticks", r.ticks, 262_144)
	equal(t, "Tick.Time", r.tick.Time, 4389*time.Second)
}

func TestSpeedChangesTheCountOfTicksNotTheirSize(t *testing.T) {
	for _, c := range []struct {
		rate, speed float64
		run         time.Duration
		want        int
	}{{50, 4, time.Second, 200}, {60, 1.0 / 16, 16 * time.Second, 60}, {60, 0.3, 10 * time.Second, 180}, {60, 1.0 / 3, 3 * time.Second, 60}} {
		r := started(t, Config{TickRate: Hz(c.rate)})
		must(t, r.SetSpeed(c.speed))
		r.run(c.run, 0)
		equal(t, "ticks", r.ticks, c.want)
		equal(t, "Tick.Delta", r.tick.Delta, Hz(c.rate).Period())
	}
}

func TestAlphaHoldsStillWhilePaused(t *testing.T) {
	r := started(t, Config{TickRate: Hz(10), FrameRate: Unlimited})
	r.at(150 * ms)
	r.Pause()
	for i := range 20 {
		must(t, r.SetTickRate(Hz(float64(10+i*5))))
		r.after(7 * ms)
		equal(t, "Alpha", r.frame.Alpha, 0.5)
	}
}

func TestSlowFlagClearsEquallyFast(t *testing.T) {
	framesToClear := func(behind time.Duration) (frames int) {
		r := started(t, Config{})
		r.run(behind, 50*ms)
		equal(t, "Slow", r.frame.Slow, true)
		for ; r.frame.Slow && frames < 100; frames++ {
			r.next()
		}
		return frames
	}
	short := framesToClear(time.Second)
	near(t, "frames to clear", short, 5, 5)
	equal(t, "frames to clear after 30 s", framesToClear(30*time.Second), short)
}

func TestFPSIsFiniteOnACoarseClock(t *testing.T) {
	r := started(t, Config{FrameRate: Unlimited})
	for i := range time.Duration(1000) {
		r.at(((i + 1) * 250 * us).Truncate(ms))
		if s := r.Stats(); math.IsInf(s.MaxFPS+s.TPS+s.LowFPS, 0) || math.IsNaN(s.FPS+s.MinFPS) {
			t.Fatalf("not finite: %+v", s)
		}
	}
	near(t, "FPS", r.Stats().FPS, 4000, 40)
}

func TestFirstFPSReadingIsRight(t *testing.T) {
	r := started(t, Config{FrameRate: Unlimited})
	r.after(2 * ms)
	equal(t, "FPS", r.Stats().FPS, 500)
}

func TestDrivingTwicePanics(t *testing.T) {
	r := newRig(t, Config{})
	second := func() bool {
		result := make(chan bool)
		go func() {
			result <- panics(func() {
				for range r.Frames(t.Context()) {
					break
				}
			})
		}()
		return <-result
	}
	for frame := range r.Frames(t.Context()) {
		equal(t, "the second driver panicked", second(), true)
		if frame.Index == 2 {
			break
		}
	}
	equal(t, "a later driver panicked", second(), false)
}

func TestNoBurstAfterATitleScreen(t *testing.T) {
	r := newRig(t, Config{})
	for frame := range r.clock.Run(r.Loop, 30*time.Second) {
		equal(t, "Slow", frame.Slow, false)
	}
	equal(t, "ticks", r.next(), 1)
	equal(t, "Tick.Index", r.tick.Index, 0)
}

func TestNoBurstAfterAChangeOfRate(t *testing.T) {
	r := started(t, Config{TickRate: Hz(1), FrameRate: Unlimited, MaxLag: time.Second})
	r.at(900 * ms)
	must(t, r.SetTickRate(Hz(1000)))
	equal(t, "ticks", r.after(ms), 1)
	equal(t, "Time + Dropped", r.frame.Time+r.dropped, 901*ms)
}

func TestNoJudderUnderACapThatCannotBeReached(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(144)})
	for range 500 {
		r.clock.Advance(10 * ms)
		r.next()
		equal(t, "Delta", r.frame.Delta, 10*ms)
	}
}

func TestNoBurstWhenTheRateRisesDuringALongWait(t *testing.T) {
	for _, rate := range []float64{2, 60, 1000} {
		r := started(t, Config{TickRate: Hz(1)})
		must(t, r.SetTickRate(Hz(rate)))
		equal(t, "ticks", r.at(900*ms), 1)
		near(t, "Time + Dropped", r.frame.Time+r.dropped, 900*ms, 1)
	}
}

func TestAlphaSurvivesAVariableStepInAPause(t *testing.T) {
	r := started(t, Config{TickRate: Hz(10), FrameRate: Unlimited})
	r.at(70 * ms)
	r.Pause()
	for _, variable := range []bool{true, false} {
		r.SetVariable(variable)
		r.after(10 * ms)
	}
	equal(t, "Alpha", r.frame.Alpha, 0.7)
}
