package wait

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	queryCounter   = kernel32.NewProc("QueryPerformanceCounter")
	queryFrequency = kernel32.NewProc("QueryPerformanceFrequency")

	counterRate, counterOrigin = startCounter()
	origin                     = time.Now()
)

func startCounter() (perSecond, first int64) {
	if queryCounter.Find() != nil || queryFrequency.Find() != nil {
		return 0, 0
	}
	return query(queryFrequency.Addr()), query(queryCounter.Addr())
}

func query(proc uintptr) int64 {
	var value int64
	// Neither call can fail on Windows XP or later.
	_, _, _ = syscall.SyscallN(proc, uintptr(unsafe.Pointer(&value)))
	return value
}

// Now reads the performance counter, as Go's own clock moves only with the
// system's timer interrupt.
func Now() time.Duration {
	if counterRate <= 0 {
		return time.Since(origin)
	}
	counts := query(queryCounter.Addr()) - counterOrigin
	return time.Duration(counts/counterRate)*time.Second + time.Duration(counts%counterRate*int64(time.Second)/counterRate)
}
