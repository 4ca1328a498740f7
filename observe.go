package gameloop

import (
	"slices"

	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// An observer is compared by address, as functions cannot be.
type observer struct{ notify func(Timing) }

// Observe calls f with the timing of each frame that finishes, until stop is
// called. A frame finishes when the next begins, so f runs on the driving
// goroutine, inside Next or AdvanceTo, and should be quick. If stop is called
// from another goroutine, a call already under way may still complete.
func (l *Loop) Observe(f func(Timing)) (stop func()) {
	added := &observer{f}
	s := l.lock()
	defer l.unlock()
	s.observers = append(slices.Clip(s.observers), added)
	return func() {
		s := l.lock()
		defer l.unlock()
		s.observers = slices.DeleteFunc(slices.Clone(s.observers), func(o *observer) bool { return o == added })
	}
}

// MarkBackground says that the window is unfocused or hidden, and that frames are slowed
// or stopped on purpose. It only marks them in [Timing], so that reports leave them
// out. Packages ebitenloop and browser call it.
func (l *Loop) MarkBackground(on bool) {
	s := l.lock()
	defer l.unlock()
	s.background = background{now: on, inFrame: on || s.background.inFrame}
}

type background struct{ now, inFrame bool }

// notify reports the frame that has finished as f began.
func notify(observers []*observer, f *stage.Frame, index int64, work meter.Work) {
	for _, o := range observers {
		t := Timing{
			Index: index, RealDelta: work.Length, Delta: f.Delta, Dropped: f.Dropped, Ticks: work.Ticks,
			TickTime: work.TickTime, DrawTime: work.Length - work.TickTime - work.WaitTime, WaitTime: work.WaitTime,
			Paused: f.Paused, Held: f.WasHeld, Background: f.Background,
		}
		if !t.Background {
			t.Late = max(f.Late, 0)
		}
		o.notify(t)
	}
}
