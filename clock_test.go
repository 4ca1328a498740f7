package gameloop_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

type brokenClock struct {
	looptest.Clock
	err error
}

func (c *brokenClock) SleepUntil(context.Context, time.Duration) error { return c.err }

func TestErrTellsAFailedClockFromACleanStop(t *testing.T) {
	clock := &brokenClock{err: errors.New("no timer")}
	loop := mustNew(t, Config{Clock: clock})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for range loop.Frames(ended) {
	}
	must(t, loop.Err())
	for range loop.Frames(t.Context()) {
	}
	equal(t, "Err is the clock's", errors.Is(loop.Err(), clock.err), true)
}

type wrappedClock struct{ Clock }

func TestChangeEndsAWaitOnAnyClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop := mustNew(t, Config{FrameRate: Hz(1), Clock: wrappedClock{StandardClock()}})
		loop.AdvanceTo(0)
		for _, want := range []time.Duration{100 * ms, 200 * ms} {
			must(t, loop.SetFrameRate(Hz(1)))
			time.AfterFunc(100*ms, func() { _ = loop.SetFrameRate(Hz(60)) })
			_, err := loop.Next(t.Context())
			must(t, err)
			equal(t, "the frame's start", loop.Now(), want)
		}
	})
}
