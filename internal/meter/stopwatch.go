package meter

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

const (
	// Two readings of the system clock take 70 ns, which would be a large part of
	// the cost of ticks this quick. Those are timed in one frame of sampleEvery.
	quickTicks  = time.Microsecond
	sampleEvery = 16
)

// A Stopwatch splits a frame into ticks, drawing and waiting.
type Stopwatch struct {
	total  time.Duration // in the last frame that was timed
	ticks  int64         // in this frame
	reuses int8          // frames to come that take total as their own

	waiting      bool
	waitingSince time.Duration
	finished     Work

	// MaySample lets quick ticks go untimed in most frames. It is for a clock that
	// is slow to read.
	MaySample bool
}

// Timing reports whether this frame's ticks are to be timed.
func (w *Stopwatch) Timing() bool { return w.reuses == 0 }

// CountTicks counts ticks of this frame.
func (w *Stopwatch) CountTicks(n int64) { w.ticks += n }

// Add counts time spent in this frame's ticks.
func (w *Stopwatch) Add(d time.Duration) { w.total += d }

// BeginWait says that the host began to wait at now, unless it has already.
func (w *Stopwatch) BeginWait(now time.Duration) {
	if !w.waiting {
		w.waiting, w.waitingSince = true, now
	}
}

// Lap ends, at now, a frame of the given length in which the loop itself waited
// for waited. With timeNext, as for an observer, the next frame's ticks are timed
// however quick these were.
func (w *Stopwatch) Lap(now, length, waited time.Duration, timeNext bool) {
	if w.waiting {
		w.waiting, waited = false, max(waited, exact.SubClamped(now, w.waitingSince))
	}
	waited = min(waited, length)
	ticks, tickTime := w.lapTicks(timeNext)
	w.finished = Work{Length: length, TickTime: min(tickTime, length-waited), WaitTime: waited, Ticks: ticks}
}

// Finished returns how the last frame to end was spent.
func (w *Stopwatch) Finished() Work { return w.finished }

func (w *Stopwatch) lapTicks(timeNext bool) (ticks int64, total time.Duration) {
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
