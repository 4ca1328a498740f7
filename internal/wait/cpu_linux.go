package wait

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ProcessCPU returns the CPU time that all threads have used, or zero if that is refused.
// The call is raw, as an ordinary one would wake the runtime's monitor thread.
func ProcessCPU() time.Duration {
	var used unix.Timespec
	_, _, _ = unix.RawSyscall(unix.SYS_CLOCK_GETTIME, unix.CLOCK_PROCESS_CPUTIME_ID, uintptr(unsafe.Pointer(&used)), 0)
	return time.Duration(used.Nano())
}
