package wait

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const canHold = true

// hold sleeps in the kernel without telling Go's scheduler, which therefore
// leaves this goroutine its P. It uses no CPU, and reports whether it slept.
func hold(d time.Duration) bool {
	length := unix.NsecToTimespec(int64(d))
	_, _, errno := unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&length)), 0, 0)
	return errno == 0 || errno == unix.EINTR
}
