package gameloop

import (
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/pace"
)

// watchers are a loop's observers, and what they are told next.
type watchers struct {
	observers []*observer // replaced, never edited
	finished  Timing

	sharedTickTime time.Duration // of the frame under way, for other goroutines
}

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
	if s.watchers == nil {
		s.watchers = new(watchers)
	}
	s.setObservers(append(slices.Clip(s.observers), added))
	return func() {
		s := l.lock()
		defer l.unlock()
		s.setObservers(slices.DeleteFunc(slices.Clone(s.observers), func(o *observer) bool { return o == added }))
	}
}

func (s *state) setObservers(observers []*observer) {
	s.observers, s.observed = observers, len(observers) > 0
	s.chooseTiming()
}

// MarkBackground says that the window is unfocused or hidden, and that frames are slowed
// or stopped on purpose. It only marks them in [Timing], so that reports leave them
// out. Packages ebitenloop and browser call it.
func (l *Loop) MarkBackground(on bool) {
	s := l.lock()
	defer l.unlock()
	s.background.now = on
	s.background.inFrame = s.background.inFrame || on
	s.requested = true
}

// background says whether the loop is there now, and whether it has been for any of a frame.
type background struct{ now, inFrame, inLastFrame bool }

// turn begins a frame.
func (b *background) turn() { b.inLastFrame, b.inFrame = b.inFrame, b.now }

// timing says how the frame under way was spent, if it ends at now.
func (s *state) timing(now, length, tickTime time.Duration) Timing {
	next, _ := s.stepper.Next()
	if s.byEngine {
		next = s.ticksRun
	}
	spent := s.stopwatch.Split(now, max(length, 0), tickTime)
	return Timing{
		Index: s.index, RealDelta: spent.Length, Ticks: spent.Ticks, FirstTick: next - spent.Ticks,
		TickTime: spent.TickTime, DrawTime: spent.Length - spent.TickTime - spent.WaitTime,
		WaitTime: spent.WaitTime, PresentTime: s.stopwatch.PresentTime(now, spent),
		Held: s.stepper.Held(),
	}
}

// noteFinished keeps the timing of the frame that a beat ends, but for the game time that it became.
func (s *state) noteFinished(beat *pace.Beat, orders *gametime.Orders) {
	t := s.timing(beat.Now, beat.Elapsed, s.tickTime)
	// A player sees pictures, not the starts of frames. So the delay of low latency counts to the frame that it put off.
	t.RealDelta, t.WaitTime = t.RealDelta-min(beat.DelayGrew, t.WaitTime), t.WaitTime-min(beat.DelayGrew, t.WaitTime)
	t.Idle = s.demand.lastIdle
	t.Planned = max(beat.Planned, orders.Planned)
	t.Paused, t.Background = s.inForce.Paused || orders.Resumed, s.background.inLastFrame
	if !t.Background {
		t.Late = max(beat.Late, 0)
	}
	s.finished, s.sharedTickTime = t, 0
}

func (s *state) shareTickTime() {
	if s.observed {
		s.sharedTickTime = s.tickTime
	}
}
