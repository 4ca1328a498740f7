package gameloop_test

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

func unplaced(tick Tick) Tick {
	tick.From, tick.To = 0, 0
	return tick
}

func TestATickDependsOnlyOnItsRateAndIndex(t *testing.T) {
	for _, rate := range []Rate{{}, Hz(59.94), Ratio(60000, 1001), Ratio(4194304, 70224), Hz(7), Every(333 * us)} {
		for _, first := range []int64{0, 7, 4_000_000_000} {
			r := newRig(t, Config{TickRate: rate, FrameRate: Hz(47)})
			if first > 0 {
				must(t, r.SeekTick(first))
			}
			index := first
			for range r.clock.Run(r.Loop, 2*time.Second) {
				for tick := range r.Ticks() {
					equal(t, "the tick", unplaced(tick), rate.Tick(index))
					index++
					equal(t, "NextTick", r.NextTick(), index)
				}
			}
			equal(t, "Stats.Ticks", r.Stats().Ticks, index-first)
			equal(t, "any ran", index > first+10, true)
		}
	}
	equal(t, "time", Hz(60).Tick(6_000_000_000-1).Time, 100_000_000*time.Second)
	equal(t, "carry", Hz(60).Tick(0).Carry+Hz(60).Tick(1).Carry+Hz(60).Tick(2).Carry, 2)
	equal(t, "before the first", Hz(60).Tick(-1), Tick{Index: -1})
	equal(t, "no rate", Unlimited.Tick(3), Tick{Index: 3})
	equal(t, "past the end", Hz(60).Tick(math.MaxInt64).Time, math.MaxInt64)
}

func TestRestoredTimerFiresInTheSameTicks(t *testing.T) {
	var saved Timer
	firings := func(r *rig, timer Timer) (fired []int64) {
		for range r.clock.Run(r.Loop, time.Minute) {
			for tick := range r.Ticks() {
				if timer.Advance(tick) > 0 && tick.Index >= 7 && tick.Index < 3000 {
					fired = append(fired, tick.Index)
				}
				if tick.Index == 6 {
					saved = timer
				}
			}
		}
		return fired
	}
	original, restored := firings(newRig(t, Config{}), Repeat(100*ms)), newRig(t, Config{FrameRate: Hz(144)})
	must(t, restored.SeekTick(7))
	equal(t, "the same", slices.Equal(firings(restored, saved), original), true)
	equal(t, "firings", len(original), 499)
}

func TestSeekEndsTheFrameAndStartsTheNextAtTheTick(t *testing.T) {
	for _, config := range []Config{{TickRate: Hz(100), FrameRate: Unlimited}, {TickRate: Hz(100), FrameRate: Unlimited, VSync: true}} {
		r := started(t, config)
		r.AdvanceTo(55 * ms)
		for tick := range r.Ticks() {
			r.ticks, r.tick = r.ticks+1, tick
			must(t, r.SeekTick(300))
		}
		equal(t, "ticks", r.ticks, 1)
		before := r.tick
		equal(t, "NextTick", r.NextTick(), 300)
		equal(t, "Position", r.Position(60*ms), 300)
		equal(t, "ticks", r.at(time.Second), 0)
		equal(t, "the frame", r.frame, Frame{Index: 2, SmoothDelta: 250 * ms, RealDelta: 945 * ms, Time: 3 * time.Second, Alpha: 1, NextTick: 300, Jumped: true, Sought: true})
		r.after(10 * ms)
		equal(t, "Jumped", r.frame.Jumped, false)
		equal(t, "the tick", unplaced(r.tick), Hz(100).Tick(300))
		equal(t, "its stretch begins", r.tick.From, before.To)
	}
}

func TestSeekRefusesABadIndex(t *testing.T) {
	r := started(t, Config{})
	for _, index := range []int64{-1, math.MinInt64, 600_000_000_000, math.MaxInt64} {
		equal(t, fmt.Sprint("refused ", index), r.SeekTick(index) != nil, true)
	}
	r.next()
	equal(t, "the tick", r.tick.Index, 0)
}

func TestSeekTakesOnANewRateEvenInAPause(t *testing.T) {
	r := started(t, Config{})
	r.Pause()
	must(t, r.SetTickRate(Hz(10)))
	must(t, r.SeekTick(50))
	r.Step()
	r.next()
	equal(t, "Time", r.frame.Time, 5*time.Second)
	r.next()
	equal(t, "the tick", unplaced(r.tick), Hz(10).Tick(50))
}

func TestTimelineWithAVariableStep(t *testing.T) {
	r := started(t, Config{TickRate: Hz(10), FrameRate: Unlimited, Variable: true})
	must(t, r.SeekTick(50))
	r.after(ms)
	r.after(7 * ms)
	equal(t, "the tick", unplaced(r.tick), Tick{Index: 50, Delta: 7 * ms, Time: 5007 * ms})
	equal(t, "Position", r.Position(time.Hour), 51)
	r.HoldBefore(51)
	equal(t, "ticks", r.after(7*ms), 0)
	equal(t, "the frame", r.frame, Frame{Index: 3, SmoothDelta: 7 * ms, RealDelta: 7 * ms, Time: 5007 * ms, Alpha: 1, NextTick: 51, Held: true})
	r.ReleaseHold()
	must(t, r.SetCatchUp(5, time.Minute))
	r.AdvanceTo(r.clock.Now() + ms) // Its tick is not taken, and cannot be owed.
	equal(t, "ticks", r.after(time.Second), 1)
	equal(t, "its length", r.tick.Delta, 250*ms)
}

func TestPositionGoesOnBetweenFrames(t *testing.T) {
	r := newRig(t, Config{TickRate: Hz(100), FrameRate: Hz(40)})
	equal(t, "before the first frame", r.Position(time.Hour), 0)
	r.at(0)
	r.at(26 * ms) // On time, so it counts as 25.
	near(t, "at the frame", r.Position(26*ms), 2.6, 1e-6)
	near(t, "later", r.Position(44*ms), 4.4, 1e-6)
	near(t, "in a stall", r.Position(time.Hour), 2.5+2.5+25, 1e-6)
	must(t, r.SetSpeed(2))
	r.at(50 * ms)
	near(t, "at twice the speed", r.Position(60*ms), 9.5, 1e-6)
	r.HoldBefore(9)
	near(t, "at a hold", r.Position(time.Second), 10, 1e-6)
	r.Pause()
	r.at(75 * ms)
	near(t, "paused", r.Position(time.Second), 7.5, 1e-6)
}

func TestAnyGoroutineMayUseTheTimeline(t *testing.T) {
	r := newRig(t, Config{})
	var others sync.WaitGroup
	others.Go(func() {
		for i := range int64(1000) {
			r.HoldBefore(r.NextTick() + 5)
			_ = r.Follow(Target{GameTime: time.Duration(r.Position(r.Now()) * float64(time.Second) / 60), ClockTime: r.Now()})
			_ = r.SeekTick(i)
		}
	})
	r.run(time.Minute, 0)
	others.Wait()
	equal(t, "ticks", r.Stats().Ticks, int64(r.ticks))
}

func TestHoldKeepsFramesComingAndThePictureStill(t *testing.T) {
	for _, fps := range []float64{7, 60, 144} {
		r := newRig(t, Config{FrameRate: Hz(fps)})
		r.HoldBefore(30)
		r.run(time.Second, 0)
		held := r.frame
		for frame := range r.clock.Run(r.Loop, time.Second) {
			r.take(frame)
			equal(t, "the frame", frame, Frame{Index: frame.Index, SmoothDelta: frame.SmoothDelta, RealDelta: frame.RealDelta, Time: held.Time, Alpha: 1, NextTick: held.NextTick, Held: true})
		}
		near(t, "frames", r.frames, 2*int(fps), 1)
		equal(t, "ticks", r.ticks, 30)

		r.ReleaseHold()
		equal(t, "ticks after the release", r.next(), int(math.Ceil(60/fps)))
		equal(t, "the tick", unplaced(r.tick), Hz(60).Tick(int64(r.ticks-1)))
		equal(t, "Held", r.frame.Held, false)
		equal(t, "dropped", r.dropped, 0)
	}
}

func TestHeldTimeNeverMoves(t *testing.T) {
	r := started(t, Config{VSync: true})
	must(t, r.SetSpeed(2))
	r.HoldBefore(1)
	for i := range 20 {
		if i >= 10 {
			must(t, r.SetTickRate(Hz(float64(1+i%2*200))))
		}
		r.after(time.Second / 60)
		equal(t, "Delta is in order", r.frame.Delta == 0 || r.frame.Delta > 0 && i < 2, true)
	}
	equal(t, "dropped", r.dropped, 0)
}

func TestHoldAndPauseAreIndependent(t *testing.T) {
	r := started(t, Config{})
	r.HoldBefore(-1)
	r.Pause()
	r.Step()
	equal(t, "ticks of a step", r.next(), 0)
	equal(t, "Alpha", r.frame.Alpha, 0)
	r.Resume()
	r.run(time.Second, 0)
	r.Pause()
	r.next()
	equal(t, "Alpha", r.frame.Alpha, 1)
	refused, _ := r.AdvanceTo(r.Now())
	equal(t, "a refused frame is held", refused.Held, true)
	r.ReleaseHold()
	r.run(time.Second, 0)
	equal(t, "ticks", r.ticks, 0)
}

func TestTicksThatAHoldStoppedRunOnceItIsReleased(t *testing.T) {
	r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited})
	frame, _ := r.AdvanceTo(50 * ms)
	r.HoldBefore(2)
	equal(t, "ticks", r.take(frame), 2)
	r.ReleaseHold()
	equal(t, "ticks", r.at(60*ms), 4)
	equal(t, "dropped", r.dropped, 0)
}

// A hit-stop made by hand, from a hold.
func TestHitStop(t *testing.T) {
	for _, fps := range []float64{12, 30, 60, 144} {
		r := newRig(t, Config{FrameRate: Hz(fps)})
		var keys input.Buttons[string]
		var freeze, frozen time.Duration
		last, pressedIn := int64(0), int64(-1)
		for frame := range r.clock.Run(r.Loop, 3*time.Second) {
			if frame.Held && !r.Paused() {
				equal(t, "the tick shown", float64(last)+frame.Alpha, 21+1)
				keys.PushNext("punch", true)
				frozen += frame.RealDelta
				if freeze -= frame.RealDelta; freeze <= 0 {
					r.ReleaseHold()
				}
			}
			for tick := range r.Ticks() {
				if keys.Update(tick); keys.Pressed("punch") {
					pressedIn = tick.Index
				}
				if last = tick.Index; last == 21 {
					r.HoldBefore(tick.Index + 1)
					freeze = 300 * ms
				}
			}
			if now := r.Now(); now > 500*ms && now < 1500*ms {
				r.Pause()
			} else {
				r.Resume()
			}
		}
		near(t, "the freeze", frozen, 300*ms, Hz(fps).Period())
		equal(t, "the tick of the press", pressedIn, 22)
	}
}

func TestCatchUpRepaysAStall(t *testing.T) {
	r := started(t, Config{})
	must(t, r.SetCatchUp(3, 2*time.Second))
	equal(t, "ticks", r.at(time.Second), 3)
	equal(t, "Delta", r.frame.Delta, 50*ms)
	equal(t, "Owed", r.Stats().Owed, 57)
	near(t, "Position", r.Position(time.Second), 60, 1e-6)
	for range 28 {
		equal(t, "ticks", r.next(), 3)
	}
	equal(t, "ticks", r.next(), 2)
	equal(t, "ticks", r.next(), 1)
	near(t, "Time", r.frame.Time, r.Now(), us)
	equal(t, "dropped", r.dropped, 0)

	r.after(time.Minute)
	equal(t, "Owed", r.Stats().Owed, 120)
	r.run(2*time.Second, 0)
	near(t, "Time and Dropped", r.frame.Time+r.dropped, r.Now(), us)
}

func TestOwedTicksWaitThroughOtherChanges(t *testing.T) {
	for name, c := range map[string]struct {
		change      func(*rig)
		ticks, owed int
	}{
		"pause":   {func(r *rig) { r.Pause() }, 0, 98},
		"speed 0": {func(r *rig) { _ = r.SetSpeed(0) }, 0, 98},
		"resync":  {func(r *rig) { r.Resync() }, 0, 98},
		"hold":    {func(r *rig) { r.HoldBefore(3) }, 1, 98},
		"rate":    {func(r *rig) { _ = r.SetTickRate(Hz(50)) }, 2, 48},
		"seek":    {func(r *rig) { _ = r.SeekTick(5) }, 0, 0},
		"off":     {func(r *rig) { _ = r.SetCatchUp(0, 0) }, 100, 0},
		"untaken": {func(r *rig) { r.AdvanceTo(r.Now() + 10*ms) }, 2, 98},
	} {
		t.Run(name, func(t *testing.T) {
			r := started(t, Config{TickRate: Hz(100), FrameRate: Unlimited})
			must(t, r.SetCatchUp(2, time.Minute))
			r.at(time.Second)
			c.change(r)
			equal(t, "ticks", r.after(20*ms), c.ticks)
			equal(t, "Owed", r.Stats().Owed, int64(c.owed))
			equal(t, "dropped", r.dropped, 0)
		})
	}
}

func TestTimelineRefusesBadSettings(t *testing.T) {
	r := started(t, Config{})
	for i, err := range []error{
		r.SetCatchUp(-1, time.Second), r.SetCatchUp(0, time.Second), r.SetCatchUp(2, 0), r.SetCatchUp(2, -1), r.SetCatchUp(2, 25*time.Hour),
		r.Follow(Target{MaxSlew: 0.91}), r.Follow(Target{MaxSlew: math.NaN()}), r.Follow(Target{JumpBeyond: -1}),
	} {
		equal(t, fmt.Sprint("refused ", i), err != nil, true)
	}
}

func TestTimingMarksEveryFrameThatWasNotAllPlay(t *testing.T) {
	for name, c := range map[string]struct {
		on, off func(*Loop)
		marked  func(Timing) bool
		want    string
	}{
		"paused":     {(*Loop).Pause, (*Loop).Resume, func(t Timing) bool { return t.Paused }, "..xxx.."},
		"held":       {func(l *Loop) { l.HoldBefore(0) }, (*Loop).ReleaseHold, func(t Timing) bool { return t.Held }, "...xx.."},
		"background": {func(l *Loop) { l.MarkBackground(true) }, func(l *Loop) { l.MarkBackground(false) }, func(t Timing) bool { return t.Background }, "..xxx.."},
	} {
		r, got := started(t, Config{}), ""
		r.Observe(func(t Timing) { got += map[bool]string{false: ".", true: "x"}[c.marked(t)] })
		for frame := range 7 {
			switch frame {
			case 2:
				c.on(r.Loop)
			case 4:
				c.off(r.Loop)
			}
			r.next()
		}
		equal(t, name, got, c.want)
	}
}

func TestCatchUpWithTooFewTicksStillRepaysAStall(t *testing.T) {
	for name, c := range map[string]struct {
		config Config
		speed  float64
		want   int
	}{
		"a cap":        {Config{TickRate: Hz(240), FrameRate: Hz(60)}, 1, 5},
		"vsync":        {Config{TickRate: Hz(240), VSync: true}, 1, 5},
		"double speed": {Config{TickRate: Hz(120), FrameRate: Hz(60)}, 2, 5},
		"uncapped":     {Config{TickRate: Hz(240), FrameRate: Unlimited}, 1, 3},
	} {
		r := started(t, c.config)
		must(t, r.SetCatchUp(3, time.Minute))
		must(t, r.SetSpeed(c.speed))
		equal(t, "ticks with "+name, r.at(time.Second), c.want)
	}
}
