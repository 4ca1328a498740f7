package gameloop_test

// One test or more for each rule in docs/time.md, in its order.

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

func TestTickTimesAreExact(t *testing.T) {
	r := started(t, Config{})
	for i := range time.Duration(600) {
		equal(t, "ticks", r.next(), 1)
		equal(t, "Tick.Time", r.tick.Time, (i+1)*time.Second/60)
		equal(t, "Tick.Delta", r.tick.Delta, time.Second/60)
		equal(t, "Frame.Time", r.frame.Time, r.tick.Time)
	}
}

func TestNothingDriftsInAYear(t *testing.T) {
	const year = 365 * 24 * time.Hour
	r := started(t, Config{TickRate: Ratio(1001, 6000), FrameRate: Every(7 * time.Minute), MaxLag: time.Hour})
	r.run(year, 0)
	r.at(r.Due())
	equal(t, "Time", r.frame.Time, r.clock.Now())
	equal(t, "ticks", int64(r.ticks), int64(r.clock.Now()/time.Second)*1001/6000)
}

func TestFirstFrameStartsAtOnceAndRunsNoTick(t *testing.T) {
	r := newRig(t, Config{})
	r.clock.Advance(time.Hour)
	equal(t, "Due", r.Due(), time.Hour)
	equal(t, "ticks", r.next(), 0)
	equal(t, "frame", r.frame, Frame{})
	equal(t, "clock", r.clock.Now(), time.Hour)
}

func TestLateFrameIsRepaidAndVeryLateOneRestartsTheSchedule(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100)})
	r.at(19 * ms)
	equal(t, "Due after a late frame", r.Due(), 20*ms)
	r.at(20 * ms)
	equal(t, "ticks caught up", r.at(47*ms), 2)
	equal(t, "Due after a missed frame", r.Due(), 57*ms)
}

func TestSkippingExactlyOneFrameRestartsTheSchedule(t *testing.T) {
	r := started(t, Config{})
	for i := range time.Duration(100) {
		equal(t, "ticks", r.at((i+1)*time.Second/30), 2)
		near(t, "wait", r.Due()-r.clock.Now(), time.Second/60, 1)
	}
}

func TestEarlyFrameIsRefused(t *testing.T) {
	r := started(t, Config{TickRate: Hz(30), FrameRate: Hz(50)})
	r.at(500 * ms)
	want := r.frame
	want.Delta, want.SmoothDelta, want.RealDelta, want.Dropped = 0, 0, 0, 0
	frame, ok := r.AdvanceTo(515*ms - 1)
	equal(t, "accepted", ok, false)
	equal(t, "frame", frame, want)
	r.at(515 * ms)
}

func TestFramesNearTheirDeadlineCountAsOnTime(t *testing.T) {
	for _, c := range []struct {
		rate        float64
		start, want time.Duration
	}{
		{50, 18 * ms, 20 * ms}, {50, 22 * ms, 20 * ms}, {50, 18*ms - 1, 18*ms - 1}, {50, 22*ms + 1, 22*ms + 1},
		{250, 5 * ms, 4 * ms}, {250, 5*ms + 1, 5*ms + 1},
	} {
		r := started(t, Config{TickRate: Hz(c.rate)})
		r.at(c.start)
		equal(t, "Delta", r.frame.Delta, c.want)
		equal(t, "RealDelta", r.frame.RealDelta, c.start)
	}
}

func TestOnTimeFramesRunOneTickWhateverCameBefore(t *testing.T) {
	upsets := map[string]func(*rig, time.Duration){
		"stall": func(r *rig, d time.Duration) { r.clock.Advance(d); r.next() },
		"stall, then a late frame": func(r *rig, d time.Duration) {
			r.clock.Advance(d)
			r.next()
			r.at(r.Due() + r.TickRate().Period()*3/4)
		},
		"pause": func(r *rig, d time.Duration) { r.Pause(); r.clock.Advance(d); r.next(); r.Resume() },
		"new rate": func(r *rig, d time.Duration) {
			r.clock.Advance(d)
			r.next()
			must(t, r.SetTickRate(Hz(r.TickRate().Hz()+7)))
		},
	}
	for name, upset := range upsets {
		for _, rate := range []Rate{Hz(60), Hz(59.94), Hz(144), Ratio(4194304, 70224), Hz(7)} {
			for _, d := range []time.Duration{21 * ms, 50*ms - 1, 50 * ms, 50*ms + 1, 333 * ms, time.Second, time.Hour} {
				r := started(t, Config{TickRate: rate})
				r.next()
				upset(r, d)
				for i := range 200 {
					if ticks := r.at(r.Due() + time.Duration(i%3-1)*ms); ticks != 1 {
						t.Fatalf("%s of %v at %v: frame %d ran %d ticks", name, d, rate, i, ticks)
					}
				}
			}
		}
	}
}

func TestStallLimitIsPeriodPlusMaxLagBeforeSpeed(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Hz(50), MaxLag: 100 * ms})
	must(t, r.SetSpeed(2))
	equal(t, "ticks", r.at(time.Second), 24)
	equal(t, "Delta", r.frame.Delta, 240*ms)
	equal(t, "Dropped", r.frame.Dropped, 880*ms)
	equal(t, "RealDelta", r.frame.RealDelta, time.Second)
}

func TestUntakenTicksAreGivenUp(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited})
	r.AdvanceTo(55 * ms)
	for tick := range r.Ticks() {
		if tick.Index == 1 {
			break
		}
	}
	equal(t, "ticks", r.at(65*ms), 1)
	equal(t, "Dropped", r.frame.Dropped, 30*ms)
	equal(t, "Time", r.frame.Time, 35*ms)
	equal(t, "Tick.Index", r.tick.Index, 2)
	equal(t, "Tick.Time", r.tick.Time, 30*ms)
}

func TestUntakenTicksAreDroppedInRealTime(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100)})
	must(t, r.SetSpeed(1000))
	r.AdvanceTo(10 * ms)
	r.at(20 * ms)
	equal(t, "Dropped", r.frame.Dropped, 10*ms)
}

func TestPausedFramesComeAtTheLowerOfCapAndSixty(t *testing.T) {
	for cap, want := range map[Rate]int{Unlimited: 600, Hz(144): 600, Hz(100): 600, Hz(64): 600, Hz(60): 600, Hz(10): 100} {
		r := started(t, Config{FrameRate: cap})
		r.Pause()
		r.run(10*time.Second, 0)
		near(t, "frames at cap "+cap.String(), r.frames-1, want, want/50)
		equal(t, "game time", r.frame.Time+r.dropped, 0)
	}
}

func TestPauseRefusesNoMoreThanBefore(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(200)})
	r.Pause()
	for range 100 {
		equal(t, "ticks", r.after(5*ms), 0)
	}
}

func TestNothingPilesUpWhenTheHostStopsDuringAPause(t *testing.T) {
	for _, cap := range []Rate{Hz(60), Unlimited} {
		r := started(t, Config{FrameRate: cap})
		r.Pause()
		r.clock.Advance(time.Minute)
		r.Resume()
		near(t, "ticks", r.after(0), 0, 1)
		equal(t, "Dropped", r.dropped, 0)
	}
}

func TestPauseInsideATickPutsOffTheRestOfTheFramesTicks(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited})
	r.AdvanceTo(55 * ms)
	ticks := 0
	for range 2 {
		for range r.Ticks() {
			ticks++
			r.Pause()
		}
	}
	equal(t, "ticks", ticks, 1)
	r.at(60 * ms)
	equal(t, "Alpha, which shows the last tick whole", r.frame.Alpha, 1)
	equal(t, "Time", r.frame.Time, 15*ms)
	r.Resume()
	equal(t, "ticks afterwards", r.at(61*ms), 4)
	equal(t, "dropped", r.dropped, 0)
}

func TestStepsQueueAndPausesDoNotNest(t *testing.T) {
	r := started(t, Config{TickRate: Hz(10), FrameRate: Unlimited})
	r.at(50 * ms)
	r.Step()
	r.Pause()
	r.Pause()
	equal(t, "ticks from a step made while running", r.next(), 0)
	r.Step()
	r.Step()
	for _, want := range []int{1, 1, 0} {
		equal(t, "ticks", r.next(), want)
		equal(t, "Delta", r.frame.Delta, time.Duration(want)*100*ms)
		equal(t, "Alpha", r.frame.Alpha, 0.5)
	}
	r.Step()
	r.Resume()
	equal(t, "Paused", r.Paused(), false)
	r.Pause()
	equal(t, "ticks from a step made in an earlier pause", r.next(), 0)
}

func TestVariableStepRunsOneTickOfTheFramesDelta(t *testing.T) {
	r := started(t, Config{Variable: true, FrameRate: Unlimited})
	equal(t, "Alpha", r.frame.Alpha, 1)
	for _, d := range []time.Duration{ms, 200 * ms, 1, 240 * ms, 245 * ms, 250 * ms} {
		equal(t, "ticks", r.after(d), 1)
		equal(t, "Tick.Delta", r.tick.Delta, d)
		equal(t, "Tick.Time", r.tick.Time, r.frame.Time)
		equal(t, "Alpha", r.frame.Alpha, 1)
	}
	equal(t, "ticks in an empty frame", r.after(0), 0)
	for range 10 {
		r.after(time.Second)
		equal(t, "Slow", r.frame.Slow, false)
	}
	r.Pause()
	r.Step()
	equal(t, "ticks from a step", r.after(ms), 1)
	equal(t, "a step's Delta", r.tick.Delta, time.Second/60)
}

func TestChangesApplyFromTheNextFrame(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited})
	r.AdvanceTo(30 * ms)
	must(t, r.SetTickRate(Hz(10)))
	r.SetVariable(true)
	r.Pause()
	r.Due()
	equal(t, "ticks", r.take(Frame{}), 3)
	equal(t, "Tick.Delta", r.tick.Delta, 10*ms)
}

func TestNewCapMovesTheDeadline(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(1)})
	must(t, r.SetFrameRate(Hz(100)))
	equal(t, "Due", r.Due(), 10*ms)
	r.at(900 * ms)
	equal(t, "time dropped while waiting under the old cap", r.dropped, 0)
	must(t, r.SetFrameRate(Rate{}))
	must(t, r.SetTickRate(Hz(20)))
	equal(t, "default FrameRate", r.FrameRate(), Hz(20))
	equal(t, "Due", r.Due(), 950*ms)
}

func TestClockGoingBackGivesZeroDelta(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100)})
	r.at(10 * ms)
	r.clock.Advance(-time.Hour)
	equal(t, "ticks", r.next(), 0)
	equal(t, "clock", r.clock.Now(), 10*ms-time.Hour)
	equal(t, "deltas", r.frame.Delta+r.frame.RealDelta+r.frame.Dropped, 0)
	equal(t, "ticks", r.next(), 1)
	equal(t, "Time", r.frame.Time, 20*ms)
}

func TestResyncForgetsTheTimeSinceTheLastFrame(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100)})
	r.Resync()
	equal(t, "ticks", r.at(5*time.Second), 0)
	equal(t, "Delta and Dropped", r.frame.Delta+r.frame.Dropped, 0)
	equal(t, "RealDelta", r.frame.RealDelta, 5*time.Second)
	equal(t, "ticks", r.next(), 1)
	r.next()
	near(t, "MinFPS", r.Stats().MinFPS, 100, 1e-6)
}

func TestBadValuesNameTheFieldAndChangeNothing(t *testing.T) {
	r := newRig(t, Config{TickRate: Hz(50), FrameRate: Hz(70), MaxLag: time.Second})
	names := func(field string, errs ...error) {
		t.Helper()
		for i, err := range errs {
			if err == nil || !strings.Contains(err.Error(), field) {
				t.Errorf("case %d: got %v, want an error naming %s", i, err, field)
			}
		}
	}
	newErr := func(c Config) error { _, err := New(c); return err }
	for _, bad := range []Rate{
		Hz(0), Hz(-1), Hz(math.NaN()), Hz(math.Inf(1)), Hz(1e300), Hz(1e6 + 0.001), Hz(1e-12), Ratio(1, 0), Ratio(0, 0),
		Ratio(-60, -1), Ratio(math.MinInt64, 1), Ratio(1, math.MaxInt64), Every(0), Every(-1), Every(time.Hour + 1),
	} {
		names("TickRate", r.SetTickRate(bad), newErr(Config{TickRate: bad}))
		names("FrameRate", r.SetFrameRate(bad), newErr(Config{FrameRate: bad}))
		names("RefreshHint", r.SetRefreshHint(bad), newErr(Config{RefreshHint: bad}))
	}
	names("TickRate", r.SetTickRate(Unlimited))
	names("Speed", r.SetSpeed(-1), r.SetSpeed(1001), r.SetSpeed(math.NaN()))
	names("MaxLag", r.SetMaxLag(-1), r.SetMaxLag(24*time.Hour+1), newErr(Config{MaxLag: -1}))
	names("DisplayLock", r.SetDisplayLock(math.NaN()), newErr(Config{DisplayLock: 0.2}))
	names("StatsWindow", newErr(Config{StatsWindow: -1}), newErr(Config{StatsWindow: 1 << 20}))
	names("Precision", newErr(Config{Precision: 4}))
	equal(t, "TickRate", r.TickRate(), Hz(50))
	equal(t, "FrameRate", r.FrameRate(), Hz(70))
	equal(t, "MaxLag", r.MaxLag(), time.Second)
	equal(t, "Speed", r.Speed(), 1)

	must(t, errors.Join(r.SetTickRate(Rate{}), r.SetMaxLag(0)))
	equal(t, "default TickRate", r.TickRate(), Hz(60))
	equal(t, "default MaxLag", r.MaxLag(), 250*ms)
}

func TestExtremeSettingsSaturate(t *testing.T) {
	for _, vsync := range []bool{false, true} {
		r := started(t, Config{TickRate: Every(time.Hour), FrameRate: Unlimited, MaxLag: 24 * time.Hour, VSync: vsync})
		must(t, r.SetSpeed(1000))
		for range 120 {
			before := r.frame.Time
			equal(t, "ticks", r.after(24*time.Hour), 24_000)
			if r.frame.Time < before || r.frame.Delta != 24_000*time.Hour {
				t.Fatalf("time wrapped: %+v", r.frame)
			}
		}
		equal(t, "Time", r.frame.Time, math.MaxInt64)

		loop := mustNew(t, Config{TickRate: Hz(1e6), MaxLag: 24 * time.Hour, VSync: vsync})
		must(t, loop.SetSpeed(1000))
		for _, now := range []time.Duration{math.MinInt64, math.MaxInt64, math.MinInt64, 0, math.MaxInt64} {
			frame, _ := loop.AdvanceTo(now)
			if frame.Delta < 0 || frame.Dropped < 0 || frame.Time < 0 || loop.Due() < now || loop.Stats().Dropped < 0 {
				t.Fatalf("at %d: time wrapped: %+v", now, frame)
			}
		}
	}
}

func TestFramesEndsWithItsContext(t *testing.T) {
	r := newRig(t, Config{FrameRate: Unlimited})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for frame := range r.Frames(ctx) {
		if r.take(frame); frame.Index == 2 {
			cancel()
		}
	}
	equal(t, "frames", r.frames, 3)
	_, err := r.Next(ctx)
	equal(t, "error", errors.Is(err, context.Canceled), true)
}

func TestLoopCanBeDrivenAgainAfterAPanicOrBreak(t *testing.T) {
	for _, where := range []string{"frame", "tick", "observer", "clock", "after ticks"} {
		for _, leave := range []string{"panic", "break"} {
			var armed bool
			leaves := func(here string) bool {
				hit := armed && here == where
				if hit && (leave == "panic" || here == "observer" || here == "clock") {
					panic(here)
				}
				return hit
			}
			r := started(t, Config{Clock: &lateClock{wake: func(t time.Duration) time.Duration { leaves("clock"); return t }}})
			r.Observe(func(Timing) { leaves("observer") })
			armed = true
			panicked := panics(func() {
				for range r.Frames(t.Context()) {
					if leaves("frame") {
						return
					}
					for range r.Ticks() {
						if leaves("tick") {
							return
						}
					}
					if leaves("after ticks") {
						return
					}
				}
			})
			equal(t, "panic passed through", panicked || leave == "break", true)
			armed = false
			for frame := range r.Frames(t.Context()) {
				equal(t, "ticks after leaving from "+where, r.take(frame), 1)
				break
			}
			equal(t, "Tick.Index", r.tick.Index, r.Stats().Ticks-1)
		}
	}
}

func TestTicksCoverTheClockWithoutGaps(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited})
	must(t, r.SetSpeed(2))
	r.AdvanceTo(17 * ms)
	var end time.Duration
	for tick := range r.Ticks() {
		equal(t, "From", tick.From, end)
		end += 5 * ms
		equal(t, "To", tick.To, end)
	}
	equal(t, "end of the last tick", end, 15*ms)
}

func TestPausingInEveryFramePilesUpNoTicks(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(25)})
	for range 100 {
		_, err := r.Next(t.Context())
		must(t, err)
		for range r.Ticks() {
			r.Pause()
		}
		r.Resume()
	}
	near(t, "ticks in the next frame", r.next(), 3, 3)
}
