package wait

import (
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// shortSpinLimit covers a critical timer and the wake-up of its thread.
const shortSpinLimit = 500 * time.Microsecond

// A kqueue holds a critical timer, which macOS does not coalesce with others,
// and a user event to interrupt it. The timer is relative, as an absolute one
// follows the wall clock.
type kqueue struct {
	fd              int
	changes, events [1]unix.Kevent_t
}

func openSystemAlarm() (alarm, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, fmt.Errorf("kqueue: %w", err)
	}
	unix.CloseOnExec(fd)
	bell := []unix.Kevent_t{{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD | unix.EV_CLEAR}}
	if _, err := unix.Kevent(fd, bell, nil, nil); err != nil {
		return nil, errors.Join(fmt.Errorf("kevent: %w", err), unix.Close(fd))
	}
	return &kqueue{fd: fd}, nil
}

func (k *kqueue) sleep(d time.Duration, rung *atomic.Bool) error {
	if rung.Load() {
		return nil
	}
	k.changes[0] = unix.Kevent_t{
		Filter: unix.EVFILT_TIMER,
		Flags:  unix.EV_ADD | unix.EV_ONESHOT,
		Fflags: unix.NOTE_NSECONDS | unix.NOTE_CRITICAL,
		Data:   int64(d),
	}
	n, err := unix.Kevent(k.fd, k.changes[:], k.events[:], nil)
	switch {
	case errors.Is(err, unix.EINTR):
		return nil
	case err != nil:
		return fmt.Errorf("kevent: %w", err)
	case n > 0 && k.events[0].Flags&unix.EV_ERROR != 0:
		return fmt.Errorf("kevent: %w", unix.Errno(k.events[0].Data))
	}
	return nil
}

func (*kqueue) nudge(time.Duration) {}

func (k *kqueue) ring() {
	trigger := [1]unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}
	// With no events to wait for, the call cannot be interrupted.
	_, _ = unix.Kevent(k.fd, trigger[:], nil, nil)
}

func (k *kqueue) close() { _ = unix.Close(k.fd) }
