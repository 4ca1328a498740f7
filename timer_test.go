package gameloop_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

func TestRepeatingTimerLosesNoFiring(t *testing.T) {
	timer := Repeat(10 * ms)
	for _, want := range []int{33, 33, 33, 34} {
		equal(t, "firings", timer.Advance(Tick{Delta: 333 * ms}), want)
	}
	equal(t, "Remaining", timer.Remaining, 8*ms)

	saved, err := json.Marshal(timer)
	must(t, err)
	var loaded Timer
	must(t, json.Unmarshal(saved, &loaded))
	equal(t, "timer after a save", loaded, timer)

	timer.Running = false
	equal(t, "firings once stopped", timer.Advance(Tick{Delta: time.Hour}), 0)
	equal(t, "a zero period panics", panics(func() { Repeat(0) }), true)
}

func TestTimersFireOnTheExactTickAndFollowPauseAndSpeed(t *testing.T) {
	r := started(t, Config{})
	once, every := After(time.Second), Repeat(100*ms)
	play := func(d time.Duration) (onceFired, everyFired int) {
		for range r.clock.Run(r.Loop, d) {
			for tick := range r.Ticks() {
				onceFired += once.Advance(tick)
				if n := every.Advance(tick); n > 0 {
					everyFired += n
					equal(t, "the tick that fired", tick.Index%6, 5)
				}
			}
		}
		return onceFired, everyFired
	}
	pair := func(a, b int) [2]int { return [2]int{a, b} }
	equal(t, "in a second", pair(play(time.Second)), pair(1, 10))
	equal(t, "Running", once.Running, false)
	r.Pause()
	equal(t, "while paused", pair(play(time.Second)), pair(0, 0))
	r.Resume()
	must(t, r.SetSpeed(3))
	equal(t, "at triple speed", pair(play(time.Second)), pair(0, 30))
}

func TestSavedTicksFireATimerWhenLiveOnesDo(t *testing.T) {
	r, timer := started(t, Config{}), After(time.Second)
	for range r.clock.Run(r.Loop, time.Second) {
		for tick := range r.Ticks() {
			saved, err := json.Marshal(tick)
			must(t, err)
			var loaded Tick
			must(t, json.Unmarshal(saved, &loaded))
			equal(t, "fired", timer.Advance(loaded) == 1, tick.Index == 59)
		}
	}
	equal(t, "Running", timer.Running, false)
}

func TestMotionTurnsTheShortWayAndHoldsFloat32(t *testing.T) {
	frame := Frame{NextTick: 1, Alpha: 0.5}
	var angle Motion[float64]
	angle.Teleport(2*math.Pi - 0.1)
	angle.Set(Tick{}, 0.1)
	near(t, "AngleAt across zero", angle.AngleAt(frame), 0, 1e-12)
	equal(t, "AngleAt a tick later", angle.AngleAt(Frame{NextTick: 2}), 0.1)

	type point struct{ X, Y, Z float32 }
	one, two, three := Motion[float32]{}, Motion[[2]float32]{}, Motion[point]{}
	one.Set(Tick{}, 2)
	two.Set(Tick{}, [2]float32{2, 4})
	three.Set(Tick{}, point{2, 4, 6})
	equal(t, "a float32", one.At(frame), 1)
	equal(t, "an array", two.At(frame), [2]float32{1, 2})
	equal(t, "a struct", three.At(frame), point{1, 2, 3})
	equal(t, "allocations", testing.AllocsPerRun(10, func() {
		onStack := three
		onStack.At(frame)
	}), 0)
}
