package scheduler

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop"
)

// mostPosted bounds the functions that wait for one room.
const mostPosted = 1024

// longestBackdating is the most game time that a room gains by waking.
const longestBackdating = 50 * time.Millisecond

// The bits of Room.state. A worker takes a plain room from 0 to running and back, and
// every other change is made under Scheduler.mu. Whoever sets running has the room to
// itself, until it calls release.
const (
	running = 1 << iota
	removed
	asleep
	mailed // functions have been posted
	slow   // its frames get a goroutine each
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
	unsaved   error // why its last call failed, set before done is closed

	// Guarded by Scheduler.mu.
	err       error // final once done is closed
	mail      []func()
	successor *Room         // was added with the same loop while this was ending
	due       time.Duration // while it is parked
	parked    bool          // it is neither on the wheel nor in a batch
	probation int8          // quick frames until it is no longer slow
	reported  bool          // as slow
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

// Name returns the name given to [Scheduler.Add].
func (r *Room) Name() string { return r.name }

// Loop returns the room's loop, to steer it or read its statistics.
func (r *Room) Loop() *gameloop.Loop { return r.loop }

// Remove takes the room out of its scheduler. It does not wait, so a frame may
// remove its own room. A frame under way runs to its end: see [Room.Done].
func (r *Room) Remove() {
	r.scheduler.mu.Lock()
	defer r.scheduler.mu.Unlock()
	r.scheduler.remove(r, nil)
}

// Post has f run as soon as the room is not in a frame, whether or not it is paused
// or asleep. It does not wait. Functions run one at a time, in order, so they and the
// frames need no lock between them. Each runs, even if the room is removed meanwhile,
// unless the room fails first: by a frame's error, or a panic in a frame or a function.
//
// It is an error to post to a room that has been removed, or that has 1024 waiting.
func (r *Room) Post(f func()) error {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case f == nil:
		return fmt.Errorf("scheduler: the function posted to room %q is nil", r.name)
	case r.is(removed):
		return fmt.Errorf("scheduler: room %q has been removed", r.name)
	case len(r.mail) >= mostPosted:
		return fmt.Errorf("scheduler: room %q has %d functions waiting", r.name, mostPosted)
	}
	s.post(r, f)
	return nil
}

// Sleep stops the room's frames until Wake, at no cost in CPU. A pause, by contrast,
// keeps them coming. A frame under way runs to its end.
func (r *Room) Sleep() {
	r.scheduler.mu.Lock()
	defer r.scheduler.mu.Unlock()
	r.state.Or(asleep)
}

// Wake ends a sleep. The next tick comes within a period, and the time slept is neither
// caught up nor dropped.
func (r *Room) Wake() {
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.state.And(^asleep)&asleep == 0 || !r.parked || r.is(removed) {
		return
	}
	// The waking frame has no tick. It is backdated to a phase that evens the load.
	now, period := s.clock.Now(), min(r.loop.FrameRate().Period(), longestBackdating)
	r.loop.Resync()
	r.loop.MarkBackground(true) // For its observers, the last frame has lasted through the sleep.
	r.loop.MarkBackground(false)
	r.parked, r.begun = false, false
	s.file(entry{r, s.wheel.spread(period, now) - period}, now)
}

// Done is closed once the room is removed and its last frame has ended.
func (r *Room) Done() <-chan struct{} { return r.done }

// Err returns why the room ended: its frame's error, a [*PanicError] or
// [ErrStopped]. It is nil until Done is closed, and after a plain Remove.
func (r *Room) Err() error {
	select {
	case <-r.done:
		return r.err
	default:
		return nil
	}
}
