package gameloop

import "time"

const (
	// Two readings of the system clock would be a large part of the cost of
	// ticks this quick, so those are timed in one frame of every sampleEvery.
	quickTicks  = time.Microsecond
	sampleEvery = 16
)

// A stopwatch times a frame's ticks.
type stopwatch struct {
	total   time.Duration // in this frame
	ticks   int64
	skip    int8 // frames that will reuse total instead of measuring
	samples bool // the clock is the system's
}

// lap ends a frame. With exact, as for an observer, the next one is measured.
func (w *stopwatch) lap(exact bool) (ticks int64, total time.Duration) {
	ticks, total, w.ticks = w.ticks, w.total, 0
	switch {
	case ticks == 0 && !exact:
		return 0, 0
	case w.skip > 1 && !exact:
		w.skip--
	case w.skip == 0 && w.samples && total < quickTicks && !exact:
		w.skip = sampleEvery - 1
	default:
		w.skip, w.total = 0, 0
	}
	return ticks, max(total, 0)
}
