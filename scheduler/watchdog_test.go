package scheduler

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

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
