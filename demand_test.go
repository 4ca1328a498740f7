package gameloop_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// playUntilIdle runs the frames that are due, and returns them.
func playUntilIdle(tb rapid.TB, loop *Loop, clock *looptest.Clock, inTick func(Tick)) (frames []Frame) {
	for loop.Due() != Never {
		frame, err := loop.Next(context.Background())
		if err != nil || len(frames) > 100_000 {
			tb.Fatalf("it does not idle: %v", err)
		}
		for tick := range loop.Ticks() {
			inTick(tick)
		}
		frames = append(frames, frame)
		clock.Advance(ms)
	}
	return frames
}

func onDemand(config Config) (*Loop, *looptest.Clock) {
	clock := new(looptest.Clock)
	config.Clock, config.OnDemand = clock, true
	loop, _ := New(config)
	return loop, clock
}

func TestIdleTimeIsNoGameTimeAndTheFrameThatWakesTicks(t *testing.T) {
	for _, rate := range []Rate{{}, Hz(144), Hz(25)} {
		loop, clock := onDemand(Config{FrameRate: rate})
		ignore := func(Tick) {}
		equal(t, "the frames at the start", len(playUntilIdle(t, loop, clock, ignore)), 1)
		var timing Timing
		loop.Observe(func(finished Timing) { timing = finished })
		clock.Advance(time.Hour)
		_, began := loop.AdvanceTo(clock.Now())
		equal(t, "a frame with no request", began, false)
		loop.RequestFrame(0)
		frames := playUntilIdle(t, loop, clock, ignore)
		stats := loop.Stats()
		equal(t, "the frame that woke", fmt.Sprint(len(frames), frames[0].Delta, frames[0].Alpha, stats.Ticks, stats.Dropped), "1 16.666666ms 1 1 0s")
		near(t, "the idle time", stats.Idle, time.Hour, 40*ms)
		near(t, "the frame before", timing.RealDelta+timing.Idle, time.Hour+ms, 0)
		near(t, "its length", timing.RealDelta, 28*ms, 12*ms)

		loop.RequestFrame(time.Second)
		frames = playUntilIdle(t, loop, clock, func(tick Tick) {
			if tick.Index < 30 {
				loop.RequestFrame(0)
			}
		})
		near(t, "the ticks of an animation", loop.NextTick(), 32, 2)
		equal(t, "the last picture", frames[len(frames)-1].Alpha, 1)
	}
}

func TestEachRequestGetsItsFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		loop, clock := onDemand(Config{})
		asked := rapid.SliceOfN(rapid.IntRange(0, 20_000), 1, 100).Draw(t, "milliseconds")
		for _, after := range asked {
			loop.RequestFrame(time.Duration(after) * ms)
		}
		var ticked []time.Duration
		playUntilIdle(t, loop, clock, func(Tick) { ticked = append(ticked, clock.Now()) })
		for _, after := range asked {
			at := time.Duration(after) * ms
			if i, _ := slices.BinarySearch(ticked, at); i == len(ticked) || ticked[i] > at+2*Hz(60).Period()+ms {
				t.Fatalf("no tick came soon after %v: %v", at, ticked)
			}
		}
		if len(asked) <= 64 && len(ticked) > 2*len(asked) {
			t.Fatalf("%d ticks for %d requests", len(ticked), len(asked))
		}
	})
}

func TestAGameThatAlwaysAsksRunsAsWithoutTheSetting(t *testing.T) {
	for _, config := range []Config{{}, {FrameRate: Hz(144)}, {VSync: true, LowLatency: true}, {Variable: true}} {
		var runs [2][]Frame
		for i := range runs {
			loop, clock := onDemand(config)
			loop.SetOnDemand(i == 1)
			display, _ := looptest.NewDisplay(clock, looptest.DisplayConfig{Jitter: ms})
			loop.RequestFrame(0)
			for frame := range clock.Run(loop, 5*time.Second) {
				for range loop.Ticks() {
				}
				clock.Advance(2*ms + time.Duration(frame.Index%50/49)*80*ms)
				loop.RequestFrame(0)
				if loop.BeginWait(); config.VSync {
					display.Present(frame.Time)
				}
				runs[i] = append(runs[i], frame)
			}
		}
		equal(t, fmt.Sprint("the same frames under ", config), slices.Equal(runs[0], runs[1]), true)
	}
}

func TestEffectsAndCommandsWakeAnIdleLoop(t *testing.T) {
	for name, c := range map[string]struct {
		do    func(*Loop)
		ticks int64
	}{
		"a pause":     {func(l *Loop) { l.Pause(); l.RequestFrame(0) }, 0},
		"a step":      {func(l *Loop) { l.Pause(); l.Step() }, 1},
		"a hold":      {func(l *Loop) { l.HoldBefore(0); l.RequestFrame(0) }, 0},
		"slow motion": {func(l *Loop) { _ = l.SlowMotion(0.5, time.Second) }, 31},
	} {
		loop, clock := onDemand(Config{})
		playUntilIdle(t, loop, clock, nil)
		clock.Advance(time.Minute)
		c.do(loop)
		if frames := playUntilIdle(t, loop, clock, func(Tick) {}); len(frames) == 0 || max(loop.NextTick()-c.ticks, c.ticks-loop.NextTick()) > c.ticks/10 {
			t.Errorf("%s: %d frames and %d ticks", name, len(frames), loop.NextTick())
		}
	}
}

func TestAnotherGoroutineWakesAnIdleLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop, _ := New(Config{OnDemand: true, Clock: StandardClock()})
		began := loop.Now()
		go func() {
			time.Sleep(time.Hour)
			loop.RequestFrame(0)
			time.Sleep(time.Hour)
			loop.SetOnDemand(false)
		}()
		var times []time.Duration
		for frame := range loop.Frames(t.Context()) {
			for range loop.Ticks() {
			}
			if times = append(times, (loop.Now() - began).Round(ms)); frame.Index == 3 {
				break
			}
		}
		equal(t, "the frames", fmt.Sprint(times), "[0s 1h0m0s 2h0m0s 2h0m0.017s]")
	})
}

// BenchmarkWaking gives the time from a request to its frame, on the system's clock.
func BenchmarkWaking(b *testing.B) {
	loop, _ := New(Config{OnDemand: true})
	asked := make(chan time.Duration, 1)
	var waits []time.Duration
	for _, _ = loop.Next(b.Context()); b.Loop(); {
		time.AfterFunc(25*ms, func() {
			asked <- loop.Now()
			loop.RequestFrame(0)
		})
		_, _ = loop.Next(b.Context())
		waits = append(waits, loop.Now()-<-asked)
		for range loop.Ticks() {
		}
	}
	slices.Sort(waits)
	b.ReportMetric(float64(waits[len(waits)*9/10].Microseconds()), "p90-µs")
}

func TestARequestOutlastsWhateverStopsTheTicks(t *testing.T) {
	for name, c := range map[string]struct{ stop, goOn func(*Loop) }{
		"hit-stop": {func(l *Loop) { l.HitStop(100 * ms) }, func(*Loop) {}},
		"a hold":   {func(l *Loop) { l.HoldBefore(l.NextTick()) }, (*Loop).ReleaseHold},
		"speed 0":  {func(l *Loop) { _ = l.SetSpeed(0) }, func(l *Loop) { _ = l.SetSpeed(1) }},
	} {
		loop, clock := onDemand(Config{})
		animate := func(tick Tick) {
			if tick.Index == 10 {
				c.stop(loop)
			}
			if tick.Index < 30 {
				loop.RequestFrame(0)
			}
		}
		loop.RequestFrame(0)
		playUntilIdle(t, loop, clock, animate)
		c.goOn(loop)
		playUntilIdle(t, loop, clock, animate)
		equal(t, "the ticks after "+name, loop.NextTick(), 31)
	}
}
