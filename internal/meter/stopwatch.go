package meter

import "time"

const (
	// Two readings of the system clock take 70 ns, which would be a large part of
	// the cost of ticks this quick. Those are timed in one frame of sampleEvery.
	quickTicks  = time.Microsecond
	sampleEvery = 16
)

// A Stopwatch counts and times a frame's ticks.
type Stopwatch struct {
	total  time.Duration // in the last frame that was timed
	ticks  int64         // in this frame
	reuses int8          // frames to come that take total as their own

	// MaySample lets quick ticks go untimed in most frames. It is for a clock that
	// is slow to read.
	MaySample bool
}

// Timing reports whether this frame's ticks are to be timed.
func (w *Stopwatch) Timing() bool { return w.reuses == 0 }

// CountTick counts a tick of this frame.
func (w *Stopwatch) CountTick() { w.ticks++ }

// Add counts time spent in this frame's ticks.
func (w *Stopwatch) Add(d time.Duration) { w.total += d }

// Lap ends a frame, and returns its ticks and their time. With timeNext, as for
// an observer, the next frame is timed however quick this one was.
func (w *Stopwatch) Lap(timeNext bool) (ticks int64, total time.Duration) {
	ticks, total, w.ticks = w.ticks, max(w.total, 0), 0
	switch {
	case timeNext:
		w.reuses, w.total = 0, 0
	case ticks == 0:
		return 0, 0
	case w.reuses > 1:
		w.reuses--
	case w.reuses == 0 && w.MaySample && total < quickTicks:
		w.reuses = sampleEvery - 1
	default:
		w.reuses, w.total = 0, 0
	}
	return ticks, total
}
