package gameloop

import "slices"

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

// notify completes the timing of the frame that finished as next began.
func notify(observers []*observer, next *Frame, t Timing) {
	t.Index, t.RealDelta, t.Delta, t.Dropped = next.Index-1, next.RealDelta, next.Delta, next.Dropped
	t.DrawTime = t.RealDelta - t.TickTime - t.WaitTime
	for _, o := range observers {
		o.notify(t)
	}
}
