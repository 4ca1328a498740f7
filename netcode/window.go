package netcode

import (
	"slices"
	"time"
)

// A window is the latest values, to a limit of number and of age.
type window struct {
	memory time.Duration
	times  []time.Duration
	values []time.Duration // in the order of times
	sorted []time.Duration
}

func newWindow(size int, memory time.Duration) window {
	list := func() []time.Duration { return make([]time.Duration, 0, size) }
	return window{memory, list(), list(), list()}
}

func (w *window) len() int { return len(w.values) }

func (w *window) last() time.Duration { return w.values[w.len()-1] }

func (w *window) add(now, value time.Duration) {
	for w.len() == cap(w.values) || w.len() > 0 && now-w.times[0] > w.memory {
		w.remove(0)
	}
	i, _ := slices.BinarySearch(w.sorted, value)
	w.times, w.values, w.sorted = append(w.times, now), append(w.values, value), slices.Insert(w.sorted, i, value)
}

func (w *window) remove(i int) {
	j, _ := slices.BinarySearch(w.sorted, w.values[i])
	w.times, w.values, w.sorted = slices.Delete(w.times, i, i+1), slices.Delete(w.values, i, i+1), slices.Delete(w.sorted, j, j+1)
}

func (w *window) keepLast(n int) {
	for w.len() > n {
		w.remove(0)
	}
}

// quantile returns the value that a share of the rest lie below, or zero if there is none.
func (w *window) quantile(share float64) time.Duration {
	if w.len() == 0 {
		return 0
	}
	return w.sorted[int(share*float64(w.len()-1)+0.5)]
}
