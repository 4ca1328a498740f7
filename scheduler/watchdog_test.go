package scheduler

import (
	"context"
	"testing"
	"time"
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
