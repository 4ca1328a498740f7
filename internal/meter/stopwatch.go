package meter

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A Stopwatch splits one frame into ticks, drawing and waiting. The zero value begins a frame.
type Stopwatch struct {
	ticks    int64
	tickTime time.Duration

	presentingSince, idleSince time.Duration
	presenting, idle           bool
}

// A Split is how a frame was spent, in full.
type Split struct {
	Work
	PresentTime time.Duration // the host's part of WaitTime
	FirstTick   int64
}

// AddTicks counts ticks of this frame, and the time that they took.
func (w *Stopwatch) AddTicks(count int64, took time.Duration) {
	w.ticks, w.tickTime = w.ticks+count, w.tickTime+took
}

// TickTime returns what the frame's ticks have taken so far.
func (w *Stopwatch) TickTime() time.Duration { return w.tickTime }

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

// Split returns how a frame of the given length was spent, if it ended at now before nextTick.
func (w *Stopwatch) Split(now, length time.Duration, nextTick int64) Split {
	since := func(happened bool, t time.Duration) time.Duration {
		if !happened {
			return 0
		}
		return min(max(exact.SubClamped(now, t), 0), length)
	}
	idle := since(w.idle, w.idleSince)
	waited := max(idle, since(w.presenting, w.presentingSince))
	return Split{
		Work:        Work{Length: length, TickTime: min(max(w.tickTime, 0), length-waited), WaitTime: waited, Ticks: w.ticks},
		PresentTime: waited - idle, FirstTick: nextTick - w.ticks,
	}
}
