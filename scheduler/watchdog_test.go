package scheduler

import (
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
