package gameloop_test

import (
	"context"
	"math"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

// A rig is a loop on a virtual clock, with totals of what it has handed out.
type rig struct {
	*Loop
	tb    testing.TB
	clock *looptest.Clock

	frames, ticks int
	dropped       time.Duration
	frame         Frame
	tick          Tick
}

func newRig(tb testing.TB, config Config) *rig {
	tb.Helper()
	r := &rig{tb: tb, clock: new(looptest.Clock)}
	if late, ok := config.Clock.(*lateClock); ok {
		r.clock = &late.Clock
	} else {
		config.Clock = r.clock
	}
	r.Loop = mustNew(tb, config)
	return r
}

// started returns a rig whose first frame, at time zero, is behind it.
func started(tb testing.TB, config Config) *rig {
	tb.Helper()
	r := newRig(tb, config)
	r.at(0)
	return r
}

func mustNew(tb testing.TB, config Config) *Loop {
	tb.Helper()
	loop, err := New(config)
	must(tb, err)
	return loop
}

// take counts a frame, runs its ticks, and returns how many there were.
func (r *rig) take(frame Frame) (ticks int) {
	r.frames++
	r.frame = frame
	r.dropped += frame.Dropped
	for r.tick = range r.Ticks() {
		ticks++
	}
	r.ticks += ticks
	return ticks
}

// offer calls AdvanceTo at now, and returns the ticks run or -1 if refused.
func (r *rig) offer(now time.Duration) int {
	r.clock.Advance(now - r.clock.Now())
	if frame, ok := r.AdvanceTo(now); ok {
		return r.take(frame)
	}
	return -1
}

// at is offer for a frame that must be accepted.
func (r *rig) at(now time.Duration) int {
	r.tb.Helper()
	ticks := r.offer(now)
	if ticks < 0 {
		r.tb.Fatalf("the frame at %v was refused", now)
	}
	return ticks
}

func (r *rig) after(d time.Duration) int {
	r.tb.Helper()
	return r.at(r.clock.Now() + d)
}

func (r *rig) next() int {
	r.tb.Helper()
	frame, err := r.Next(context.Background())
	must(r.tb, err)
	return r.take(frame)
}

// run drives the loop for d, with each frame costing work.
func (r *rig) run(d, work time.Duration) {
	for frame := range r.clock.Run(r.Loop, d) {
		r.take(frame)
		r.clock.Advance(work)
	}
}

// A lateClock wakes when its function says, not when asked.
type lateClock struct {
	looptest.Clock
	wake func(asked time.Duration) time.Duration
}

func (c *lateClock) SleepUntil(ctx context.Context, t time.Duration) error {
	return c.Clock.SleepUntil(ctx, c.wake(t))
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func near[T ~int | ~int64 | ~float64](tb testing.TB, what string, got, want, tolerance T) {
	tb.Helper()
	if !(math.Abs(float64(got-want)) <= float64(tolerance)) {
		tb.Fatalf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}
