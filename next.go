package gameloop

import (
	"context"
	"iter"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/wait"
)

const drivenTwice = "gameloop: the loop is already being driven; only one goroutine at a time may use Frames or Next"

// Frames yields a frame whenever one is due, until the caller breaks, ctx ends
// or the clock returns an error. It may be ranged over again afterwards, but
// panics if the loop is being driven already.
func (l *Loop) Frames(ctx context.Context) iter.Seq[Frame] {
	return func(yield func(Frame) bool) { l.runFrames(ctx, yield) }
}

func (l *Loop) runFrames(ctx context.Context, yield func(Frame) bool) {
	if l.waiting.Load() || !l.ranging.CompareAndSwap(false, true) {
		panic(drivenTwice)
	}
	defer l.ranging.Store(false)
	defer l.closeSleeper()
	for {
		frame, err := l.Next(ctx)
		if err != nil || !yield(frame) {
			return
		}
	}
}

// Next waits until a frame is due, then begins it. Cancelling ctx ends the
// wait at once with the context's error.
func (l *Loop) Next(ctx context.Context) (Frame, error) {
	if !l.waiting.CompareAndSwap(false, true) {
		panic(drivenTwice)
	}
	defer l.waiting.Store(false)
	if err := ctx.Err(); err != nil {
		return Frame{}, err
	}

	ready := l.clock.Now()
	now, until := ready, l.dueOr(ready)
	for l.pacer.LastFrame() <= now && now < until {
		if err := l.sleep(ctx, until); err != nil {
			return Frame{}, err
		}
		before := now
		now, until = l.clock.Now(), l.dueOr(ready)
		if now == before && exact.SubClamped(until, now) <= l.pacer.Window() {
			break // The clock is too coarse to get any closer.
		}
	}
	l.advance(now, pace.Wait{
		ByNext: true,
		Length: max(exact.SubClamped(now, ready), 0),
		Late:   exact.SubClamped(now, max(until, ready)),
	})
	return l.frame, nil
}

// Due returns when the next frame should begin on the loop's clock, for a
// timer in a select or a request to repaint. It is when [Loop.Next] would begin
// it, and may be in the past.
func (l *Loop) Due() time.Duration {
	if !l.started {
		return l.dueOr(l.clock.Now())
	}
	return l.dueOr(0)
}

// dueOr is Due, for a loop whose first frame is due at first.
func (l *Loop) dueOr(first time.Duration) time.Duration {
	if l.stagesStale.Load() {
		l.mu.Lock()
		l.configureStages()
		l.mu.Unlock()
	}
	if !l.started {
		return first
	}
	return l.pacer.Due()
}

// TimeLeft returns how long the game can go on working in this frame before its
// picture is needed, for loading or AI to fill. Leave time to draw:
//
//	for len(jobs) > 0 && loop.TimeLeft() > jobTime+drawTime {
//
// With VSync that is until shortly before the next refresh, and otherwise until the
// next frame is due. A game that is behind gets zero in every frame, so do one job
// a frame whatever it says. Only the driver may call it.
func (l *Loop) TimeLeft() time.Duration {
	needed := l.pacer.Due()
	if l.pacer.HasDisplay() {
		rhythm := &l.smoothing.rhythm
		needed = l.pacer.PictureNeeded(rhythm.Refresh(), rhythm.Offset(), rhythm.Wobble())
	}
	return max(exact.SubClamped(needed, l.clock.Now()), 0)
}

// BeginWait marks the end of a frame's work. Call it just before a buffer swap
// that waits for the display, or before returning to a toolkit that does. The time
// from then to the next frame counts as WaitTime, not DrawTime, in [Stats], [Timing]
// and recordings. Only the driver may call it.
func (l *Loop) BeginWait() { l.stopwatch.BeginWait(l.clock.Now()) }

// A sleeper waits on the system clock. It is a [wait.Sleeper], except in tests.
type sleeper interface {
	Until(ctx context.Context, request wait.Request) error
	Wake()
	Close()
}

// sleep may return early. On the system clock it does so when a setting changes.
func (l *Loop) sleep(ctx context.Context, until time.Duration) error {
	system, ok := l.clock.(*systemClock)
	if !ok {
		if err := l.clock.SleepUntil(ctx, until); err != nil {
			return err
		}
		return ctx.Err()
	}
	if l.sleeper == nil {
		l.mu.Lock()
		l.sleeper = wait.NewSleeper()
		l.mu.Unlock()
		return nil // A change just now had nothing to wake, so look again.
	}
	if l.flow.Paused {
		return l.sleeper.Until(ctx, wait.Request{Deadline: until})
	}
	return l.sleeper.Until(ctx, wait.Request{Deadline: until, Spin: system.spin, Leeway: l.pacer.Window() / 8})
}

func (l *Loop) closeSleeper() {
	if l.sleeper != nil {
		l.sleeper.Close()
	}
}
