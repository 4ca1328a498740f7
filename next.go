package gameloop

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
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
	if l.driver.waiting.Load() || !l.driver.ranging.CompareAndSwap(false, true) {
		panic(drivenTwice)
	}
	defer l.driver.ranging.Store(false)
	defer l.driver.closeSleeper()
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
	if !l.driver.waiting.CompareAndSwap(false, true) {
		panic(drivenTwice)
	}
	defer l.driver.waiting.Store(false)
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
			l.advance(stage.Wake{
				Now: now, ByNext: true, Waited: max(exact.SubClamped(now, ready), 0), Overslept: exact.SubClamped(now, max(due, ready)),
			}, &frame)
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
	plan := s.pacer.Plan(&s.inForce)
	if s.last.index < 0 {
		plan.Due = ready
	}
	if now < plan.LastFrame || now >= plan.Due || stoodStill && exact.SubClamped(plan.Due, now) <= plan.Window {
		l.unlock()
		return plan.Due, false, nil
	}
	d, request, during := &l.driver, wait.Request{Deadline: plan.Due}, ctx
	if system, ok := l.clock.(*systemClock); ok {
		if d.sleeper == nil {
			d.sleeper = wait.NewSleeper()
		}
		if s.napping = d.sleeper; !s.inForce.Paused {
			request.Spin, request.Leeway = system.spin, plan.Window/8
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
	} else if err = l.clock.SleepUntil(during, plan.Due); during.Err() != nil {
		err = nil
	}
	defer l.unlock()
	l.lock().napping = nil
	return plan.Due, true, cmp.Or(ctx.Err(), err)
}

// Due returns when the next frame should begin on the loop's clock, for a
// timer in a select or a request to repaint. It is when [Loop.Next] would begin
// it, and may be in the past.
func (l *Loop) Due() time.Duration {
	s := l.lock()
	started, due := s.last.index >= 0, s.plan().Due
	l.unlock()
	if !started {
		return l.clock.Now()
	}
	return due
}

// plan returns the pacer's plan as it will be once the settings are taken in.
func (s *state) plan() stage.Plan {
	if !s.stale {
		return s.pacer.Plan(&s.inForce)
	}
	trial, set := s.pacer, s.settings.forStages()
	trial.Configure(&set, &s.inForce)
	return trial.Plan(&set)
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
	needed, started := s.plan().Due, s.last.index >= 0
	if s.inForce.VSync {
		needed = s.display.PictureNeeded(s.plan())
	}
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

// EndFrame is BeginWait for a host that presents nothing, such as a server's: the frame's
// work ended at now. It returns [Loop.Due].
func (l *Loop) EndFrame(now time.Duration) (due time.Duration) {
	s := l.lock()
	defer l.unlock()
	if s.last.index < 0 {
		return now
	}
	s.stopwatch.End(now)
	return s.plan().Due
}
