package wait

import (
	"bytes"
	"runtime"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// loadPath is passed as it is, since unix.Open would allocate a copy.
var loadPath = []byte("/proc/loadavg\x00")

// cpusOverrun reports whether more threads want to run than there are CPUs.
func cpusOverrun() bool {
	file, _, errno := unix.RawSyscall(unix.SYS_OPENAT, 0, uintptr(unsafe.Pointer(&loadPath[0])), unix.O_RDONLY|unix.O_CLOEXEC)
	if errno != 0 {
		return false
	}
	fd := int(file)
	defer unix.Close(fd) //nolint:errcheck // It was only read.
	var line [128]byte
	n, _ := unix.Read(fd, line[:])
	return runnable(line[:max(n, 0)]) > runtime.NumCPU()
}

// runnable returns the 3 of "0.20 0.18 0.12 3/80 11206".
func runnable(line []byte) int {
	line, _, _ = bytes.Cut(line, []byte("/"))
	n, _ := strconv.Atoi(string(line[bytes.LastIndexByte(line, ' ')+1:]))
	return n
}
