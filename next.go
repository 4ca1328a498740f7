package gameloop

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/wait"
)

const drivenTwice = "gameloop: the loop is already being driven; only one goroutine at a time may use Frames or Next"

// Frames yields a frame whenever one is due, until the caller breaks, ctx ends
// or the clock returns an error, which [Loop.Err] then gives. It may be ranged over
// again afterwards, but panics if the loop is being driven already.
func (l *Loop) Frames(ctx context.Context) iter.Seq[Frame] {
	return func(yield func(Frame) bool) { l.runFrames(ctx, yield) }
}

func (l *Loop) runFrames(ctx context.Context, yield func(Frame) bool) {
	if l.driver().waiting.Load() || !l.driver().ranging.CompareAndSwap(false, true) {
		panic(drivenTwice)
	}
	defer l.driver().ranging.Store(false)
	defer l.driver().closeSleeper()
	frame, err := l.Next(ctx)
	for err == nil && yield(frame) {
		frame, err = l.Next(ctx)
	}
	if err == nil {
		l.idle()
	} else if ctx.Err() == nil {
		defer l.unlock()
		l.lock().err = err
	}
}

// idle ends the work of a frame after which no other may come.
func (l *Loop) idle() {
	now := l.clock.Now()
	defer l.unlock()
	l.lock().stopwatch.Idle(now)
}

func (d *driver) closeSleeper() {
	if d.sleeper != nil {
		d.sleeper.Close()
	}
}

// Next waits until a frame is due, then begins it. Cancelling ctx ends the
// wait at once with the context's error.
func (l *Loop) Next(ctx context.Context) (frame Frame, err error) {
	if !l.driver().waiting.CompareAndSwap(false, true) {
		panic(drivenTwice)
	}
	defer l.driver().waiting.Store(false)
	if err := ctx.Err(); err != nil {
		l.idle()
		return Frame{}, err
	}

	ready := l.clock.Now()
	now, stoodStill := ready, false
	for {
		due, slept, err := l.nap(ctx, ready, now, stoodStill)
		if err != nil {
			return frame, err
		}
		if !slept {
			waited, overslept := max(exact.SubClamped(now, ready), 0), exact.SubClamped(now, max(due, ready))
			l.advance(pace.Wake{Now: now, ByNext: true, Waited: waited, Overslept: overslept}, &frame)
			return frame, nil
		}
		before := now
		now = l.clock.Now()
		stoodStill = now == before
	}
}

// nap sleeps until the next frame is due or a setting changes, unless the frame is to begin now.
// A clock that stood still through the last nap is too coarse to get closer than it is.
func (l *Loop) nap(ctx context.Context, ready, now time.Duration, stoodStill bool) (due time.Duration, slept bool, err error) {
	s := l.lock()
	s.takeSettings()
	s.stopwatch.Idle(ready)
	due, resting := s.dueOnDemand(s.pacer.Due())
	if s.index < 0 {
		due = ready
	}
	if now < s.pacer.LastFrame() || now >= due || stoodStill && exact.SubClamped(due, now) <= s.pacer.Window() {
		l.unlock()
		return due, false, nil
	}
	d, request, during := l.driver(), wait.Request{Deadline: due}, ctx
	if system, ok := l.clock.(*systemClock); ok {
		if d.sleeper == nil {
			d.sleeper = wait.NewSleeper()
		}
		s.napping = d.sleeper
		if !s.inForce.Paused && !resting {
			request.Spin, request.Leeway = system.spin, s.pacer.Window()/8
		}
	} else {
		if d.interrupt == nil {
			d.interrupt = new(wait.Interrupt)
		}
		s.napping, during = d.interrupt, d.interrupt.Context(ctx)
	}
	l.unlock()

	if d.sleeper != nil {
		err = d.sleeper.Until(ctx, request)
	} else if err = l.clock.SleepUntil(during, due); during.Err() != nil {
		err = nil
	}
	defer l.unlock()
	l.lock().napping = nil
	return due, true, cmp.Or(ctx.Err(), err)
}

// Due returns when the next frame should begin on the loop's clock, for a
// timer in a select or a request to repaint. It is when [Loop.Next] would begin
// it, and may be in the past. It is [Never] while a loop that is on demand has nothing to do.
func (l *Loop) Due() time.Duration {
	s := l.lock()
	started := s.index >= 0
	due, _ := s.dueOnDemand(s.due())
	l.unlock()
	if !started {
		return l.clock.Now()
	}
	return due
}

// due returns the deadline as it will be once the settings are taken in.
func (s *state) due() time.Duration {
	if !s.requested || !s.stale {
		return s.pacer.Due()
	}
	set := s.forPacer()
	return s.pacer.DueUnder(&set, &s.pacing)
}

// TimeLeft returns how long the game can go on working in this frame before its
// picture is needed, for loading or AI to fill. Leave time to draw:
//
//	for len(jobs) > 0 && loop.TimeLeft() > jobTime+drawTime {
//
// With VSync that is until shortly before the next refresh, and otherwise until the
// next frame is due. A game that is behind gets zero in every frame, so do one job
// a frame whatever it says.
func (l *Loop) TimeLeft() time.Duration {
	s := l.lock()
	needed, started := s.pacer.PictureNeeded(s.due()), s.index >= 0
	l.unlock()
	if !started {
		return 0
	}
	return max(exact.SubClamped(needed, l.clock.Now()), 0)
}

// BeginWait marks the end of a frame's work. Call it just before a buffer swap
// that waits for the display, or before returning to a toolkit that does. The time
// from then to the next frame counts as WaitTime, not DrawTime, in [Stats], [Timing]
// and recordings. Only the driver may call it.
func (l *Loop) BeginWait() {
	now := l.clock.Now()
	defer l.unlock()
	l.lock().stopwatch.Present(now)
}
