package main

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// autoplay lets the computer play for up to an hour of virtual time.
func autoplay(t *testing.T, fps float64) (world, int64) {
	t.Helper()
	clock := new(looptest.Clock)
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(120), FrameRate: gameloop.Hz(fps), Clock: clock})
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld()
	for range clock.Run(loop, time.Hour) {
		for tick := range loop.Ticks() {
			if w.step(tick, w.chase(), true); w.over() {
				return w, tick.Index
			}
		}
	}
	t.Fatalf("the game did not end; the score is %d", w.Score)
	return w, 0
}

func TestGameIsTheSameAtAnyFrameRate(t *testing.T) {
	slow, slowTicks := autoplay(t, 7)
	fast, fastTicks := autoplay(t, 165)
	if slow != fast || slowTicks != fastTicks || slow.Score != rows*columns {
		t.Errorf("scores %d and %d after %d and %d ticks", slow.Score, fast.Score, slowTicks, fastTicks)
	}
}

type autopilot struct{ world }

func (a *autopilot) Update(tick gameloop.Tick) { a.step(tick, a.chase(), true) }
func (a *autopilot) Save() world               { return a.world }
func (a *autopilot) Restore(saved world)       { a.world = saved }
func (a *autopilot) Checksum() uint64          { return a.checksum() }

func TestGameIsDeterministic(t *testing.T) {
	if err := looptest.CheckDeterminism(&autopilot{newWorld()}, gameloop.Hz(120), 10_000); err != nil {
		t.Error(err)
	}
}
