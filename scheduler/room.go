package scheduler

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop"
)

// The bits of Room.state. Whoever leaves a room removed and not running finishes it.
const (
	running = 1 << iota
	removed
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
	err       error // set before done is closed
}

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

var errGoexit = errors.New("the frame called runtime.Goexit")

// Name returns the name given to [Scheduler.Add].
func (r *Room) Name() string { return r.name }

// Loop returns the room's loop, to steer it or read its statistics.
func (r *Room) Loop() *gameloop.Loop { return r.loop }

// Remove takes the room out of its scheduler. It does not wait, so a frame may
// remove its own room. A frame under way runs to its end: see [Room.Done].
func (r *Room) Remove() {
	// Holding the lock keeps Run from returning before the room is finished.
	r.scheduler.mu.Lock()
	defer r.scheduler.mu.Unlock()
	if r.state.Or(removed) == 0 {
		r.scheduler.finish(r, nil)
	}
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

// finish is called once for each room, with mu held.
func (s *Scheduler) finish(r *Room, err error) {
	delete(s.rooms, r.loop)
	r.err = err
	close(r.done)
}

// gone is the next due time of a room that has ended.
const gone = time.Duration(-1 << 63)

// visit moves the entry on, and reports whether a frame ran and the room lives.
func (e *entry) visit(now time.Duration) bool {
	wasDue := e.due <= now
	e.due = e.room.visit(e.due, now)
	return wasDue && e.due != gone
}

// visit runs the room's frame if it is due, and returns when the next one is.
func (r *Room) visit(due, now time.Duration) (next time.Duration) {
	if !r.state.CompareAndSwap(0, running) {
		return gone
	}
	err := errGoexit
	defer func() {
		if err != nil || !r.state.CompareAndSwap(running, 0) {
			next = gone
			r.end(err, recover())
		}
	}()
	next, err = r.advance(due, now)
	return next
}

func (r *Room) advance(due, now time.Duration) (next time.Duration, err error) {
	if r.begun && due > now {
		// It was visited early, in case its rate has changed.
		due = r.loop.Due()
	}
	if due > now {
		return due, nil
	}
	if !r.begun || now-due >= r.period {
		now, r.begun = r.inPhase(due, now), true
	}
	if frame, ok := r.loop.AdvanceTo(now); ok {
		err = r.frame(frame)
	}
	return r.loop.Due(), err
}

// inPhase backdates a frame from which the loop will count its deadlines: the
// first, or one a whole period late. Otherwise one hiccup of the machine would
// leave every room due at the same moment.
func (r *Room) inPhase(due, now time.Duration) time.Duration {
	rate := r.loop.FrameRate()
	if r.period = rate.Period(); r.period == 0 || r.begun && now-due < r.period {
		return now
	}
	period := float64(time.Second) / rate.Hz()
	return due + time.Duration(float64(int64(float64(now-due)/period))*period)
}

// end removes a room that is running.
func (r *Room) end(err error, panicked any) {
	if panicked != nil {
		err = &PanicError{Value: panicked, Stack: debug.Stack()}
	} else if errors.Is(err, ErrFinished) {
		err = nil
	}
	s := r.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	r.state.Store(removed)
	s.finish(r, err)
	if err != nil {
		s.report(r, err)
	}
}

// report never lets a slow Report hold up the rooms.
func (s *Scheduler) report(r *Room, err error) { s.tasks.Go(func() { s.config.Report(r, err) }) }
