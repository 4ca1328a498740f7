package wait

import (
	"time"

	"golang.org/x/sys/unix"
)

// processCPU is the CPU time used so far. Where that is refused, the process
// counts as always busy.
func processCPU() time.Duration {
	var used unix.Timespec
	if unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) != nil {
		return Now()
	}
	return time.Duration(used.Nano())
}
