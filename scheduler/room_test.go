package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/stack"
	"github.com/gameloop-go/gameloop/scheduler"
)

func TestPostedFunctionsRunPromptlyInOrderAndNeverInAFrame(t *testing.T) {
	for name, prepare := range map[string]func(*scheduler.Room){
		"running": func(*scheduler.Room) {}, "paused": func(r *scheduler.Room) { r.Loop().Pause() }, "asleep": (*scheduler.Room).Sleep,
	} {
		withServer(t, func(t *testing.T, s *server) {
			inside, count := false, 0 // The race detector watches these too.
			room := s.add(name, 10, func(gameloop.Tick) error { inside = true; time.Sleep(ms); inside = false; return nil })
			prepare(room)
			for i := range 3000 {
				posted := time.Now()
				must(t, room.Post(func() {
					if inside || count != i || time.Since(posted) > ms {
						t.Errorf("%s: function %d ran as number %d, after %v", name, i, count, time.Since(posted))
					}
					count++
				}))
				time.Sleep(333 * time.Microsecond)
			}
			room.Remove()
			if <-room.Done(); count != 3000 || !errors.Is(room.Post(func() {}), scheduler.ErrRemoved) {
				t.Errorf("%s: %d ran, or a removed room took another", name, count)
			}
		})
	}
}

func TestAFloodOfPostsIsBoundedAndStopsNoTicks(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		room := s.add("flooded", 60, nil)
		var again func()
		again = func() { time.Sleep(ms); _ = room.Post(again) }
		must(t, room.Post(again))
		time.Sleep(time.Second + ms/2)
		wantTicks(t, 59, 1, room)
		taken := 0
		for room.Post(func() {}) == nil {
			taken++
		}
		if taken != 1024 || room.Post(nil) == nil || !errors.Is(room.Post(again), scheduler.ErrMailboxFull) {
			t.Errorf("it took %d", taken)
		}
	})
}

func TestPostsOutliveAFinishButNotAFailure(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		for _, end := range []error{scheduler.ErrFinished, errors.ErrUnsupported} {
			room, ran := s.add("ends", 60, func(gameloop.Tick) error { time.Sleep(time.Second); return end }), false
			time.Sleep(100 * ms)
			must(t, room.Post(func() { ran = true }))
			if <-room.Done(); ran != (room.Err() == nil) || !ran && fmt.Sprint(room.Err()) != "1 posted functions were not run: unsupported operation" {
				t.Errorf("after %v, ran is %v", end, ran)
			}
		}
		for _, f := range []func(){func() { panic("no") }, func() { panic(scheduler.ErrFinished) }, runtime.Goexit} {
			room := s.add("fails", 60, nil)
			must(t, room.Post(f))
			if <-room.Done(); room.Err() == nil {
				t.Error("a function failed quietly")
			}
		}
	})
}

// A countingClock counts the sleeps of a scheduler.
type countingClock struct {
	gameloop.Clock
	sleeps atomic.Int64
}

func (c *countingClock) SleepUntil(ctx context.Context, t time.Duration) error {
	c.sleeps.Add(1)
	return c.Clock.SleepUntil(ctx, t)
}

func TestSleepCostsNothingAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock := &countingClock{Clock: gameloop.StandardClock()}
		s := startServer(t, 1, clock)
		defer s.stop()
		s.add("hourly", 1.0/3600, nil)
		rooms := s.addMany(500, nil)
		wantOnTime(t, ms, rooms...)
		time.Sleep(time.Second)
		for _, room := range rooms {
			room.Wake() // It is awake.
			room.Sleep()
		}
		time.Sleep(time.Second)
		clock.sleeps.Store(0)
		time.Sleep(time.Minute)
		if must(t, s.Health()); clock.sleeps.Load() > 4*60 {
			t.Errorf("%d wake-ups in a minute", clock.sleeps.Load())
		}

		before := make([]int64, len(rooms))
		for i, room := range rooms {
			before[i] = room.Loop().Stats().Ticks
			room.Wake()
		}
		time.Sleep(time.Second/60 + ms/3)
		for i, room := range rooms {
			// One that fell asleep just as it was due has two.
			if ticks := room.Loop().Stats().Ticks - before[i]; ticks < 1 || ticks > 2 || room.Loop().Stats().Dropped > 0 {
				t.Fatalf("room %d ran %d ticks", i, ticks)
			}
		}
	})
}

//go:noinline
func queryDatabase() { time.Sleep(100 * ms) }

func TestASlowRoomIsReportedWithItsStack(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		s.add("calm", 60, nil)
		s.add("slow", 60, func(tick gameloop.Tick) error {
			if tick.Index == 5 {
				queryDatabase()
			}
			return nil
		})
		time.Sleep(time.Second)
		s.mu.Lock()
		defer s.mu.Unlock()
		if got := fmt.Sprint(s.reports["slow"]); stack.Supported && !strings.Contains(got, "scheduler_test.queryDatabase, sleeping") {
			t.Errorf("got %s", got)
		}
	})
}

func TestAnIdleRoomWaitsAndPresentsNothing(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		loop := s.add("empty", 30, nil).Loop()
		loop.Observe(func(timing gameloop.Timing) {
			if timing.PresentTime > 0 || timing.Index > 0 && timing.WaitTime != timing.RealDelta {
				t.Errorf("got %+v", timing)
			}
		})
		if time.Sleep(time.Second); loop.Stats().WaitTime < 33*ms {
			t.Errorf("got %+v", loop.Stats())
		}
	})
}

func TestAFrameThatIsDueRunsBetweenTwoPosts(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		room, ran := s.add("busy", 60, nil), 0
		wantOnTime(t, 2*ms, room)
		for range 1000 {
			must(t, room.Post(func() { time.Sleep(ms); ran++ }))
		}
		time.Sleep(time.Second + ms/2)
		room.Remove()
		if <-room.Done(); ran != 1000 || len(s.reported("busy")) > 0 {
			t.Errorf("%d ran, with the reports %v", ran, s.reported("busy"))
		}
		wantTicks(t, 59, 1, room)
	})
}

func TestSleepSkipsExactlyTheTimeSlept(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		room := s.add("napper", 1, nil)
		loop := room.Loop()
		loop.MarkBackground(true)
		time.Sleep(time.Second)
		stop := loop.Observe(func(timing gameloop.Timing) {
			if !timing.Background || (timing.WaitTime-time.Second).Abs() > ms {
				t.Errorf("got %+v", timing)
			}
		})
		before := loop.Position(loop.Now())
		for range 100 {
			time.Sleep(650 * ms)
			room.Sleep()
			time.Sleep(300 * ms)
			room.Wake()
		}
		room.Sleep()
		if time.Sleep(time.Hour); math.Abs(loop.Position(loop.Now())-before-65) > 1e-6 || loop.Stats().Dropped > 0 {
			t.Errorf("it went on by %v ticks", loop.Position(loop.Now())-before)
		}
		wantTicks(t, 65, 0, room)
		stop()
		room.Remove()
		if _, ok := loop.AdvanceTo(loop.Now() + time.Second); !ok {
			t.Error("the loop sleeps on outside the scheduler")
		}
	})
}

func TestARoomOnDemandRunsOnlyWhenAsked(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		room := s.add("cards", 60, nil)
		loop := room.Loop()
		loop.SetOnDemand(true)
		time.Sleep(time.Second)
		before := loop.Stats()
		since := func(d time.Duration, want int64) {
			t.Helper()
			time.Sleep(d)
			if now := loop.Stats(); now.Frames-before.Frames != want || now.Ticks-before.Ticks != want || now.Dropped > 0 {
				t.Errorf("got %+v after %+v, want %d more", now, before, want)
			}
		}
		since(time.Minute, 0)
		loop.RequestFrame(time.Hour)
		loop.RequestFrame(time.Second)
		since(990*ms, 0)
		since(30*ms, 1)
		time.Sleep(time.Minute)
		loop.RequestFrame(0)
		since(5*ms, 2)
		since(time.Hour, 3)
		loop.SetOnDemand(false)
		if time.Sleep(time.Second); loop.Stats().Ticks-before.Ticks < 60 {
			t.Errorf("it did not play on: %+v", loop.Stats())
		}
	})
}
