// Package estimate has the library's estimators, one of each kind.
package estimate

import (
	"slices"
	"time"
)

// A Window is the latest values, to a limit of number and of age. It allocates nothing once it is made.
type Window struct {
	memory time.Duration
	times  []time.Duration
	values []time.Duration // in the order of times
	sorted []time.Duration
}

// NewWindow returns a window of at most size values, none older than memory.
func NewWindow(size int, memory time.Duration) Window {
	list := func() []time.Duration { return make([]time.Duration, 0, size) }
	return Window{memory, list(), list(), list()}
}

// Len returns the number of values.
func (w *Window) Len() int { return len(w.values) }

// Last returns the newest value. There must be one.
func (w *Window) Last() time.Duration { return w.values[w.Len()-1] }

// Add takes a value at now, and drops those that are too many or too old.
func (w *Window) Add(now, value time.Duration) {
	for w.Len() == cap(w.values) || w.Len() > 0 && now-w.times[0] > w.memory {
		w.dropOldest()
	}
	i, _ := slices.BinarySearch(w.sorted, value)
	w.sorted = slices.Insert(w.sorted, i, value)
	w.times, w.values = append(w.times, now), append(w.values, value)
}

func (w *Window) dropOldest() {
	i, _ := slices.BinarySearch(w.sorted, w.values[0])
	w.sorted = slices.Delete(w.sorted, i, i+1)
	w.times, w.values = slices.Delete(w.times, 0, 1), slices.Delete(w.values, 0, 1)
}

// KeepLast drops all but the newest n values.
func (w *Window) KeepLast(n int) {
	for w.Len() > n {
		w.dropOldest()
	}
}

// Quantile returns the value that a share of the rest lie below, or zero if there is none.
func (w *Window) Quantile(share float64) time.Duration { return Quantile(w.sorted, share) }

// Quantile returns the one of sorted values that a share of the rest lie below, or zero if there is none.
//
// Two other routines are bound to published definitions: Stats takes the nearest rank, by selection, as it may not
// sort in a frame, and reports interpolate, as the tools that they are compared with do.
func Quantile[T time.Duration | float32](sorted []T, share float64) T {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[int(share*float64(len(sorted)-1)+0.5)]
}
