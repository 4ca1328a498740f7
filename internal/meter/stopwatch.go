package meter

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A Stopwatch splits one frame into ticks, drawing and waiting. The zero value begins a frame.
type Stopwatch struct {
	ticks int64

	presentingSince, idleSince time.Duration
	presenting, idle           bool
}

// CountTicks counts ticks of this frame.
func (w *Stopwatch) CountTicks(count int64) { w.ticks += count }

// Present says that the host took the picture at now, unless it has already.
func (w *Stopwatch) Present(now time.Duration) {
	if !w.presenting {
		w.presenting, w.presentingSince = true, now
	}
}

// Idle says that from now on there is only the next frame to wait for.
func (w *Stopwatch) Idle(now time.Duration) { w.idle, w.idleSince = true, now }

// End is Idle for a host that presents nothing, whatever the game has said.
func (w *Stopwatch) End(now time.Duration) {
	w.Present(now)
	w.Idle(w.presentingSince)
}

// Skip moves the frame on the clock.
func (w *Stopwatch) Skip(d time.Duration) {
	w.presentingSince, w.idleSince = w.presentingSince+d, w.idleSince+d
}

// Ticks returns how many the frame has run.
func (w *Stopwatch) Ticks() int64 { return w.ticks }

// Split returns how a frame of the given length was spent, if it ended at now and its ticks took inTicks.
func (w *Stopwatch) Split(now, length, inTicks time.Duration) Work {
	waited := max(since(w.idle, w.idleSince, now, length), since(w.presenting, w.presentingSince, now, length))
	return Work{Length: length, TickTime: min(max(inTicks, 0), length-waited), WaitTime: waited, Ticks: w.ticks}
}

// PresentTime returns the host's part of the WaitTime of a frame that ended at now.
func (w *Stopwatch) PresentTime(now time.Duration, spent Work) time.Duration {
	return spent.WaitTime - since(w.idle, w.idleSince, now, spent.Length)
}

// since returns the time from an event until now, if it has happened, up to the most.
func since(happened bool, at, now, most time.Duration) time.Duration {
	if !happened {
		return 0
	}
	return min(max(exact.SubClamped(now, at), 0), most)
}
