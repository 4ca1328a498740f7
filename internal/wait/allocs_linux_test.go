//go:build !race

// The race detector moves a system call's buffer to the heap.

package wait

import "testing"

func TestCPULoadIsReadWithoutAllocating(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { cpusOverrun() }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
