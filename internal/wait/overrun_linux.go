package wait

import (
	"bytes"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// CPUs that are idle for under a tenth of the time are full. The kernel counts in
	// steps of 10 ms, so a verdict needs leastSteps of them.
	leastIdle  = 0.1
	leastSteps = 10
)

// statPath is passed as it is, since unix.Open would allocate a copy.
var statPath = []byte("/proc/stat\x00")

var ownCPUs struct {
	sync.Mutex
	allowed unix.CPUSet
	text    [64 << 10]byte // holds the lines of 600 CPUs
	load    load
}

// cpusOverrun reports whether the CPUs that this process may use have been full since it last looked.
func cpusOverrun() bool {
	c := &ownCPUs
	c.Lock()
	defer c.Unlock()
	file, _, errno := unix.RawSyscall(unix.SYS_OPENAT, 0, uintptr(unsafe.Pointer(&statPath[0])), unix.O_RDONLY|unix.O_CLOEXEC)
	if errno != 0 {
		return false
	}
	defer unix.Close(int(file)) //nolint:errcheck // It was only read.
	n, _ := unix.Read(int(file), c.text[:])
	return unix.SchedGetaffinity(0, &c.allowed) == nil && c.load.update(c.text[:max(n, 0)], &c.allowed)
}

// A load is how some CPUs have spent their time.
type load struct {
	idle, total int
	full        bool
}

// update reads lines such as "cpu3 470 0 350 9120 20 0 10 0", whose fourth and fifth counts are idle.
func (l *load) update(stat []byte, cpus *unix.CPUSet) (full bool) {
	var idle, total int
	for len(stat) > 0 {
		var line []byte
		line, stat, _ = bytes.Cut(stat, []byte("\n"))
		name, counts, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		number, isCPU := bytes.CutPrefix(name, []byte("cpu"))
		if !isCPU || len(number) == 0 || !cpus.IsSet(atoi(number)) {
			continue
		}
		for column := 0; column < 8 && len(counts) > 0; column++ {
			var count []byte
			count, counts, _ = bytes.Cut(counts, []byte(" "))
			if total += atoi(count); column == 3 || column == 4 {
				idle += atoi(count)
			}
		}
	}
	if steps := total - l.total; steps >= leastSteps || steps < 0 {
		*l = load{idle, total, float64(idle-l.idle) < leastIdle*float64(steps) && steps > 0}
	}
	return l.full
}

func atoi(digits []byte) int {
	n, _ := strconv.Atoi(string(digits))
	return n
}
