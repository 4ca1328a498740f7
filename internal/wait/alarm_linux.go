package wait

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// shortSpinLimit is ample, as the short kernel sleep is late by under 100 µs.
const shortSpinLimit = 200 * time.Microsecond

// A timerfd wakes Go's poller to the nanosecond, where Go's own timers wait in
// whole milliseconds. It holds no thread.
type timerfd struct {
	file *os.File
	conn syscall.RawConn
	fd   uintptr
	poll func(uintptr) bool // made once, as a method value allocates

	// The sleep in progress.
	length time.Duration
	rung   *atomic.Bool
	armed  bool
	err    error
}

func openSystemAlarm() (alarm, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("timerfd_create: %w", err)
	}
	if err := checkPollerCanStart(fd); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	t := &timerfd{file: os.NewFile(uintptr(fd), "timerfd"), fd: uintptr(fd)}
	t.poll = t.armOrFinish
	if t.conn, err = t.file.SyscallConn(); err != nil {
		return nil, errors.Join(err, t.file.Close())
	}
	return t, nil
}

// checkPollerCanStart makes sure of the two descriptors that Go's poller takes
// on first use, without which the runtime aborts.
func checkPollerCanStart(fd int) error {
	for range 2 {
		spare, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		if err != nil {
			return fmt.Errorf("no descriptor to spare: %w", err)
		}
		defer unix.Close(spare) //nolint:errcheck // Nothing was written to it.
	}
	return nil
}

func (t *timerfd) sleep(d time.Duration, rung *atomic.Bool) error {
	t.length, t.rung, t.armed, t.err = d, rung, false, nil
	if err := t.conn.Read(t.poll); err != nil {
		return err
	}
	return t.err
}

// nudge wakes Go's poller, though no goroutine reads the timer. If that fails, the sleep is only less precise.
func (t *timerfd) nudge(d time.Duration) { _ = t.arm(d) }

// armOrFinish is called before the goroutine parks and again when it wakes.
// Arming clears the expiry count, so the descriptor is never read.
func (t *timerfd) armOrFinish(uintptr) bool {
	if t.armed {
		return true
	}
	t.armed = true
	t.err = t.arm(t.length)
	return t.err != nil || t.rung.Load()
}

// arm uses a raw call, as an ordinary one would wake the runtime's monitor
// thread on every frame. d must be positive: zero disarms the timer.
func (t *timerfd) arm(d time.Duration) error {
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}
	_, _, errno := unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, t.fd, 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0)
	if errno != 0 {
		return fmt.Errorf("timerfd_settime: %w", errno)
	}
	return nil
}

// A failure here is one that sleep meets too, and reports.
func (t *timerfd) ring() { _ = t.arm(1) }

func (t *timerfd) close() { _ = t.file.Close() }
