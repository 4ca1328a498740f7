package gameloop

import (
	"context"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/wait"
)

// A Clock is a loop's source of time.
type Clock interface {
	// Now is monotonic, with any origin, and safe to call from any goroutine.
	Now() time.Duration

	// SleepUntil waits until Now is at least t, or ctx ends, in which case it
	// returns the context's error.
	SleepUntil(ctx context.Context, t time.Duration) error
}

// SystemClock returns the precise clock that loops use by default. It can also
// be used alone, from any number of goroutines, as a precise sleep:
//
//	clock := gameloop.SystemClock(gameloop.Balanced)
//	err := clock.SleepUntil(ctx, clock.Now()+300*time.Microsecond)
//
// All system clocks of a process show the same time. An unknown precision
// means [Balanced]. Inside [testing/synctest] a sleep panics, as it could never
// end: use [StandardClock] there.
func SystemClock(precision Precision) Clock {
	switch precision {
	case LowPower:
		return &systemClock{spin: wait.NoSpin}
	case Precise:
		return &systemClock{spin: wait.LongSpin}
	case Exclusive:
		return &systemClock{spin: wait.KeepP}
	default:
		return &systemClock{spin: wait.ShortSpin}
	}
}

type systemClock struct {
	spin wait.Spin

	mu   sync.Mutex
	idle []*wait.Sleeper
}

// mostIdleSleepers bounds the descriptors that a burst of sleeps leaves open.
const mostIdleSleepers = 16

func (*systemClock) Now() time.Duration { return wait.Now() }

func (c *systemClock) SleepUntil(ctx context.Context, t time.Duration) error {
	sleeper := c.borrow()
	defer c.giveBack(sleeper)
	for {
		// An earlier borrower's context can end one wait early.
		if err := sleeper.Until(ctx, wait.Request{Deadline: t, Spin: c.spin}); err != nil || c.Now() >= t {
			return err
		}
	}
}

func (c *systemClock) borrow() *wait.Sleeper {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := len(c.idle)
	if n == 0 {
		return wait.NewSleeper()
	}
	sleeper := c.idle[n-1]
	c.idle[n-1], c.idle = nil, c.idle[:n-1]
	return sleeper
}

func (c *systemClock) giveBack(sleeper *wait.Sleeper) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) == mostIdleSleepers {
		sleeper.Close()
		return
	}
	c.idle = append(c.idle, sleeper)
}

// StandardClock returns a clock built on package time alone, starting at zero.
// It is only as precise as [time.Sleep], but it works inside a
// [testing/synctest] bubble, where it must also be made.
func StandardClock() Clock { return &standardClock{origin: time.Now()} }

type standardClock struct {
	origin time.Time

	mu    sync.Mutex
	spare *time.Timer // so that a lone sleeper allocates nothing
}

func (c *standardClock) Now() time.Duration { return time.Since(c.origin) }

func (c *standardClock) SleepUntil(ctx context.Context, t time.Duration) error {
	left := exact.SubClamped(t, c.Now())
	if left <= 0 {
		return ctx.Err()
	}
	timer := c.swap(nil)
	if timer == nil {
		timer = time.NewTimer(left)
	}
	timer.Reset(left)
	select {
	case <-timer.C:
	case <-ctx.Done():
		timer.Stop()
	}
	c.swap(timer)
	return ctx.Err()
}

func (c *standardClock) swap(timer *time.Timer) *time.Timer {
	c.mu.Lock()
	defer c.mu.Unlock()
	timer, c.spare = c.spare, timer
	return timer
}
