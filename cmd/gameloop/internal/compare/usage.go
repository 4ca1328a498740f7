package compare

import (
	"reflect"
	"runtime"
	"time"

	"github.com/gameloop-go/gameloop/internal/wait"
)

// usage is what the process has consumed.
type usage struct {
	real, cpu time.Duration
	allocs    int64
	loadDone  int64
}

func readUsage(l *load) usage {
	allocs := l.othersAllocs()
	u := l.readClocks()
	u.allocs = allocs
	return u
}

func (l *load) readClocks() usage {
	return usage{loadDone: l.workDone(), real: wait.Now(), cpu: wait.ProcessCPU()}
}

// othersAllocs counts allocations, leaving out those of the size that the load
// churns. It stops the world, which under overload can take seconds.
func (l *load) othersAllocs() int64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	for _, class := range memory.BySize {
		if l.churns && uintptr(class.Size) == reflect.TypeFor[node]().Size() {
			memory.Mallocs -= class.Mallocs
		}
	}
	return int64(memory.Mallocs)
}

func (u *usage) add(end, start usage) {
	u.real += end.real - start.real
	u.cpu += end.cpu - start.cpu
	u.allocs += end.allocs - start.allocs
	u.loadDone += end.loadDone - start.loadDone
}

func (u *usage) loadRate() float64 { return float64(u.loadDone) / max(u.real, 1).Seconds() }

func (u *usage) cpuPercent() float64 { return 100 * float64(u.cpu) / float64(max(u.real, 1)) }

func (u *usage) allocsPer(frames int64) float64 {
	return float64(max(u.allocs, 0)) / float64(max(frames, 1))
}
