package compare

import (
	"math"
	"sync/atomic"
	"time"
)

// A window is the timed part of a turn. The rooms open and close it themselves,
// as an overload can keep any other goroutine from running for minutes.
type window struct {
	length time.Duration
	clocks func() usage
	allocs func() int64 // slow, so kept outside the timed part
	closed chan struct{}

	edge         atomic.Int64 // when to open or close next
	open, over   atomic.Bool
	began, ended usage
}

func newWindow(length time.Duration, clocks func() usage, allocs func() int64) *window {
	w := &window{length: length, clocks: clocks, allocs: allocs, closed: make(chan struct{})}
	w.openAt(math.MaxInt64)
	return w
}

func (w *window) openAt(t time.Duration) { w.edge.Store(int64(t)) }

// admits reports whether a tick that was due at due is to be timed.
func (w *window) admits(due time.Duration) bool {
	switch edge := w.edge.Load(); {
	case int64(due) < edge || !w.edge.CompareAndSwap(edge, math.MaxInt64):
	case w.open.Swap(false):
		w.over.Store(true)
		w.ended = w.clocks()
		w.ended.allocs = w.allocs()
		close(w.closed)
	default:
		allocs := w.allocs()
		w.began = w.clocks()
		w.began.allocs = allocs
		w.open.Store(true)
		w.edge.Store(int64(w.began.real + w.length))
	}
	return w.open.Load()
}
