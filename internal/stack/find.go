package stack

import (
	"runtime"
	"slices"
	"strings"
)

// deepest is as much of a stack as the runtime keeps, by default.
const deepest = 128

// A Root is the calls by which a goroutine came to drive a loop. Go gives goroutines no
// names, and a label would replace the game's own, so the driver is known by these.
type Root struct {
	pcs   [deepest]uintptr
	depth int
}

// Capture makes r the caller's. It allocates nothing.
func (r *Root) Capture() { r.depth = runtime.Callers(2, r.pcs[:]) }

// Driver returns the stack of the goroutine that shares most of root and is not waiting for
// a frame. It returns false if there is none, or if several that fit are in different functions.
func (s *Snapshot) Driver(root *Root) (found Stack, ok bool) {
	outer := calls(root.pcs[:root.depth])
	// The frame's work branches off before the loop's own calls.
	if last := lastIndex(outer, beginsFrame); last >= 0 {
		outer = outer[last+1:]
	}
	var best, cutOff [][]Call
	longest := 2 // runtime.goexit, and the function that the goroutine was started with
	for _, g := range s.groups {
		all := calls(g.pcs)
		switch shared := sharedRoot(all, outer); {
		case slices.ContainsFunc(all, beginsFrame):
		case shared == 0:
			cutOff = append(cutOff, all)
		case shared > longest:
			best, longest = [][]Call{all}, shared
		case shared == longest:
			best = append(best, all)
		}
	}
	// A stack too deep to have its root may be the driver's, unless another has all of that.
	if best == nil || longest < len(outer) && cutOff != nil {
		best = append(best, cutOff...)
	}
	for i, all := range best {
		if next := s.describe(all); i == 0 {
			found = next
		} else if next.Function != found.Function || next.State != found.State {
			return Stack{}, false
		}
	}
	return found, best != nil
}

func beginsFrame(c Call) bool {
	return c.Function == library+".(*Loop).Next" || c.Function == library+".(*Loop).AdvanceTo"
}

func lastIndex(all []Call, is func(Call) bool) int {
	for i, call := range slices.Backward(all) {
		if is(call) {
			return i
		}
	}
	return -1
}

func sharedRoot(a, b []Call) (shared int) {
	for shared < min(len(a), len(b)) && a[len(a)-1-shared].Function == b[len(b)-1-shared].Function {
		shared++
	}
	return shared
}

// IsInside reports whether the calling goroutine is inside one of the functions, which are named from the library's root.
func IsInside(functions ...string) bool {
	pcs := make([]uintptr, 8*deepest)
	return hasOneOf(calls(pcs[:runtime.Callers(2, pcs)]), functions)
}

func hasOneOf(all []Call, functions []string) bool {
	return slices.ContainsFunc(all, func(c Call) bool { return slices.Contains(functions, strings.TrimPrefix(c.Function, library+"/")) })
}
