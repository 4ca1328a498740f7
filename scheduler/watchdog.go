package scheduler

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"

	"github.com/gameloop-go/gameloop/internal/stack"
)

const (
	// A worker that has been at one batch for this long is relieved of it.
	checkEvery = 2 * time.Millisecond

	// probation is how many quick frames a slow room needs to rejoin the rest.
	probation = 32

	// Lateness is reported once it has outlasted a hiccup of the machine.
	behindAfter = 250 * time.Millisecond
	behindEvery = 10 * time.Second
)

// A watchdog notices blocked workers and slow rooms. Its timer runs only while there
// is work under way. Scheduler.mu guards it.
type watchdog struct {
	timer *time.Timer
	armed bool
	away  map[*Room]absence // running off a worker

	behind   bool
	reportAt time.Duration // if it is still behind then
	running  [1]metrics.Sample
}

// An absence says since when a room has been running, and on which goroutine.
type absence struct {
	since time.Duration
	label stack.Label
}

func (w *watchdog) start(check func()) {
	w.timer, w.armed, w.reportAt = time.AfterFunc(checkEvery, check), true, gone
	w.running[0].Name = "/sched/goroutines/running:goroutines"
}

func (w *watchdog) arm() {
	if !w.armed && w.timer != nil {
		w.armed = true
		w.timer.Reset(checkEvery)
	}
}

func (w *watchdog) leave(r *Room, a absence) {
	w.away[r] = a
	w.arm()
}

// runningGoroutines counts those that are on a CPU, the caller included.
func (w *watchdog) runningGoroutines() int {
	metrics.Read(w.running[:])
	return int(w.running[0].Value.Uint64())
}

func (s *Scheduler) check(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	now := s.clock.Now()
	s.watchdog.armed = false

	// If every worker is in a batch, and yet they are not all on a CPU, one is blocked.
	late := s.wheel.waiting(now-checkEvery/2, 1) > 0
	if late && s.crew.allBusy() && s.watchdog.runningGoroutines() <= len(s.crew.workers) {
		s.relay.helping, s.relay.helpTo = true, now
		s.startRunner()
	}
	for i, w := range s.crew.workers {
		if w.size > 0 && now-w.began >= checkEvery/2 && s.workerIsBlocked() {
			s.postLookout(ctx, now)
		}
		if w.size > 0 && now-w.began >= checkEvery && s.relieve(w, now) {
			s.crew.workers[i] = s.startWorker(ctx)
		}
		if late || w.size > 0 {
			s.watchdog.arm()
		}
	}
	s.reportSlow(now)
	s.reportBehind(now)
}

// relieve leaves a worker only the room that it is in, unless it has just moved on.
func (s *Scheduler) relieve(w *worker, now time.Duration) bool {
	cursor := w.cursor.Load()
	if int(cursor) == w.size || !w.cursor.CompareAndSwap(cursor, relieved) {
		return false
	}
	s.refile(w.batch[:cursor], now)
	if stuck := w.batch[cursor].room; !stuck.ended() {
		s.watchdog.leave(stuck, absence{w.began, w.label})
	}
	for _, e := range w.batch[cursor+1 : w.size] {
		s.park(e.room, e.due)
	}
	return true
}

// welcomeBack files a room that has run off a worker since began, and judges its speed.
// The caller holds mu.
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

func (s *Scheduler) reportSlow(now time.Duration) {
	var slow map[*Room]absence
	for room, a := range s.watchdog.away {
		switch {
		case room.reported:
		case now-a.since > s.config.SlowAfter:
			if slow == nil {
				slow = map[*Room]absence{}
			}
			room.reported, slow[room] = true, a
		default:
			s.watchdog.arm()
		}
	}
	if slow != nil {
		s.tasks.Go(func() { s.reportStacks(slow) })
	}
}

// reportStacks takes one snapshot for all the rooms, and holds no lock over it.
func (s *Scheduler) reportStacks(slow map[*Room]absence) {
	snapshot, err := stack.Take(true)
	for room, a := range slow {
		where := "it ended before its stack was read"
		if err != nil {
			where = err.Error()
		} else if found, ok := snapshot.Labelled(a.label, "scheduler.(*Room).visit", "scheduler.(*Scheduler).attend"); ok {
			where = "it is in " + found.String()
		}
		s.mu.Lock()
		s.report(room, fmt.Errorf("%w: a frame or a posted function has run for over %v; %s", ErrSlow, s.config.SlowAfter, where))
		s.mu.Unlock()
	}
}

func (s *Scheduler) reportBehind(now time.Duration) {
	w, wasBehind := &s.watchdog, s.watchdog.behind
	room, due := s.longestWaiting(now)
	w.behind = now-due > s.config.SlowAfter
	switch {
	case !w.behind:
	case !wasBehind:
		w.reportAt = max(w.reportAt, now+behindAfter)
	case now >= w.reportAt:
		w.reportAt = now + behindEvery
		s.report(room, fmt.Errorf("%w: it is %v late, and there are %d rooms", ErrBehind, (now-due).Round(time.Millisecond), len(s.rooms)))
	}
}

// longestWaiting returns a room at the head of the relay or the wheel, and since when it has been due.
func (s *Scheduler) longestWaiting(now time.Duration) (room *Room, due time.Duration) {
	room, due = s.wheel.first(now)
	if queue := s.relay.queue; len(queue) > 0 && queue[0].wantsFrame() && queue[0].due < due {
		return queue[0], queue[0].due
	}
	return room, due
}
