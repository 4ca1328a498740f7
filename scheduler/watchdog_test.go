package scheduler

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// Virtual time stands still while the relay has a queue, so this one is built by hand.
func TestLongestWaitingLooksAtTheRelayToo(t *testing.T) {
	const onWheelAt, now = 50 * time.Millisecond, 100 * time.Millisecond
	for _, c := range []struct {
		name    string
		parked  bool
		due     time.Duration
		longest bool
	}{
		{"due before the wheel's first", true, onWheelAt / 2, true},
		{"due after it", true, now, false},
		{"queued only for its mail", false, onWheelAt / 2, false},
	} {
		var s Scheduler
		s.wheel.add(0, entry{room: new(Room), due: onWheelAt})
		queued := &Room{parked: c.parked, due: c.due}
		s.relay.queue = []*Room{queued}
		if room, due := s.longestWaiting(now); (room == queued) != c.longest || (due == c.due) != c.longest {
			t.Errorf("a room %s: the longest wait is since %v", c.name, due)
		}
	}
}

func TestTheRelayHelpsUntilAWorkerHasStartedAndIsFree(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, started := range []bool{false, true} {
		var s Scheduler
		s.crew.workers = []*worker{{}}
		if started {
			s.work(ended, s.crew.workers[0])
		}
		s.relay.helping, s.relay.helpTo = true, time.Second
		room := new(Room)
		room.state.Store(asleep) // so that it is taken but not run
		s.wheel.add(0, entry{room: room})
		if s.runLeg(); room.parked == started {
			t.Errorf("with a worker that has started: %v, the relay took a room: %v", started, room.parked)
		}
	}
}

func TestBeingBehindIsReportedAfterAHiccupButNotOften(t *testing.T) {
	const ms = time.Millisecond
	var reports []time.Duration
	clock := new(looptest.Clock)
	s, err := New(Config{Clock: clock, Report: func(_ *Room, err error) {
		if reports = append(reports, clock.Now()); !errors.Is(err, ErrBehind) || errors.Is(err, ErrSlow) {
			t.Errorf("reported %v", err)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	s.crew.workers = []*worker{{started: true}} // It never gets to the room.
	s.wheel.add(0, entry{room: new(Room)})
	for range 2500 {
		clock.Advance(10 * ms)
		s.check(t.Context())
		s.tasks.Wait()
	}
	// The room is first seen to be over SlowAfter late at 30 ms.
	if want := []time.Duration{280 * ms, 10280 * ms, 20280 * ms}; !slices.Equal(reports, want) {
		t.Errorf("reported at %v, want %v", reports, want)
	}
}

func TestALookoutRelievesAWorkerThatStaysInOneRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := New(Config{Clock: gameloop.StandardClock()})
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		s.crew.start(ctx)
		s.watchdog.start(func() {})
		// So many are in a batch that they cannot all be on a CPU.
		for range runtime.GOMAXPROCS(0) + 1 {
			w := &worker{started: true, size: 1, began: -checkEvery / 2}
			w.batch[0].room = new(Room)
			s.crew.workers = append(s.crew.workers, w)
		}
		first := s.crew.workers[0]
		s.check(ctx)
		for looks, want := range []int32{0, 0, relieved} {
			if synctest.Wait(); first.cursor.Load() != want {
				t.Errorf("after %d looks, its cursor is %d", looks, first.cursor.Load())
			}
			time.Sleep(lookEvery)
		}
		time.Sleep(time.Second)
		s.mu.Lock()
		if s.lookout.out {
			t.Error("the lookout stays out")
		}
		s.mu.Unlock()
		stop()
		s.shutDown()
	})
}
