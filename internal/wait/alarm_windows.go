package wait

import (
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// shortSpinLimit covers a high-resolution timer, which is late by about 0.5 ms.
const shortSpinLimit = time.Millisecond

const (
	highResolution = 0x2 // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, from Windows 10 1803
	timerUnit      = 100 * time.Nanosecond
)

// These are called through syscall.SyscallN, as LazyProc.Call allocates.
var (
	kernel32               = windows.NewLazySystemDLL("kernel32.dll")
	createWaitableTimerEx  = kernel32.NewProc("CreateWaitableTimerExW")
	setWaitableTimer       = kernel32.NewProc("SetWaitableTimer")
	waitForMultipleObjects = kernel32.NewProc("WaitForMultipleObjects")
)

// A waitableTimer is a high-resolution timer and an event to interrupt it. It
// needs no timeBeginPeriod, which would affect the whole process.
type waitableTimer struct {
	handles [2]windows.Handle // the timer, then the event
	due     int64
}

func openSystemAlarm() (alarm, error) {
	if err := errors.Join(createWaitableTimerEx.Find(), setWaitableTimer.Find(), waitForMultipleObjects.Find()); err != nil {
		return nil, err
	}
	timer, _, errno := syscall.SyscallN(createWaitableTimerEx.Addr(), 0, 0, highResolution,
		windows.SYNCHRONIZE|windows.TIMER_MODIFY_STATE)
	if timer == 0 {
		return nil, fmt.Errorf("CreateWaitableTimerEx: %w", errno)
	}
	event, err := windows.CreateEvent(nil, 0, 0, nil)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("CreateEvent: %w", err), windows.CloseHandle(windows.Handle(timer)))
	}
	return &waitableTimer{handles: [2]windows.Handle{windows.Handle(timer), event}}, nil
}

func (w *waitableTimer) sleep(d time.Duration, rung *atomic.Bool) error {
	if rung.Load() {
		return nil
	}
	w.due = -int64((d + timerUnit - 1) / timerUnit) // Negative means relative.
	ok, _, errno := syscall.SyscallN(setWaitableTimer.Addr(), uintptr(w.handles[0]), uintptr(unsafe.Pointer(&w.due)), 0, 0, 0, 0)
	if ok == 0 {
		return fmt.Errorf("SetWaitableTimer: %w", errno)
	}
	result, _, errno := syscall.SyscallN(waitForMultipleObjects.Addr(), uintptr(len(w.handles)),
		uintptr(unsafe.Pointer(&w.handles[0])), 0, windows.INFINITE)
	if uint32(result) == windows.WAIT_FAILED {
		return fmt.Errorf("WaitForMultipleObjects: %w", errno)
	}
	return nil
}

func (*waitableTimer) nudge(time.Duration) {}

func (w *waitableTimer) ring() { _ = windows.SetEvent(w.handles[1]) }

func (w *waitableTimer) close() {
	for _, handle := range w.handles {
		_ = windows.CloseHandle(handle)
	}
}
