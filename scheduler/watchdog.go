package scheduler

import (
	"context"
	"fmt"
	"time"
)

const (
	// A worker found in the same frame at two checks in a row is replaced.
	checkEvery = 5 * time.Millisecond

	// probation is how many quick frames a slow room needs to rejoin the rest.
	probation = 32

	// longestSoloSleep matches the wheel's rim.
	longestSoloSleep = 250 * time.Millisecond
)

// A solo is the state of a room on a goroutine of its own. Scheduler.mu guards it.
type solo struct {
	began    time.Duration
	busy     bool
	reported bool
}

func (s *Scheduler) watch(ctx context.Context) {
	timer := time.NewTimer(checkEvery)
	defer timer.Stop()
	for s.check(ctx) {
		timer.Reset(checkEvery)
		select {
		case <-timer.C:
		case <-ctx.Done():
			return
		}
	}
}

// check rescues stuck workers' rooms and reports slow ones.
func (s *Scheduler) check(ctx context.Context) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.rooms) == 0 && !s.stopped {
		s.populated.Wait()
	}
	if s.stopped {
		return false
	}
	now := s.clock.Now()
	for i, w := range s.workers {
		cursor := w.cursor.Load()
		if int(cursor) < w.size && cursor == w.seenCursor && w.cursor.CompareAndSwap(cursor, abandoned) {
			s.rescue(ctx, w.batch[:w.size], int(cursor), now)
			s.workers[i] = s.startWorker(ctx)
		}
		w.seenCursor = cursor
	}
	for room, solo := range s.alone {
		if solo.busy && !solo.reported && now-solo.began > s.config.SlowAfter {
			solo.reported = true
			s.report(room, fmt.Errorf("%w: a frame has run for over %v", ErrSlow, s.config.SlowAfter))
		}
		if room.state.Load() == removed {
			delete(s.alone, room)
		}
	}
	return true
}

// rescue leaves the stuck room to the old worker. Each room behind it gets a
// goroutine for one frame, in case many are about to block on the same thing.
func (s *Scheduler) rescue(ctx context.Context, batch []entry, stuck int, now time.Duration) {
	s.refile(batch[:stuck], now)
	s.alone[batch[stuck].room] = &solo{began: now - checkEvery, busy: true}
	for _, e := range batch[stuck+1:] {
		s.alone[e.room] = new(solo)
		s.tasks.Go(func() { s.runAlone(ctx, e, false) })
	}
}

// runAlone drives one room until its frames are quick enough to share a worker.
func (s *Scheduler) runAlone(ctx context.Context, e entry, slow bool) {
	quickNeeded := 1
	if slow {
		quickNeeded = probation
		s.noteEnd(e.room, true)
	}
	for quickNeeded > 0 && e.due != gone {
		if s.clock.SleepUntil(ctx, min(e.due, s.clock.Now()+longestSoloSleep)) != nil {
			return
		}
		began := s.noteStart(e.room)
		if quickNeeded--; s.noteEnd(e.room, e.visit(began))-began >= checkEvery {
			quickNeeded = probation
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.alone, e.room)
	if e.due != gone {
		s.file(e, s.clock.Now())
	}
}

// noteStart records that a lone room's frame is beginning, and returns the time.
func (s *Scheduler) noteStart(room *Room) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.Now()
	if solo := s.alone[room]; solo != nil {
		solo.busy, solo.began = true, now
	}
	return now
}

func (s *Scheduler) noteEnd(room *Room, ticked bool) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.Now()
	if solo := s.alone[room]; solo != nil {
		solo.busy = false
	}
	if ticked {
		s.progress = now
	}
	return now
}
