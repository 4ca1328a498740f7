package gameloop_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// tickTimes runs a loop of 100 TPS and FPS, and returns the milliseconds at which its first ticks ran.
func tickTimes(t *testing.T, ticks int, inTick func(*Loop, Tick), inFrame func(*Loop, time.Duration)) string {
	t.Helper()
	clock := new(looptest.Clock)
	loop, err := New(Config{Clock: clock, TickRate: Hz(100)})
	must(t, err)
	var times []int64
	for range clock.Replay(loop, slices.Repeat([]time.Duration{10 * ms}, 200)) {
		for tick := range loop.Ticks() {
			if times = append(times, clock.Now().Milliseconds()); len(times) == 2 {
				inTick(loop, tick)
			}
		}
		inFrame(loop, clock.Now())
	}
	return fmt.Sprint(times[:ticks])
}

func TestHitStopAndSlowMotionLastTheirTimeWhateverThePause(t *testing.T) {
	hitStop := func(l *Loop, _ Tick) { l.HitStop(100 * ms); l.HitStop(20 * ms) }
	slow := func(l *Loop, _ Tick) { must(t, l.SlowMotion(0.25, 80*ms)) }
	both := func(l *Loop, tick Tick) { hitStop(l, tick); slow(l, tick) }
	at := func(when time.Duration, do func(*Loop)) func(*Loop, time.Duration) {
		return func(l *Loop, now time.Duration) {
			switch now {
			case when:
				do(l)
			case when + 500*ms:
				l.Resume()
			}
		}
	}
	restart := func(l *Loop) { l.HoldBefore(0); must(t, l.Restart(0)) }
	for name, c := range map[string]struct {
		inTick  func(*Loop, Tick)
		inFrame func(*Loop, time.Duration)
		want    string
	}{
		"hit-stop":            {hitStop, at(-1, nil), "[10 20 130 140 150 160]"},
		"hit-stop, paused":    {hitStop, at(50*ms, (*Loop).Pause), "[10 20 630 640 650 660]"},
		"hit-stop, released":  {hitStop, at(50*ms, (*Loop).ReleaseHold), "[10 20 130 140 150 160]"},
		"slow motion":         {slow, at(-1, nil), "[10 20 60 100 110 120]"},
		"slow motion, paused": {slow, at(50*ms, (*Loop).Pause), "[10 20 560 600 610 620]"},
		"both, restarted":     {both, at(70*ms, restart), "[10 20 90 100 110 120]"},
	} {
		equal(t, name, tickTimes(t, 6, c.inTick, c.inFrame), c.want)
	}
}

func TestEffectsRefuseWhatTheyCannotDo(t *testing.T) {
	engine, err := NewEngine(Config{})
	must(t, err)
	loop, _ := New(Config{})
	if engine.Loop().HitStop(ms); engine.Loop().Err() == nil || engine.Loop().SlowMotion(0.5, ms) == nil || loop.SlowMotion(-1, ms) == nil || loop.SlowMotion(1, -1) == nil || loop.Restart(-1) == nil {
		t.Error("one was accepted")
	}
}

func TestAMotionStandsStillWhenItIsNotSet(t *testing.T) {
	type point struct{ X, Y float64 }
	var m Motion[point]
	m.Set(Tick{Index: 4}, point{9, 9})
	m.Set(Tick{Index: 4}, point{4, 8})
	equal(t, "on its way", m.At(Frame{NextTick: 5, Alpha: 0.25}), point{1, 2})
	equal(t, "a tick later", m.At(Frame{NextTick: 6, Alpha: 0.25}), point{4, 8})
	m.Set(Tick{Index: 9}, point{8, 8})
	equal(t, "moving again", m.At(Frame{NextTick: 10, Alpha: 0.25}), point{5, 8})
	m.Teleport(point{})
	equal(t, "teleported", m.At(Frame{NextTick: 10, Alpha: 0.25}), point{})
}

func TestATimerTellsHowFarAlongItIs(t *testing.T) {
	once, repeating, unknown := After(40*ms), Repeat(20*ms), Timer{Remaining: 40 * ms, Running: true}
	var got []float64
	for range 5 {
		got = append(got, once.Progress(), repeating.Progress(), unknown.Progress())
		for _, timer := range []*Timer{&once, &repeating, &unknown} {
			timer.Advance(Tick{Delta: 10 * ms})
		}
	}
	equal(t, "progress", fmt.Sprint(got, new(Timer).Progress()), "[0 0 0 0.25 0.5 0 0.5 0 0 0.75 0.5 0 1 0 1] 1")
}
