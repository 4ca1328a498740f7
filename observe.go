package gameloop

import (
	"slices"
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

// notify reports the frame that finished as l.frame began.
func (l *Loop) notify(observers []*observer) {
	next, work := &l.frame, l.stopwatch.Finished()
	timing := Timing{
		Index: next.Index - 1, RealDelta: next.RealDelta, Delta: next.Delta, Dropped: next.Dropped, Ticks: work.Ticks,
		TickTime: work.TickTime, DrawTime: work.Length - work.TickTime - work.WaitTime, WaitTime: work.WaitTime,
		Late: max(l.late, 0),
	}
	for _, o := range observers {
		o.notify(timing)
	}
}
