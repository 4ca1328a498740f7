package input_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/looptest"
)

const ms = time.Millisecond

// newLoop returns a loop whose first frame, at time zero, is behind it.
func newLoop(t *testing.T, tickRate float64, frameRate gameloop.Rate) (*gameloop.Loop, *looptest.Clock) {
	t.Helper()
	clock := new(looptest.Clock)
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(tickRate), FrameRate: frameRate, Clock: clock})
	if err != nil {
		t.Fatal(err)
	}
	loop.AdvanceTo(0)
	return loop, clock
}

func want[T any](t *testing.T, got T, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Fatalf("got %s, want %s", text, want)
	}
}

func TestOnePressIsSeenByExactlyOneTick(t *testing.T) {
	for _, frame := range []time.Duration{5 * ms, 60 * ms} {
		loop, _ := newLoop(t, 50, gameloop.Unlimited)
		var keys input.Buttons[rune]
		keys.Push(127*ms, 'x', true)
		keys.Push(300*ms, 'x', true) // The keyboard repeats.
		var saw []int64
		for now := frame; now < time.Second; now += frame {
			loop.AdvanceTo(now)
			for tick := range loop.Ticks() {
				if keys.Update(tick); keys.Pressed('x') {
					saw = append(saw, tick.Index)
				}
			}
		}
		want(t, saw, "[6]")
		want(t, slices.Collect(keys.Held()), "[120]")
	}
}

func TestQuickTapsAreKeptInOrder(t *testing.T) {
	var keys input.Buttons[string]
	for i, at := range []time.Duration{10, 30, 50, 70} {
		keys.Push(at*ms, "fire", i%2 == 0)
	}
	keys.Update(gameloop.Tick{To: 100 * ms})
	var downs []bool
	for _, down := range keys.Changes() {
		downs = append(downs, down)
	}
	want(t, downs, "[true false true false]")
	want(t, []bool{keys.Pressed("fire"), keys.Released("fire"), keys.Down("fire")}, "[true true true]")
}

func TestEventsLandInTheTickOfTheirTime(t *testing.T) {
	loop, _ := newLoop(t, 100, gameloop.Unlimited)
	var queue input.Queue[string]
	queue.Push(25*ms, "late")
	queue.Push(31*ms, "future")
	queue.Push(5*ms, "early")
	queue.Push(5*ms, "same")
	loop.AdvanceTo(30 * ms)
	var got [][]string
	for tick := range loop.Ticks() {
		got = append(got, slices.Collect(queue.Events(tick)))
	}
	want(t, got, "[[early same] [] [late]]")
	want(t, slices.Collect(queue.Drain()), "[future]")
}

func TestInputIsSeenInTheFrameThatFollowsIt(t *testing.T) {
	loop, clock := newLoop(t, 50, gameloop.Hz(50))
	var queue input.Queue[string]
	queue.Push(10*ms, "stamped")
	for range clock.Run(loop, 20*ms) {
		clock.Advance(50 * time.Microsecond)
		queue.PushNext("polled")
		for tick := range loop.Ticks() {
			want(t, slices.Collect(queue.Events(tick)), "[polled stamped]")
		}
	}
	want(t, queue.Len(), "0")
}

func TestDiscardDropsStalePressesAndKeepsHeldKeys(t *testing.T) {
	var keys input.Buttons[string]
	keys.PushNext("run", true)
	keys.PushNext("charge", true)
	keys.Update(gameloop.Tick{})
	for range 1000 {
		keys.PushNext("click", true)
		keys.Discard()
		keys.PushNext("click", false)
	}
	keys.PushNext("charge", false)
	keys.PushNext("crouch", true)
	keys.Discard()
	keys.Update(gameloop.Tick{})
	want(t, slices.Collect(keys.Held()), "[run crouch]")
	want(t, []bool{keys.Pressed("click"), keys.Released("click"), keys.Pressed("crouch"), keys.Released("charge")}, "[false false false true]")

	keys.ReleaseAll()
	keys.Update(gameloop.Tick{})
	want(t, []bool{keys.Released("run"), keys.Down("crouch"), keys.Released("charge")}, "[true false false]")
}

func TestOverflowIsReportedAndLeavesNoKeyStuck(t *testing.T) {
	queue := input.Queue[int]{Capacity: 2}
	want(t, []bool{queue.PushNext(1), queue.PushNext(2), queue.PushNext(3)}, "[true true false]")
	want(t, queue.Dropped(), "1")

	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		keys := input.Buttons[int]{Capacity: 8}
		var truth [6]bool
		for i := range 200 {
			key := random.IntN(len(truth))
			truth[key] = !truth[key]
			keys.Push(time.Duration(random.IntN(100)), key, truth[key])
			if i%50 == 0 {
				keys.Update(gameloop.Tick{To: 90})
			}
		}
		keys.Update(gameloop.Tick{To: 100})
		keys.Update(gameloop.Tick{To: 100}) // after any tap
		for key, down := range truth {
			if keys.Down(key) != down || keys.Dropped() == 0 {
				t.Fatalf("seed %d: key %d is down: %v, after %d drops", seed, key, keys.Down(key), keys.Dropped())
			}
		}
	}
}

func TestEventsFromManyGoroutinesArriveOnceAndInOrder(t *testing.T) {
	const senders, each = 8, 2000
	queue := input.Queue[[2]int]{Capacity: senders * each}
	var running sync.WaitGroup
	for sender := range senders {
		running.Go(func() {
			for i := range each {
				queue.PushNext([2]int{sender, i})
			}
		})
	}
	var next [senders]int
	for range 2 {
		for event := range queue.Events(gameloop.Tick{}) {
			want(t, event[1], fmt.Sprint(next[event[0]]))
			next[event[0]]++
		}
		running.Wait()
	}
	want(t, len(slices.Collect(queue.Drain()))+sum(next[:]), fmt.Sprint(senders*each))
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	var queue input.Queue[int]
	var keys input.Buttons[int]
	seen := 0
	want(t, testing.AllocsPerRun(100, func() {
		queue.PushNext(1)
		keys.PushNext(1, true)
		keys.PushNext(1, false)
		keys.Update(gameloop.Tick{})
		for range queue.Events(gameloop.Tick{}) {
			seen++
		}
		for range keys.Changes() {
			seen++
		}
		for range keys.Held() {
			seen++
		}
	}), "0")
	want(t, seen, "404")
}

func TestInputIsHeardAfterTheClockGoesBack(t *testing.T) {
	for _, waiting := range []bool{false, true} {
		loop, clock := newLoop(t, 60, gameloop.Rate{})
		var keys input.Buttons[rune]
		var events input.Queue[rune]
		var seen []rune
		push := func(key rune) {
			keys.Push(loop.Now(), key, true)
			events.Push(loop.Now(), key)
		}
		run := func(d time.Duration) {
			for range clock.Run(loop, d) {
				for tick := range loop.Ticks() {
					keys.Update(tick)
					seen = slices.AppendSeq(seen, events.Events(tick))
				}
			}
		}
		run(20 * time.Second)
		if push('a'); !waiting {
			run(20 * ms)
		}
		clock.Advance(-10 * time.Second)
		loop.AdvanceTo(loop.Now())
		push('b')
		run(17 * ms)
		slices.Sort(seen)
		want(t, string(seen), "ab")
		want(t, string(slices.Collect(keys.Held())), "ab")
	}
}

func TestHeldButtonCountsItsTicksAndRepeats(t *testing.T) {
	var keys input.Buttons[rune]
	var held, repeats []int
	for i := range 12 {
		keys.PushNext('y', i < 3)
		keys.PushNext('x', i >= 1 && i < 11)
		keys.Update(gameloop.Tick{})
		if held = append(held, keys.HeldTicks('x')); keys.Repeated('x', 4, 2) {
			repeats = append(repeats, i)
		}
	}
	want(t, held, "[0 1 2 3 4 5 6 7 8 9 10 0]")
	want(t, repeats, "[1 5 7 9]")
}
