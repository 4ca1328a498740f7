package main

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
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

func TestGameIsDeterministic(t *testing.T) {
	game := &simulation{world: newWorld()}
	game.world.Autopilot = true
	noKeys := func(gameloop.Tick) (none ebitenloop.Input) { return none }
	if err := looptest.CheckDeterminism(game, gameloop.Hz(120), 10_000, noKeys); err != nil {
		t.Error(err)
	}
}
