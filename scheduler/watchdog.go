package scheduler

import (
	"context"
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop/internal/stack"
)

const (
	// A worker is relieved once it has been at one batch for this long, or rooms are half as late.
	checkEvery = 2 * time.Millisecond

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
}

// An absence says since when a room has been running, and on which goroutine.
type absence struct {
	since time.Duration
	tag   stack.Tag
}

func (w *watchdog) start() {
	w.timer, w.armed, w.reportAt = time.NewTimer(checkEvery), true, gone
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

// watch makes the checks until ctx ends. It runs on Run's goroutine, so that the workers that it
// starts inherit the caller's profiler labels.
func (s *Scheduler) watch(ctx context.Context) {
	for {
		select {
		case <-s.watchdog.timer.C:
			s.check(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (s *Scheduler) check(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.Now()
	s.watchdog.armed = false

	late := s.wheel.waiting(now-checkEvery/2, 1) > 0
	if late {
		s.crew.idle.Signal()
	}
	for _, w := range s.crew.workers {
		if w.size > 0 && (late || now-w.began >= checkEvery) {
			if next := s.relieve(w, now); next != nil {
				s.startWorker(ctx, next)
			}
		}
		if late || w.size > 0 {
			s.watchdog.arm()
		}
	}
	s.reportSlow(now)
	s.reportBehind(now)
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
		} else if found, ok := snapshot.Tagged(a.tag, "scheduler.(*Room).visit", "scheduler.(*Scheduler).attend"); ok {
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
