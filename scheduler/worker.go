package scheduler

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// batchSize spreads the cost of the lock, and bounds the rooms that one
	// blocked frame can hold up before the watchdog steps in.
	batchSize = 128

	// Waking a second worker costs CPU, so it is done only for this much work.
	worthHelp = 200 * time.Microsecond

	// longestSleep bounds the wait of a new room when every worker is asleep.
	longestSleep = time.Second / 60

	// A busy worker yields this often, between batches, so that the server's
	// other goroutines need not wait for the runtime to preempt it.
	yieldEvery = 2 * time.Millisecond

	// Reading the clock would be a large part of frames this cheap, so a run of
	// them shares one reading.
	cheapFrame = time.Microsecond
	cheapRun   = 8

	abandoned = -1
)

// A worker runs batches of rooms. Whichever is free also does the waiting, so
// a wake-up is not handed from one goroutine to another.
type worker struct {
	// cursor is the room being run, or abandoned once the watchdog has taken
	// the rest of the batch away.
	cursor atomic.Int32
	batch  [batchSize]entry

	// Guarded by Scheduler.mu.
	size       int
	seenCursor int32 // by the watchdog, in this batch
}

func (s *Scheduler) startWorker(ctx context.Context) *worker {
	w := new(worker)
	s.tasks.Go(func() { s.work(ctx, w) })
	return w
}

func (s *Scheduler) work(ctx context.Context, w *worker) {
	var busy time.Duration
	s.mu.Lock()
	for s.fill(ctx, w) {
		batch, cheap := w.batch[:w.size], s.cost < cheapFrame
		s.mu.Unlock()

		began := s.clock.Now()
		now, ticked := began, false
		for i := range batch {
			e := &batch[i]
			prefetchAhead(batch, i)
			ticked = e.visit(now) || ticked
			if !w.cursor.CompareAndSwap(int32(i), int32(i+1)) {
				s.runAlone(ctx, *e, true)
				return
			}
			if !cheap || i%cheapRun == cheapRun-1 || i == len(batch)-1 {
				now = s.clock.Now()
			}
		}

		s.mu.Lock()
		s.refile(batch, now)
		if w.size = 0; ticked {
			s.progress = now
		}
		s.cost += ((now-began)/time.Duration(len(batch)) - s.cost) / 4
		if busy += now - began; busy > yieldEvery && s.wheel.waiting(now, 1) > 0 {
			busy = 0
			s.mu.Unlock()
			runtime.Gosched()
			s.mu.Lock()
		}
	}
	s.mu.Unlock()
}

// fill waits for rooms that are due and gives the worker its share. It returns
// false when it is time to stop. The caller holds mu.
func (s *Scheduler) fill(ctx context.Context, w *worker) bool {
	for !s.stopped && ctx.Err() == nil {
		now := s.clock.Now()
		due := s.wheel.waiting(now, batchSize*len(s.workers)*8)
		if due == 0 {
			s.wait(ctx, now)
			continue
		}
		share := batchSize
		if time.Duration(due)*s.cost > worthHelp {
			share = min(share, (due+len(s.workers)-1)/len(s.workers))
			s.idle.Signal()
		}
		w.size, w.seenCursor = s.wheel.take(w.batch[:share], now), abandoned
		w.cursor.Store(0)
		return true
	}
	return false
}

// wait sleeps until the next slot, unless another worker already does.
func (s *Scheduler) wait(ctx context.Context, now time.Duration) {
	slot := s.wheel.next()
	if slot >= s.alarm {
		s.idle.Wait()
		return
	}
	slot = min(slot, s.wheel.slotOf(now+longestSleep))
	s.alarm = slot
	until := s.wheel.end(slot)
	s.mu.Unlock()
	// Its only error is the context's, which the caller checks.
	_ = s.clock.SleepUntil(ctx, until)
	s.mu.Lock()
	if s.alarm == slot {
		s.alarm = never
	}
}

// refile puts rooms back after a visit. The caller holds mu.
func (s *Scheduler) refile(batch []entry, now time.Duration) {
	for rest := batch; len(rest) > 0; {
		same := 1
		for same < len(rest) && rest[same].due == rest[0].due {
			same++
		}
		if rest[0].due != gone {
			// A room with no cap waits for the next slot rather than spin.
			s.wheel.add(now+1, rest[:same]...)
		}
		rest = rest[same:]
	}
	clear(batch)
}
