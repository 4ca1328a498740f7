package scheduler

import (
	"context"
	"time"
)

// The watchdog's timer is Go's, and takes 2 to 4 ms to find a blocked worker. Where many rooms block, the
// replacement soon blocks too, and those delays add up for the rooms behind. So for as long as workers keep
// blocking, a lookout on the precise clock finds each within two of its looks.
const (
	lookEvery = 150 * time.Microsecond
	lookFor   = 50 * time.Millisecond // after the last one
)

// A lookout is at work until a time. Scheduler.mu guards it.
type lookout struct {
	until time.Duration
	out   bool
}

// A whereabouts tells one frame of a worker from the next.
type whereabouts struct {
	began  time.Duration
	cursor int32
}

// workerIsBlocked reports whether fewer goroutines are on a CPU, beside the caller, than workers are in a batch.
func (s *Scheduler) workerIsBlocked() bool {
	busy := 0
	for _, w := range s.crew.workers {
		if w.size > 0 {
			busy++
		}
	}
	return s.watchdog.runningGoroutines() <= busy
}

func (s *Scheduler) postLookout(ctx context.Context, now time.Duration) {
	if s.lookout.until = now + lookFor; !s.lookout.out {
		s.lookout.out = true
		s.tasks.Go(func() {
			for next, more := now, true; more; next, more = s.look(ctx) {
				_ = s.clock.SleepUntil(ctx, next+lookEvery) // look sees the context's end.
			}
		})
	}
}

func (s *Scheduler) look(ctx context.Context) (now time.Duration, more bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now = s.clock.Now()
	if s.lookout.out = now < s.lookout.until && ctx.Err() == nil; !s.lookout.out {
		return now, false
	}
	for i, w := range s.crew.workers {
		before := w.seen
		if w.seen = (whereabouts{w.began, w.cursor.Load()}); w.size > 0 && w.seen == before && s.workerIsBlocked() && s.relieve(w, now) {
			s.crew.workers[i], s.lookout.until = s.startWorker(ctx), now+lookFor
		}
	}
	return now, true
}
