package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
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
			if <-room.Done(); count != 3000 || room.Post(func() {}) == nil {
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
		if taken != 1024 || room.Post(nil) == nil {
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
			if <-room.Done(); ran != (room.Err() == nil) {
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
		time.Sleep(time.Second/60 + 1)
		for i, room := range rooms {
			wantTicks(t, before[i]+1, 0, room)
		}
	})
}

func TestDrainSavesEveryRoomThatIsNotStuck(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		stuck := s.add("stuck", 60, sleepFor(time.Minute))
		rooms := append(s.addMany(500, nil), s.add("full disk", 60, nil), s.add("panics", 60, nil))
		rooms[0].Sleep()
		time.Sleep(time.Second)

		var saved sync.Map
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		began := time.Now()
		err := s.Drain(ctx, func(room *scheduler.Room) error {
			saved.Store(room, room.Loop().NextTick())
			time.Sleep(time.Second)
			if room.Name() == "panics" {
				panic("no")
			}
			return map[string]error{"full disk": errors.ErrUnsupported}[room.Name()]
		})
		if time.Since(began) != 5*time.Second || !errors.Is(err, errors.ErrUnsupported) || !errors.Is(err, context.DeadlineExceeded) ||
			!strings.Contains(err.Error(), "3 of 503") || !strings.Contains(err.Error(), `room "stuck"`) {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
		for _, room := range rooms {
			if tick, _ := saved.Load(room); tick != room.Loop().NextTick() {
				t.Fatalf("room %s was saved at %v, and ran to %d", room.Name(), tick, room.Loop().NextTick())
			}
		}
		<-stuck.Done()
		if _, late := saved.Load(stuck); late {
			t.Error("a room was saved after the deadline")
		}
		if _, err := s.Add("new", stuck.Loop(), func(gameloop.Frame) error { return nil }); !errors.Is(err, scheduler.ErrDraining) {
			t.Errorf("Add gave %v", err)
		}
		if s.stop(); !errors.Is(s.Drain(t.Context(), nil), scheduler.ErrStopped) {
			t.Error("a drain after Run seemed to succeed")
		}
	})
}

func TestASecondDrainDoesNotHideAMissedSave(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		s.add("stuck", 60, sleepFor(time.Minute))
		time.Sleep(time.Second)
		short, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for _, ctx := range []context.Context{short, t.Context()} {
			if err := s.Drain(ctx, func(*scheduler.Room) error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("Drain gave %v", err)
			}
		}
	})
}

func TestDrainWithNoSaveWaitsForMatchesToEnd(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		room := s.add("match", 60, func(tick gameloop.Tick) error { return map[int64]error{599: scheduler.ErrFinished}[tick.Index] })
		must(t, s.Drain(t.Context(), nil))
		wantTicks(t, 600, 0, room)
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
