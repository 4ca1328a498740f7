package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/pace"
)

// AdvanceTo begins a frame at now, for hosts that own the outer loop. It never
// blocks. If now is too early for the cap, or no frame has been asked for of a
// loop that is on demand, it returns false, and the previous
// frame with its deltas and Dropped zeroed.
func (l *Loop) AdvanceTo(now time.Duration) (frame Frame, ok bool) {
	ok = l.advance(pace.Wake{Now: now}, &frame)
	return frame, ok
}

// advance is the only way that a frame begins.
func (l *Loop) advance(wake pace.Wake, frame *Frame) (began bool) {
	s := l.lock()
	began = s.beginFrame(wake, frame)
	s.describe(frame)
	if !s.observed || !began || frame.Index == 0 {
		l.unlock()
		return began
	}
	observers, finished := s.observers, s.finished
	l.unlock()
	finished.Delta, finished.Dropped = frame.Delta, frame.Dropped
	for _, o := range observers {
		o.notify(finished) // Without the lock, as they may call the loop.
	}
	return true
}

// beginFrame takes a frame through the three steps, and writes what it added. Each step writes one
// small result, which later ones only read.
func (s *state) beginFrame(wake pace.Wake, frame *Frame) (began bool) {
	set := &s.inForce
	if s.requested {
		s.takeSettings()
		s.skipSleep(wake.Now)
		if !s.endIdling(wake) {
			return false
		}
	}

	// Pace: how much real time has passed?
	var beat pace.Beat
	if !s.pacer.Begin(wake, &beat) {
		return false
	}
	var orders gametime.Orders
	if s.requested || beat.Elapsed < 0 {
		s.takeOrders(&beat, &orders)
	}
	if s.observed {
		s.noteFinished(&beat, &orders)
	}

	// Flow: how much game time does that make?
	var past gametime.Past
	var span gametime.Span
	s.stepper.Settle(wake.Now, set, &orders, &past)
	s.flow.Take(&beat, set, &orders, &past, &s.stepper, &span)

	// Step: which ticks run, and how far between two is the picture?
	picture := s.stepper.Step(&span, set, &orders)

	frame.Delta, frame.SmoothDelta, frame.RealDelta = picture.Delta, span.Smooth, max(beat.Elapsed, 0)
	frame.Dropped = exact.AddClamped(span.Dropped, picture.Lost)
	frame.Jumped, frame.Sought = span.Jump || orders.Seek, orders.Seek
	s.index, s.alpha = s.index+1, picture.Alpha

	spent := s.stopwatch.Split(wake.Now, frame.RealDelta, s.tickTime)
	if set.TickEachFrame {
		s.meetNextTick()
	}
	if s.pacer.Delays() && !orders.Forget {
		s.pacer.Aim(spent.Length-spent.WaitTime, s.stopwatch.PresentTime(wake.Now, spent) > 0)
	}
	if !orders.Forget {
		spent.Ticks = picture.Ticks - past.Untaken
		s.meter.Add(spent)
	}
	if s.requested {
		s.demand.whole = picture.Alpha == 1
		if !s.byEngine {
			s.demand.noteTicks(picture.Ticks)
		}
	}
	s.measure(&beat, frame, picture.Ticks, span.Behind)
	return true
}

// meetNextTick lets the next tick set the deadline, as frames and ticks go at the same pace. A late
// frame may have run the next frame's tick, and waiting for the one after keeps each frame that is on
// time at exactly one. While game time is slewed, the deadline may also come forward.
func (s *state) meetNextTick() {
	until := s.stepper.UntilTick()
	if s.flow.Follower != nil && !s.stepper.Held() {
		until = s.flow.Follower.UntilTick(&s.stepper, s.inForce.Speed)
		s.pacer.NotAfter(until)
	}
	s.pacer.NotBefore(until)
}

// describe writes what a frame says of the loop, rather than of the time since the last one.
func (s *state) describe(frame *Frame) {
	next, pending := s.stepper.Next()
	frame.Index, frame.NextTick = s.index, next+pending
	frame.Time, frame.Alpha = s.stepper.Time(), s.alpha
	frame.Slow, frame.Held = s.slow, s.stepper.Held()
}
