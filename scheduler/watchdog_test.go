package scheduler

import (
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
	s.crew.workers = []*worker{{}} // It never gets to the room.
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

func TestOnlyAWorkerThatIsInARoomIsRelievedAndItsRestIsHandedOn(t *testing.T) {
	s, err := New(Config{Clock: new(looptest.Clock)})
	if err != nil {
		t.Fatal(err)
	}
	s.crew.workers = make([]*worker, 1)
	w, rooms := s.crew.hire(0), []*Room{{}, {}, {}}
	for i, room := range rooms {
		w.batch[i].room = room
	}
	w.size = len(rooms)
	w.cursor.Store(3)
	if s.relieve(w, 0) != nil {
		t.Fatal("a worker at the end of its batch was relieved")
	}
	w.cursor.Store(1)
	next := s.relieve(w, 0)
	_, away := s.watchdog.away[rooms[1]]
	if s.wheel.count != 1 || !away || next.size != 1 || next.batch[0].room != rooms[2] || s.crew.workers[0] != next {
		t.Errorf("%d rooms were filed, the stuck one is away: %v, and %d were handed on", s.wheel.count, away, next.size)
	}
	if s.relieve(w, 0) != nil || s.relieve(next, 0) != nil {
		t.Error("one was relieved twice, or before it ran")
	}
}
