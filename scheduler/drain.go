package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/stack"
)

const (
	// With all the stuck ones too, saves stay well under 1,024 files and 600 threads.
	defaultSavesAtOnce = 128
	mostStuckSaves     = 384

	// A save counts as stuck after this, or after this share of the time that Drain was given.
	stuckAfter = time.Second
	stuckShare = 4

	// mostNamed keeps an error readable.
	mostNamed = 10
)

var errNotYetSaved = errors.New("it has not been saved yet")

// Drain makes Add fail from now on, and saves and ends every room, Config.SavesAtOnce at a time.
// A room plays until its turn. Then its posted functions run, then save, and after that nothing.
// With a nil save, rooms play on until they end by themselves.
//
// A room whose save fails, or has not begun when ctx ends, stays and plays on, and the next Drain tries
// it again. Drain returns once every room has had its turn, or when ctx ends, whatever is stuck. It returns
// nil only if no room is unsaved: see [Scheduler.Unsaved]. Called from a room's own code, it refuses at once.
func (s *Scheduler) Drain(ctx context.Context, save func(*Room) error) error {
	d := &drain{save: save, changed: make(chan struct{}, 1), stuckAfter: stuckAfter}
	if deadline, ok := ctx.Deadline(); ok {
		d.stuckAfter = max(min(stuckAfter, time.Until(deadline)/stuckShare), time.Millisecond)
	}
	if stack.IsInside("scheduler.(*Room).advance", "scheduler.(*Scheduler).away", "scheduler.(*Scheduler).saveRoom") {
		return errors.New("scheduler: Drain would wait for the frame, posted function or save that has called it; call it on another goroutine")
	}
	if err := s.beginDraining(); err != nil {
		return err
	}
	if s.takeDrainTurn(ctx) {
		s.run(ctx, d)
		<-s.drainTurn
	}

	unsaved := s.Unsaved()
	if len(unsaved) == 0 {
		return nil
	}
	var named []error
	for _, room := range slices.SortedFunc(maps.Keys(unsaved), func(a, b *Room) int { return cmp.Compare(a.name, b.name) })[:min(len(unsaved), mostNamed)] {
		named = append(named, fmt.Errorf("room %q: %w", room.name, unsaved[room]))
	}
	return fmt.Errorf("scheduler: %d rooms are unsaved: %w", len(unsaved), errors.Join(append(named, ctx.Err())...))
}

// Unsaved returns the rooms that have been neither saved nor given up since Drain was first called,
// each with the reason. That includes a room that has failed since, which can only be given up, with Remove.
func (s *Scheduler) Unsaved() map[*Room]error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.unsaved)
}

func (s *Scheduler) beginDraining() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return ErrStopped
	}
	for _, room := range s.rooms {
		if !s.draining && !room.is(removed) {
			s.unsaved[room] = errNotYetSaved
		}
	}
	s.draining = true
	return nil
}

// takeDrainTurn waits for any other Drain. With none, even a context that has ended gets the turn, to give up on stuck rooms.
func (s *Scheduler) takeDrainTurn(ctx context.Context) bool {
	select {
	case s.drainTurn <- struct{}{}:
		return true
	default:
	}
	select {
	case s.drainTurn <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// A drain is one call of Drain. Scheduler.mu guards it.
type drain struct {
	save       func(*Room) error
	stuckAfter time.Duration
	changed    chan struct{}

	rooms   []*Room
	next    int     // the first of rooms whose turn has not come
	ready   []*Room // claimed, and waiting for a place
	pending int     // rooms that have neither ended nor failed to save
}

// offer takes a room that is claimed, and has no mail.
func (d *drain) offer(r *Room) {
	d.ready = append(d.ready, r)
	d.signal()
}

// settle stops waiting for a room, if d is not nil.
func (d *drain) settle(r *Room) {
	if d != nil {
		r.drain, d.pending = nil, d.pending-1
		r.state.And(^awaited)
		d.signal()
	}
}

func (d *drain) signal() {
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

func (s *Scheduler) run(ctx context.Context, d *drain) {
	recheck := time.NewTicker(d.stuckAfter / 4)
	defer recheck.Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, room := range s.rooms {
		room.drain, d.rooms, d.pending = d, append(d.rooms, room), d.pending+1
	}
	for d.pending > 0 && ctx.Err() == nil {
		s.startSaves(d)
		s.mu.Unlock()
		select {
		case <-d.changed:
		case <-recheck.C:
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
	s.giveUp(d, ctx.Err())
}

// startSaves fills the free places. A room that is in a call takes none, until its release offers it.
func (s *Scheduler) startSaves(d *drain) {
	now, free := s.clock.Now(), s.config.SavesAtOnce
	for _, began := range s.saves {
		if now-began < d.stuckAfter {
			free--
		}
	}
	for free = min(free, s.config.SavesAtOnce+mostStuckSaves-len(s.saves)); d.save != nil && free > 0; {
		switch {
		case len(d.ready) > 0:
			room := d.ready[0]
			if d.ready = d.ready[1:]; room.is(removed) {
				s.release(room, nil)
				continue
			}
			s.saves[room], free = now, free-1
			s.tasks.Go(func() { s.saveRoom(d, room) })
		case d.next < len(d.rooms):
			room := d.rooms[d.next]
			if d.next++; room.drain == d && room.state.Or(awaited|running)&running == 0 {
				d.offer(room)
			}
		default:
			return
		}
	}
}

func (s *Scheduler) saveRoom(d *drain, r *Room) {
	err := errGoexit
	defer func() {
		err = failure(err, recover())
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.saves, r)
		if _, counts := s.unsaved[r]; err != nil && counts {
			s.unsaved[r] = err
		}
		switch {
		case err == nil:
			delete(s.unsaved, r)
			s.remove(r, nil)
		case r.drain == d:
			d.settle(r)
		case r.drain == nil || r.drain.save == nil: // Otherwise a later Drain waits to try again.
			r.state.And(^awaited)
		}
		s.release(r, nil)
	}()
	err = d.save(r)
}

// giveUp lets go of the rooms that are still pending, and tells those that are stuck to stop.
func (s *Scheduler) giveUp(d *drain, reason error) {
	for room := range s.watchdog.away {
		for stuck := s.isStuck(room); stuck && room != nil; room = room.successor {
			room.abandon()
		}
	}
	for _, room := range d.rooms {
		if room.drain != d {
			continue
		}
		_, saving := s.saves[room]
		why := fmt.Errorf("its turn had not come: %w", reason)
		switch {
		case saving:
			why = fmt.Errorf("its save had not returned: %w", reason)
			room.abandon()
		case room.is(abandoned):
			why = fmt.Errorf("a frame or a posted function had not returned: %w", reason)
		case d.save == nil:
			why = fmt.Errorf("it was still playing: %w", reason)
		}
		if _, counts := s.unsaved[room]; counts {
			s.unsaved[room] = why
		}
		if room.drain = nil; !saving { // Posts stay out of a save, which may yet succeed.
			room.state.And(^awaited)
		}
	}
	for _, room := range d.ready {
		s.release(room, nil)
	}
}

// isStuck reports whether a room has been in one frame or posted function for over SlowAfter.
func (s *Scheduler) isStuck(r *Room) bool {
	absent, away := s.watchdog.away[r]
	return away && s.clock.Now()-absent.since > s.config.SlowAfter
}

// abandon tells the call under way to stop, and lets Run return without it.
func (r *Room) abandon() {
	r.state.Or(abandoned)
	r.stop()
	r.scheduler.quieter.Broadcast()
}
