package looptest

import (
	"context"
	"iter"
	"math"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop"
)

// mostFramesAtOnce is far more than any cap allows in no time at all.
const mostFramesAtOnce = 1_000_000

// A Clock is a [gameloop.Clock] that moves only when told to or slept on. The
// zero value reads zero. It is safe for concurrent use, but a sleep never
// blocks: to test several goroutines that sleep, use [testing/synctest] and
// [gameloop.StandardClock].
type Clock struct{ now atomic.Int64 }

// Now returns the virtual time.
func (c *Clock) Now() time.Duration { return time.Duration(c.now.Load()) }

// SleepUntil jumps forward to t, unless ctx has ended.
func (c *Clock) SleepUntil(ctx context.Context, t time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c.reach(t)
	return nil
}

// Advance moves the clock by d, as work or a stall would. A negative d makes a
// clock that goes back.
func (c *Clock) Advance(d time.Duration) { c.now.Add(int64(d)) }

func (c *Clock) reach(t time.Duration) {
	for now := c.now.Load(); now < int64(t) && !c.now.CompareAndSwap(now, int64(t)); {
		now = c.now.Load()
	}
}

// Run yields the frames of loop that are due in the next d of virtual time,
// both ends included. The loop must use this clock. Without a cap nothing moves
// the clock, so each frame must call [Clock.Advance] or [Display.Present]; Run
// panics rather than spin for ever.
func (c *Clock) Run(loop *gameloop.Loop, d time.Duration) iter.Seq[gameloop.Frame] {
	return func(yield func(gameloop.Frame) bool) {
		c.mustDrive(loop)
		end := c.Now() + min(d, math.MaxInt64-max(c.Now(), 0))
		for stuck := 0; c.Now() <= end && loop.Due() <= end; stuck++ {
			frame, err := loop.Next(context.Background())
			if err != nil || !yield(frame) {
				return
			}
			if frame.RealDelta > 0 {
				stuck = 0
			} else if stuck == mostFramesAtOnce {
				panic("looptest: time is not passing; cap the loop, or call Advance or Present in each frame")
			}
		}
		c.reach(end)
	}
}

// Replay yields a frame of loop now, and another after each of frameTimes. The
// loop must use this clock. Configure it as in the recorded run, or without a
// cap: a frame that is too early for the cap is skipped.
func (c *Clock) Replay(loop *gameloop.Loop, frameTimes []time.Duration) iter.Seq[gameloop.Frame] {
	return func(yield func(gameloop.Frame) bool) {
		c.mustDrive(loop)
		at := c.Now()
		for i := 0; ; i++ {
			c.reach(at)
			if frame, ok := loop.AdvanceTo(at); ok && !yield(frame) || i == len(frameTimes) {
				return
			}
			at += frameTimes[i]
		}
	}
}

func (c *Clock) mustDrive(loop *gameloop.Loop) {
	if before, now := c.Now(), loop.Now(); now < before || now > c.Now() {
		panic("looptest: the loop does not use this clock; set Config.Clock")
	}
}
