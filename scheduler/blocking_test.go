package scheduler_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

// wantOnTime fails the test whenever a frame of these rooms is later than most.
func wantOnTime(t *testing.T, most time.Duration, rooms ...*scheduler.Room) {
	t.Helper()
	for _, room := range rooms {
		room.Loop().Observe(func(frame gameloop.Timing) {
			if frame.Late > most && !t.Failed() {
				t.Errorf("room %s was %v late", room.Name(), frame.Late)
			}
		})
	}
}

func TestBlockingOfAnyLengthDelaysNoHealthyRoom(t *testing.T) {
	for _, c := range []struct {
		rooms int
		every int64 // ticks
		block time.Duration
	}{{2000, 60, 2 * ms}, {400, 1, 200 * time.Microsecond}, {300, 1, 5 * ms}, {1000, 100, time.Second}} {
		withServer(t, func(t *testing.T, s *server) {
			for i := range int64(c.rooms) {
				s.add("blocks", 60, func(tick gameloop.Tick) error {
					if (tick.Index+i)%c.every == 0 {
						// Ending at the very instant of a watchdog's check would leave their order to chance.
						time.Sleep(c.block + 7*time.Nanosecond)
					}
					return nil
				})
			}
			healthy := s.addMany(50, nil)
			wantOnTime(t, 8*ms, healthy...)
			time.Sleep(2 * time.Second)
			wantTicks(t, 119, 1, healthy...)
			if reports := s.reported("blocks"); (len(reports) > 0) != (c.block == time.Second) {
				t.Errorf("blocks of %v gave %d reports", c.block, len(reports))
			}
		})
	}
}

func TestSlowAndBlockedRoomsAreSetApartAndReported(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		release := make(chan struct{})
		var blocked []*scheduler.Room
		for range 300 {
			blocked = append(blocked, s.add("blocked", 60, func(gameloop.Tick) error { <-release; return nil }))
		}
		var cost atomic.Int64
		cost.Store(int64(30 * ms))
		s.add("slow", 10, func(gameloop.Tick) error { time.Sleep(time.Duration(cost.Load())); return nil })
		others := s.addMany(300, nil)
		time.Sleep(time.Second)
		wantOnTime(t, ms, others...)
		time.Sleep(time.Second)
		wantTicks(t, 119, 1, others...)
		must(t, s.Health())
		if got := s.reported("slow"); len(got) != 1 || !errors.Is(got[0], scheduler.ErrSlow) || len(s.reported("blocked")) != 300 || s.reported("0") != nil {
			t.Errorf("slow was reported as %v, blocked %d times", got, len(s.reported("blocked")))
		}

		close(release)
		cost.Store(0)
		time.Sleep(5 * time.Second)
		for _, room := range blocked {
			if stats := room.Loop().Stats(); stats.TPS < 59.9 || stats.TPS > 60.1 || stats.Dropped < time.Second {
				t.Fatalf("after being blocked: %+v", stats)
			}
		}
		for _, room := range others {
			room.Remove()
		}
		cost.Store(int64(30 * ms))
		if time.Sleep(time.Second); len(s.reported("slow")) != 2 {
			t.Errorf("two slow spells gave %v", s.reported("slow"))
		}
	})
}

func TestQuickPostsDoNotEndASlowSpell(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		room := s.add("slow", 10, sleepFor(30*ms))
		for range 1000 {
			time.Sleep(ms)
			must(t, room.Post(func() {}))
		}
		if got := s.reported("slow"); len(got) != 1 {
			t.Errorf("one slow spell gave %d reports", len(got))
		}
	})
}

// A busyClock is virtual time that also passes with work, as it does on one busy CPU.
type busyClock struct {
	gameloop.Clock
	worked atomic.Int64
}

func (c *busyClock) Now() time.Duration { return c.Clock.Now() + time.Duration(c.worked.Load()) }

func (c *busyClock) SleepUntil(ctx context.Context, t time.Duration) error {
	return c.Clock.SleepUntil(ctx, t-time.Duration(c.worked.Load()))
}

func TestOverloadSlowsEveryRoomAlikeAndIsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock, over := &busyClock{Clock: gameloop.StandardClock()}, make(chan struct{})
		s, end := startServer(t, 1, clock), sync.OnceFunc(func() { close(over) })
		rooms := s.addMany(400, func(gameloop.Tick) error { // 4.8 s of work a second, for 25 s
			if clock.worked.Add(int64(200*time.Microsecond)) > int64(25*time.Second) {
				end()
				return scheduler.ErrFinished
			}
			return nil
		})
		<-over
		must(t, s.Health())
		s.stop()
		for _, room := range rooms {
			stats := room.Loop().Stats()
			if accounted := time.Duration(stats.Ticks)*time.Second/60 + stats.Dropped; stats.Ticks < 297 || stats.Ticks > 327 || accounted < 23*time.Second {
				t.Fatalf("room %s: %d ticks, %v dropped; want about 312, and 25 s in all", room.Name(), stats.Ticks, stats.Dropped)
			}
		}
	})
}

func TestShutdownBeginsNoFrameAndOneStuckRoomHoldsUpNoOther(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		quick := s.add("quick", 60, nil)
		s.addMany(2000, sleepFor(time.Second))
		time.Sleep(20 * ms)
		began := time.Now()
		go func() {
			if <-quick.Done(); time.Since(began) > 0 {
				t.Errorf("a quick room ended after %v", time.Since(began))
			}
		}()
		if s.stop(); time.Since(began) > time.Second {
			t.Errorf("Run returned after %v", time.Since(began))
		}
	})
}

func TestALoopRejoinsWhileItsLastFrameIsInFlight(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		old := s.add("old", 60, sleepFor(time.Second))
		time.Sleep(100 * ms)
		room := old
		var frames atomic.Int64
		for range 2 {
			room.Remove()
			var err error
			room, err = s.Add("new", old.Loop(), func(gameloop.Frame) error { frames.Add(1); return nil })
			must(t, err)
		}
		if time.Sleep(800 * ms); frames.Load() > 0 {
			t.Error("two frames of one loop ran at once")
		}
		<-old.Done()
		if time.Sleep(time.Second); frames.Load() < 59 || s.Len() != 1 || s.Rooms()[0] != room {
			t.Errorf("%d frames, %d rooms", frames.Load(), s.Len())
		}
	})
}
