package main

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
)

func TestRoomAnswersAtOnceAndTicksOncePerWake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop, err := gameloop.New(gameloop.Config{Clock: gameloop.StandardClock()})
		if err != nil {
			t.Fatal(err)
		}
		loop.Observe(func(frame gameloop.Timing) {
			if frame.Index > 0 && frame.Ticks != 1 {
				t.Errorf("wake %d ran %d ticks", frame.Index, frame.Ticks)
			}
		})
		questions, answer := make(chan chan<- int64), make(chan int64)
		go serve(t.Context(), loop, questions)

		for range 10_000 {
			time.Sleep(7*time.Millisecond + 1)
			asked := loop.Now()
			questions <- answer
			if ticks, want := <-answer, int64(asked*60/time.Second); ticks != want || loop.Now() != asked {
				t.Fatalf("asked at %v: %d ticks at %v, want %d at once", asked, ticks, loop.Now(), want)
			}
		}
	})
}
