//go:build unix && !linux

package wait

import (
	"syscall"
	"time"
)

// ProcessCPU returns the CPU time that all threads have used, or zero if that is refused.
func ProcessCPU() time.Duration {
	var used syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &used) != nil {
		return 0
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
