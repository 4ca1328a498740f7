package meter

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A Stopwatch splits one frame into ticks, drawing and waiting. The zero value begins a frame.
type Stopwatch struct {
	ticks    int64
	tickTime time.Duration

	waiting      bool
	waitingSince time.Duration
}

// AddTicks counts ticks of this frame, and the time that they took.
func (w *Stopwatch) AddTicks(count int64, took time.Duration) {
	w.ticks, w.tickTime = w.ticks+count, w.tickTime+took
}

// BeginWait says that the host began to wait at now, unless it has already.
func (w *Stopwatch) BeginWait(now time.Duration) {
	if !w.waiting {
		w.waiting, w.waitingSince = true, now
	}
}

// Split returns how a frame of the given length was spent, if it ended at now and the
// loop itself waited in it for waited.
func (w *Stopwatch) Split(now, length, waited time.Duration) Work {
	if w.waiting {
		waited = max(waited, exact.SubClamped(now, w.waitingSince))
	}
	waited = min(waited, length)
	return Work{Length: length, TickTime: min(max(w.tickTime, 0), length-waited), WaitTime: waited, Ticks: w.ticks}
}
