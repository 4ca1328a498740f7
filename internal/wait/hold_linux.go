package wait

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mostSlack is twice the default timer slack. Android gives background threads 40 ms.
const mostSlack = 100 * time.Microsecond

// canHold reports whether hold is on time for this thread. The kernel may add the
// thread's timer slack to it, which it never does to a timerfd.
func canHold() bool {
	slack, _, errno := unix.RawSyscall(unix.SYS_PRCTL, unix.PR_GET_TIMERSLACK, 0, 0)
	return errno == 0 && time.Duration(slack) <= mostSlack
}

// hold sleeps in the kernel without telling Go's scheduler, which therefore
// leaves this goroutine its P. It uses no CPU, and reports whether it slept.
func hold(d time.Duration) bool {
	length := unix.NsecToTimespec(int64(d))
	_, _, errno := unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&length)), 0, 0)
	return errno == 0 || errno == unix.EINTR
}
