package scheduler

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop/internal/stack"
)

const (
	// A batch spreads the cost of the lock. It is cut to about longestBatch of work, so
	// that only one that blocks is taken away by the watchdog.
	batchSize    = 128
	longestBatch = checkEvery / 4

	// Waking a second worker costs CPU, so it is done only for this much work.
	worthHelp = 200 * time.Microsecond

	// A busy worker yields this often, between batches, so that the server's
	// other goroutines need not wait for the runtime to preempt it.
	yieldEvery = 2 * time.Millisecond

	relieved = -1
)

// A worker runs batches of rooms. Whichever is free also does the waiting, so
// a wake-up is not handed from one goroutine to another.
type worker struct {
	// cursor is the room being run, or relieved once another worker has taken
	// the rest of the batch.
	cursor atomic.Int32
	batch  [batchSize]entry

	// Guarded by Scheduler.mu.
	tag     stack.Tag
	place   int // in the crew
	size    int
	began   time.Duration // the batch
	wary    bool          // it took over from another, and has yet to catch up
	watched bool          // its stand-in has been started, and has not yet run
}

// A crew is the workers. Scheduler.mu guards it.
type crew struct {
	workers []*worker
	retired []*worker     // to be used again
	cost    time.Duration // of a room's frame, on average

	idle   sync.Cond // workers with nothing to wait for
	idlers int
	alarm  int64 // the slot that a worker is sleeping until, or never

	// A clock's sleep ends early only with its context.
	run, nap context.Context //nolint:containedctx // See above.
	endNap   context.CancelFunc
}

func (c *crew) start(ctx context.Context) {
	c.run = ctx
	c.nap, c.endNap = context.WithCancel(ctx)
}

// rouse makes a worker look at the wheel.
func (c *crew) rouse() {
	if c.idlers > 0 {
		c.idle.Signal()
	} else if c.alarm != never {
		c.endNap()
		c.start(c.run)
	}
}

// hire puts a worker with no batch in a place.
func (c *crew) hire(place int) *worker {
	var w *worker
	if last := len(c.retired) - 1; last >= 0 {
		w, c.retired = c.retired[last], c.retired[:last]
	} else {
		w = new(worker)
	}
	w.place, w.size, c.workers[place] = place, 0, w
	return w
}

// work runs batches until Run ends or the worker is relieved. It takes over mu from the caller,
// who cannot defer the unlocking, as a room may end the goroutine.
func (s *Scheduler) work(ctx context.Context, w *worker) {
	stack.Tagged(func(tag stack.Tag) {
		w.tag = tag
		s.runBatches(ctx, w)
	})
}

func (s *Scheduler) runBatches(ctx context.Context, w *worker) {
	var busy time.Duration
	for w.size > 0 || s.fill(ctx, w) {
		now, stayed := s.runBatch(ctx, w)
		if !stayed {
			break
		}
		busy += now - w.began
		if s.wheel.waiting(now, 1) == 0 {
			busy = 0
		} else if busy > yieldEvery {
			busy = 0
			s.mu.Unlock()
			runtime.Gosched()
			s.mu.Lock()
		}
	}
	s.mu.Unlock()
}

// runBatch visits the worker's rooms, and lets go of mu meanwhile. It returns when that ended, and
// false if the worker was relieved.
func (s *Scheduler) runBatch(ctx context.Context, w *worker) (now time.Duration, stayed bool) {
	w.began = s.clock.Now()
	w.cursor.Store(0)
	s.watchdog.arm()
	if w.wary {
		s.startStandIn(ctx, w)
	}
	batch, now, ticked := w.batch[:w.size], w.began, false
	s.mu.Unlock()
	for i := range batch {
		e := &batch[i]
		ticked = e.visit(&now) || ticked
		if !w.cursor.CompareAndSwap(int32(i), int32(i+1)) {
			s.mu.Lock()
			s.retire(w, *e)
			return now, false
		}
	}
	s.mu.Lock()

	s.refile(batch, now)
	w.size = 0
	if ticked {
		s.progress = now
	}
	s.crew.cost += ((now-w.began)/time.Duration(len(batch)) - s.crew.cost) / 4
	return now, true
}

// fill waits for rooms that are due and gives the worker its share. It returns
// false when it is time to stop. The caller holds mu.
func (s *Scheduler) fill(ctx context.Context, w *worker) bool {
	for ctx.Err() == nil {
		now := s.clock.Now()
		due := s.wheel.waiting(now, batchSize*len(s.crew.workers)*8)
		if due == 0 {
			w.wary = false
			s.wait()
			continue
		}
		share := int(min(longestBatch/(s.crew.cost+1)+1, batchSize))
		if time.Duration(due)*s.crew.cost > worthHelp {
			share = min(share, (due+len(s.crew.workers)-1)/len(s.crew.workers))
			s.crew.idle.Signal()
		}
		w.size = s.wheel.take(w.batch[:share], now)
		return true
	}
	return false
}

// wait sleeps until the next slot, unless another worker already does.
func (s *Scheduler) wait() {
	slot := s.wheel.next()
	if slot >= s.crew.alarm {
		s.crew.idlers++
		s.crew.idle.Wait()
		s.crew.idlers--
		return
	}
	s.crew.alarm = slot
	nap, until := s.crew.nap, s.wheel.end(slot)
	s.mu.Unlock()
	// Its only error is the context's, which is only a reason to look again.
	_ = s.clock.SleepUntil(nap, until)
	s.mu.Lock()
	if s.crew.alarm == slot {
		s.crew.alarm = never
	}
}

// refile puts rooms back after a visit. The caller holds mu.
func (s *Scheduler) refile(batch []entry, now time.Duration) {
	for rest := batch; len(rest) > 0; {
		same := 1
		for same < len(rest) && rest[same].due == rest[0].due {
			same++
		}
		if rest[0].due != gone && !s.stopped {
			// A room with no cap waits for the next slot rather than spin.
			s.wheel.add(now+1, rest[:same]...)
		}
		rest = rest[same:]
	}
	clear(batch)
}
