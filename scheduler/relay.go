package scheduler

import (
	"github.com/gameloop-go/gameloop/internal/stack"
)

// A relay runs what is expected to block, so that no worker does: posted functions and
// slow rooms. Each runner starts the next before it attends to its own room. The
// next gets a CPU when the first blocks or ends, or if one is idle, so there are always
// as many goroutines as the blocking needs and hardly more.
type relay struct {
	queue   []*Room // each is claimed
	waiting bool    // a runner has been started, and has not yet looked at the queue
}

// enqueue hands over a room that the caller has claimed. The caller holds mu.
func (s *Scheduler) enqueue(r *Room) {
	s.relay.queue = append(s.relay.queue, r)
	s.startRunner()
}

func (s *Scheduler) startRunner() {
	if !s.relay.waiting {
		s.relay.waiting = true
		s.tasks.Go(func() { stack.Tagged(s.runLeg) })
	}
}

func (s *Scheduler) runLeg(tag stack.Tag) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.relay.waiting = false
	room := s.relay.queue[0]
	s.relay.queue[0], s.relay.queue = nil, s.relay.queue[1:]
	if len(s.relay.queue) > 0 {
		s.startRunner()
	}
	s.attend(room, tag)
}

// attend runs a room's frame, if it wants one, and then its mail until the next is due. The caller
// holds mu, which is let go meanwhile.
func (s *Scheduler) attend(r *Room, tag stack.Tag) {
	err := errGoexit
	defer func() {
		err = failure(err, recover())
		s.release(r, err)
	}()
	var frameErr error
	if r.wantsFrame() && !r.is(awaited) {
		frameErr = s.attendFrame(r, tag)
	}
	for due := false; len(r.mail) > 0 && !due && !failed(frameErr) && !r.is(abandoned); due = r.wantsFrame() && !r.is(awaited) {
		f := r.mail[0]
		if r.mail[0], r.mail = nil, r.mail[1:]; len(r.mail) == 0 {
			r.mail = nil
			r.state.And(^mailed)
		}
		s.away(r, tag, f)
	}
	err = frameErr
}

func (s *Scheduler) attendFrame(r *Room, tag stack.Tag) (err error) {
	e, began := entry{r, r.due}, s.clock.Now()
	r.parked = false
	s.away(r, tag, func() {
		now := began
		e.due, err = r.advance(e.due, &now)
	})
	if err == nil {
		s.welcomeBack(e, began)
	}
	return err
}

// away runs a room's code without mu, under the watchdog's eye.
func (s *Scheduler) away(r *Room, tag stack.Tag, code func()) {
	s.watchdog.leave(r, absence{s.clock.Now(), tag})
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		delete(s.watchdog.away, r)
	}()
	code()
}
