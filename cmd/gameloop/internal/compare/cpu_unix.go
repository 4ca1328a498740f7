//go:build unix

package compare

import (
	"syscall"
	"time"
)

// cpuTime counts every thread, so the runtime's work for a loop is charged to it.
func cpuTime() time.Duration {
	var used syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &used) != nil {
		return 0
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
