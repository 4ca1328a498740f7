package gameloop

import (
	"slices"
	"time"
)

// An observer is compared by address, as functions cannot be.
type observer struct{ notify func(Timing) }

// Observe calls f with the timing of each frame that finishes, until stop is
// called. A frame finishes when the next begins, so f runs on the driving
// goroutine, inside Next or AdvanceTo, and should be quick. If stop is called
// from another goroutine, a call already under way may still complete.
func (l *Loop) Observe(f func(Timing)) (stop func()) {
	added := &observer{f}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.observers = append(slices.Clip(l.observers), added)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.observers = slices.DeleteFunc(slices.Clone(l.observers), func(o *observer) bool { return o == added })
	}
}

// MarkBackground says that the window is unfocused or hidden, and that frames are slowed
// or stopped on purpose. It only marks them in [Timing], so that reports leave them
// out. Packages ebitenloop and browser call it.
func (l *Loop) MarkBackground(on bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.background = background{now: on, inFrame: on || l.background.inFrame}
}

type background struct{ now, inFrame bool }

// take reports whether any of the frame that is ending was in the background.
func (b *background) take() (was bool) {
	was, b.inFrame = b.inFrame, b.now
	return was
}

// An ending is what observers are told of a frame, beyond how its time was spent.
type ending struct {
	late                     time.Duration // the wake-up after it
	paused, held, background bool
}

// notify reports the frame that finished as l.frame began.
func (l *Loop) notify(observers []*observer) {
	next, work := &l.frame, l.stopwatch.Finished()
	timing := Timing{
		Index: next.Index - 1, RealDelta: next.RealDelta, Delta: next.Delta, Dropped: next.Dropped, Ticks: work.Ticks,
		TickTime: work.TickTime, DrawTime: work.Length - work.TickTime - work.WaitTime, WaitTime: work.WaitTime,
		Paused: l.ended.paused, Held: l.ended.held, Background: l.ended.background,
	}
	if !timing.Background {
		timing.Late = max(l.ended.late, 0)
	}
	for _, o := range observers {
		o.notify(timing)
	}
}
