package scheduler

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/stack"
)

// A relay runs what might block: posted functions, slow rooms, and rooms that a blocked
// one has held up. Each runner starts the next before it attends to its own room. The
// next gets a CPU when the first blocks or ends, or if one is idle, so there are always
// as many goroutines as the blocking needs and hardly more.
type relay struct {
	queue   []*Room // each is claimed
	waiting bool    // a runner has been started, and has not yet looked at the queue

	// Rooms that were due by helpTo are taken from the wheel too, while no worker is free.
	helping bool
	helpTo  time.Duration
}

// enqueue hands over a room that the caller has claimed. The caller holds mu.
func (s *Scheduler) enqueue(r *Room) {
	s.relay.queue = append(s.relay.queue, r)
	s.startRunner()
}

func (s *Scheduler) startRunner() {
	if !s.relay.waiting {
		s.relay.waiting = true
		s.tasks.Go(s.runLeg)
	}
}

func (s *Scheduler) runLeg() {
	label := stack.NewLabel()
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.relay.helping && len(s.relay.queue) == 0 {
		var one [1]entry
		s.relay.helping = s.crew.allBusy() && s.wheel.take(one[:], s.relay.helpTo) > 0
		if s.relay.helping {
			s.park(one[0].room, one[0].due)
		}
	}
	s.relay.waiting = false
	if len(s.relay.queue) == 0 {
		return
	}
	room := s.relay.queue[0]
	s.relay.queue[0], s.relay.queue = nil, s.relay.queue[1:]
	if s.relay.helping || len(s.relay.queue) > 0 {
		s.startRunner()
	}
	s.attend(room, label)
}

// attend runs a room's frame, if it wants one, and then its mail. The caller holds mu,
// which is let go meanwhile.
func (s *Scheduler) attend(r *Room, label stack.Label) {
	mail, e, began := r.mail, entry{r, gone}, s.clock.Now()
	if r.wantsFrame() {
		r.parked, e.due = false, r.due
	}
	r.mail = nil
	r.state.And(^mailed)
	s.watchdog.leave(r, absence{began, label})
	s.mu.Unlock()

	err := errGoexit
	defer func() {
		err = failure(err, recover())
		s.mu.Lock()
		s.welcomeBack(e, began)
		s.release(r, err)
	}()
	var frameErr error
	if e.due != gone {
		now := began
		e.due, frameErr = r.advance(e.due, &now)
	}
	if !failed(frameErr) {
		for _, f := range mail {
			f()
		}
	}
	err = frameErr
}
