package scheduler

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

// mostPosted bounds the functions that wait for one room.
const mostPosted = 1024

// The bits of Room.state. A worker takes a plain room from 0 to running and back, and
// every other change is made under Scheduler.mu. Whoever sets running has the room to
// itself, until it calls release.
const (
	running = 1 << iota
	removed
	asleep
	idle      // its loop is on demand, and has no frame due
	mailed    // functions have been posted
	slow      // its frames get a goroutine each
	awaited   // its turn to be saved has come
	abandoned // a Drain has given up on the call that it is in
)

// A Room is a loop in a scheduler. Any goroutine may call its methods.
type Room struct {
	state  atomic.Int32
	begun  bool
	period time.Duration // of its frames, when last asked
	loop   *gameloop.Loop
	frame  func(gameloop.Frame) error

	scheduler *Scheduler
	name      string
	done      chan struct{}

	// Guarded by Scheduler.mu.
	err         error // final once done is closed
	mail        []func()
	successor   *Room              // was added with the same loop while this was ending
	due         time.Duration      // while it is parked
	parked      bool               // it is neither on the wheel nor in a batch
	probation   int8               // quick frames until it is no longer slow
	reported    bool               // as slow
	drain       *drain             // that waits for it
	stopWaiting context.CancelFunc // for the time of a request, while it is idle
	stopper     *stopper           // once its Context has been asked for
}

func (r *Room) is(bits int32) bool { return r.state.Load()&bits != 0 }

// A PanicError is the failure of a room whose frame panicked.
type PanicError struct {
	_ struct{}

	Value any    // what was passed to panic
	Stack []byte // of the goroutine, at the panic
}

// Error returns the value and the stack.
func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n\n%s", e.Value, e.Stack) }

// Unwrap returns the value, if it is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// An UnrunError is the failure of a room that still had functions posted to it.
type UnrunError struct {
	_ struct{}

	Err   error
	Posts int // that will never run
}

func (e *UnrunError) Error() string {
	return fmt.Sprintf("%d posted functions were not run: %v", e.Posts, e.Err)
}

// Unwrap returns Err.
func (e *UnrunError) Unwrap() error { return e.Err }

// Name returns the name given to [Scheduler.Add].
func (r *Room) Name() string { return r.name }

// Loop returns the room's loop, to steer it or read its statistics.
func (r *Room) Loop() *gameloop.Loop { return r.loop }

// Remove takes the room out of its scheduler. It does not wait, so a frame may
// remove its own room. A frame under way runs to its end: see [Room.Done].
// After a [Scheduler.Drain], it also gives the room up, so that it no longer counts as unsaved.
func (r *Room) Remove() {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.unsaved, r)
	if _, saving := s.saves[r]; s.draining && (saving || s.isStuck(r)) {
		r.abandon()
		r.drain.settle(r)
	}
	s.remove(r, nil)
}

// Post has f run as soon as the room is not in a frame, whether or not it is paused
// or asleep. It does not wait. Functions run one at a time, in order, so they and the
// frames need no lock between them. Each runs, even if the room is removed meanwhile,
// unless the room fails first, and then its error is an [*UnrunError]. A frame that is due
// runs between two of them.
//
// The error is [ErrRemoved], [ErrMailboxFull], or [ErrDraining] while the room is being saved.
func (r *Room) Post(f func()) error {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case f == nil:
		return fmt.Errorf("scheduler: the function posted to room %q is nil", r.name)
	case r.is(removed):
		return fmt.Errorf("%w: %q", ErrRemoved, r.name)
	case r.is(awaited):
		return fmt.Errorf("%w: room %q is being saved", ErrDraining, r.name)
	case len(r.mail) >= mostPosted:
		return fmt.Errorf("%w: room %q has %d functions waiting", ErrMailboxFull, r.name, mostPosted)
	}
	s.post(r, f)
	return nil
}

// Sleep stops the room's frames until Wake, at no cost in CPU. A pause, by contrast,
// keeps them coming. A frame under way runs to its end.
func (r *Room) Sleep() {
	r.scheduler.mu.Lock()
	defer r.scheduler.mu.Unlock()
	if r.state.Or(asleep)&removed == 0 {
		hook.Of(r.loop).Sleep()
	}
}

// Wake ends a sleep. The room goes on from where it was, as if the time slept had not passed.
func (r *Room) Wake() {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if !r.is(asleep) || r.is(removed) {
		return
	}
	hook.Of(r.loop).Wake()
	r.state.And(^asleep)
	s.unpark(r)
}

// unpark puts a room that was asleep or idle back on the wheel. The caller holds mu.
func (s *Scheduler) unpark(r *Room) {
	if r.wantsFrame() {
		now := s.clock.Now()
		r.parked = false
		s.file(entry{r, min(r.loop.Due(), now+r.period)}, now)
	}
}

// reconsider keeps a room off the wheel for as long as its loop idles.
func (r *Room) reconsider() {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.stopWaiting != nil {
		r.stopWaiting()
		r.stopWaiting = nil
	}
	due, idles := hook.Of(r.loop).IdleUntil()
	if !idles || due <= s.clock.Now() || r.is(removed) {
		if r.state.And(^idle)&idle != 0 {
			s.unpark(r)
		}
		return
	}
	if r.state.Or(idle); due != gameloop.Never {
		ctx, stop := context.WithCancel(context.Background())
		r.stopWaiting = stop
		go func() {
			if s.clock.SleepUntil(ctx, due) == nil {
				r.reconsider()
			}
		}()
	}
}

type stopper struct {
	ctx    context.Context //nolint:containedctx // It is the room's.
	cancel context.CancelFunc
}

// Context returns a context for whatever the room's frames, posted functions and save wait on. It
// ends with the room, with Run, or when a Drain gives up on the call under way. Ask for it in each call.
func (r *Room) Context() context.Context {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.stopper == nil {
		r.stopper = new(stopper)
		r.stopper.ctx, r.stopper.cancel = context.WithCancel(context.Background())
	}
	if s.stopped || r.is(abandoned) || r.ended() {
		r.stop()
	}
	return r.stopper.ctx
}

// stop ends the room's context. The caller holds mu.
func (r *Room) stop() {
	if r.stopper != nil {
		r.stopper.cancel()
	}
}

func (r *Room) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Done is closed once the room is removed and its last frame has ended.
func (r *Room) Done() <-chan struct{} { return r.done }

// Err returns why the room ended: its frame's error, a [*PanicError] or
// [ErrStopped]. It is nil until Done is closed, and after a plain Remove.
func (r *Room) Err() error {
	if !r.ended() {
		return nil
	}
	return r.err
}
