package scheduler

import (
	"context"
	"time"
)

// There is one way to deal with a worker that a room holds up: it is left that room, and a new worker takes
// its place and the rest of its batch. The watchdog begins this, once rooms are late.
//
// Where many rooms block, the new worker soon blocks too, and a wait for the watchdog each time would add
// up. So until it has caught up it is wary: before each batch it starts a goroutine, its stand-in, which
// relieves it if it is still in a batch. Go runs the stand-in as soon as the worker blocks, and otherwise only
// if a CPU is idle. So there are as many goroutines as the blocking needs, and nothing has to guess at it.
//
// The caller of each function here holds mu.

// probation is how many quick frames a slow room needs to rejoin the rest.
const probation = 32

// relieve returns the worker that takes over from w, or nil if w is in no batch or has just moved on.
func (s *Scheduler) relieve(w *worker, now time.Duration) *worker {
	cursor := w.cursor.Load()
	if cursor == relieved || int(cursor) >= w.size || !w.cursor.CompareAndSwap(cursor, relieved) {
		return nil
	}
	s.refile(w.batch[:cursor], now)
	if stuck := w.batch[cursor].room; !stuck.ended() {
		s.watchdog.leave(stuck, absence{w.began, w.tag})
	}
	next, rest := s.crew.hire(w.place), w.batch[cursor+1:w.size]
	next.size, next.wary = copy(next.batch[:], rest), true
	next.cursor.Store(relieved) // There is nothing to take from it until it runs.
	clear(rest)
	return next
}

// startWorker gives a worker a goroutine.
func (s *Scheduler) startWorker(ctx context.Context, w *worker) {
	s.tasks.Go(func() {
		s.mu.Lock()
		s.work(ctx, w)
	})
}

func (s *Scheduler) startStandIn(ctx context.Context, w *worker) {
	if w.watched {
		return
	}
	w.watched = true
	s.tasks.Go(func() {
		s.mu.Lock()
		w.watched = false
		if next := s.relieve(w, s.clock.Now()); next != nil {
			s.work(ctx, next)
		} else {
			s.mu.Unlock()
		}
	})
}

// retire ends a worker that was relieved, now that its room has come back.
func (s *Scheduler) retire(w *worker, e entry) {
	s.welcomeBack(e, w.began)
	clear(w.batch[:w.size])
	if len(s.crew.retired) < batchSize {
		s.crew.retired = append(s.crew.retired, w)
	}
}

// welcomeBack files a room that has run off a worker since began, and judges its speed.
func (s *Scheduler) welcomeBack(e entry, began time.Duration) {
	r, now := e.room, s.clock.Now()
	delete(s.watchdog.away, r)
	if e.due == gone {
		return
	}
	s.progress = now
	switch {
	case now-began >= 2*checkEvery:
		r.probation = probation
		r.state.Or(slow)
	case r.probation > 1:
		r.probation--
	default:
		r.probation, r.reported = 0, false
		r.state.And(^slow)
	}
	s.file(e, now+1)
}
