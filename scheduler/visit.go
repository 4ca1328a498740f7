package scheduler

import (
	"errors"
	"runtime/debug"
	"time"

	"github.com/gameloop-go/gameloop/internal/hook"
)

var errGoexit = errors.New("the frame called runtime.Goexit")

// gone is the due time of an entry that is not to be filed again.
const gone = time.Duration(-1 << 63)

// visit moves the entry on, and now to the end of its frame. It reports whether one ran and the room lives.
func (e *entry) visit(now *time.Duration) bool {
	wasDue := e.due <= *now
	e.due = e.room.visit(e.due, now)
	return wasDue && e.due != gone
}

// visit runs a plain room's frame if it is due, and returns when the next one is.
func (r *Room) visit(due time.Duration, now *time.Duration) (next time.Duration) {
	if !r.state.CompareAndSwap(0, running) {
		s := r.scheduler
		s.mu.Lock()
		defer s.mu.Unlock()
		s.park(r, due)
		return gone
	}
	err := errGoexit
	defer func() {
		if err == nil && r.state.CompareAndSwap(running, 0) {
			return
		}
		err = failure(err, recover())
		s := r.scheduler
		s.mu.Lock()
		defer s.mu.Unlock()
		s.release(r, err)
	}()
	next, err = r.advance(due, now)
	return next
}

func (r *Room) advance(due time.Duration, now *time.Duration) (next time.Duration, err error) {
	start := *now
	if r.begun && due > start {
		// It was visited early, in case its rate has changed.
		due = r.nextVisit(start)
	}
	if due > start {
		return due, nil
	}
	backdated := time.Duration(0)
	if r.begun && start-due >= r.period {
		due = min(max(due, r.loop.Due()), start) // A short sleep may have put it off.
	}
	if !r.begun || start-due >= r.period {
		backdated, r.begun = start-r.inPhase(due, start), true
	}
	frame, ok := r.loop.AdvanceTo(start - backdated)
	if !ok {
		return r.nextVisit(start), nil
	}
	err = r.frame(frame)
	*now = r.loop.Now()
	next, idles := hook.Of(r.loop).EndFrame(*now - backdated)
	if idles {
		r.reconsider()
	}
	return next, err
}

// nextVisit returns when a room is due. One that idles is visited once more, to be parked.
func (r *Room) nextVisit(now time.Duration) time.Duration {
	due, idles := hook.Of(r.loop).IdleUntil()
	if idles && due > now {
		r.reconsider()
		return min(due, now+r.period+time.Millisecond)
	}
	return due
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

// failure returns what ended a call early, given what recover said.
func failure(err error, panicked any) error {
	if panicked != nil {
		return &PanicError{Value: panicked, Stack: debug.Stack()}
	}
	return err
}

// failed tells a failure from a room's own end. A panic is one whatever its value.
func failed(err error) bool {
	var panicked *PanicError
	return err != nil && (!errors.Is(err, ErrFinished) || errors.As(err, &panicked))
}

// The caller of each function below holds mu.

// park keeps a room that was due off the wheel, for the relay or for Wake.
func (s *Scheduler) park(r *Room, due time.Duration) {
	r.parked, r.due = true, due
	if r.wantsFrame() {
		s.claim(r)
	}
}

func (r *Room) wantsFrame() bool { return r.parked && !r.is(asleep|idle|removed) }

func (s *Scheduler) post(r *Room, f func()) {
	r.mail = append(r.mail, f)
	r.state.Or(mailed)
	s.claim(r)
}

// claim gives a room to the relay. If it is running, its release will.
func (s *Scheduler) claim(r *Room) {
	if r.state.Or(running)&running == 0 {
		s.enqueue(r)
	}
}

// release ends a turn of running a room, which failed unless err is nil.
func (s *Scheduler) release(r *Room, err error) {
	if err != nil {
		r.state.Or(removed)
		r.err = nil
	}
	if failed(err) {
		if len(r.mail) > 0 {
			err = &UnrunError{Err: err, Posts: len(r.mail)}
		}
		r.mail, r.err = nil, err
		s.report(r, err)
	}
	if r.state.And(^abandoned)&abandoned != 0 {
		r.stopper = nil // Its next call starts afresh.
	}
	switch {
	case len(r.mail) > 0:
		s.enqueue(r)
	case r.is(removed):
		s.finish(r)
	case r.is(awaited):
		r.drain.offer(r)
	case r.wantsFrame():
		s.enqueue(r)
	default:
		r.state.And(^running)
	}
}

// remove ends a room with err, once it is not running.
func (s *Scheduler) remove(r *Room, err error) {
	before := r.state.Or(removed | running)
	if before&removed == 0 {
		r.err = err
	}
	if before&running == 0 {
		s.finish(r)
	}
}

// finish is called once for each room, which stays running for good.
func (s *Scheduler) finish(r *Room) {
	delete(s.watchdog.away, r)
	if r.is(asleep) {
		hook.Of(r.loop).Wake() // for whoever drives it next
	}
	if _, unsaved := s.unsaved[r]; unsaved && r.err != nil {
		s.unsaved[r] = r.err
	} else {
		delete(s.unsaved, r)
	}
	if r.stopWaiting != nil {
		r.stopWaiting()
	}
	r.drain.settle(r)
	r.stop()
	close(r.done)
	s.quieter.Broadcast()
	if r.successor != nil {
		s.release(r.successor, nil)
	} else {
		hook.Of(r.loop).SetInRoom(false)
		hook.Of(r.loop).SetWaker(nil)
		delete(s.rooms, r.loop)
	}
}
