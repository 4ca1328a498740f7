package main

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func TestAnHourOfGoodJumpsAtAnyFrameRate(t *testing.T) {
	for _, fps := range []float64{20, 144} {
		clock := new(looptest.Clock)
		loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(30), FrameRate: gameloop.Hz(fps), Clock: clock})
		if err != nil {
			t.Fatal(err)
		}
		var w world
		w.hurdle.Teleport(320)
		for range clock.Run(loop, time.Hour) {
			for tick := range loop.Ticks() {
				w.step(tick, w.hurdle.Current < runnerX+60 && w.hurdle.Current > runnerX)
			}
		}
		if w.score != 1687 {
			t.Errorf("the score at %v FPS is %d", fps, w.score)
		}
	}
}
