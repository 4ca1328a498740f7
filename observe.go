package gameloop

import (
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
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

// TimingSoFar returns the timing of the frame under way, as if it ended now, or false
// before the first frame. Delta, Dropped and Late are zero.
func (l *Loop) TimingSoFar() (Timing, bool) {
	now, s := l.clock.Now(), l.lock()
	defer l.unlock()
	if s.last.index < 0 {
		return Timing{}, false
	}
	spent := s.split(now, exact.SubClamped(now, s.plan().LastFrame))
	t := newTiming(s.last.index, &spent)
	_, t.Planned = s.pacer.Reach()
	t.Paused, t.Held, t.Background = s.settings.paused || s.commands.resumed, s.last.held, s.background.inFrame
	return t, true
}

// split says how the frame under way was spent, if it ends at now.
func (s *state) split(now, length time.Duration) meter.Split {
	next, _ := s.stepper.Next()
	if s.byEngine {
		next = s.ticksRun
	}
	return s.stopwatch.Split(now, max(length, 0), next)
}

func newTiming(index int64, spent *meter.Split) Timing {
	return Timing{
		Index: index, RealDelta: spent.Length, Ticks: spent.Ticks, FirstTick: spent.FirstTick, TickTime: spent.TickTime,
		DrawTime: spent.Length - spent.TickTime - spent.WaitTime, WaitTime: spent.WaitTime, PresentTime: spent.PresentTime,
	}
}

// notify reports the frame that has finished as f began.
func notify(observers []*observer, f *stage.Frame, index int64, spent *meter.Split) {
	for _, o := range observers {
		t := newTiming(index, spent)
		t.Delta, t.Dropped, t.Planned = f.Delta, f.Dropped, max(f.Longest, f.Planned)
		if t.Paused, t.Held, t.Background = f.Paused, f.WasHeld, f.Background; !t.Background {
			t.Late = max(f.Late, 0)
		}
		o.notify(t)
	}
}
