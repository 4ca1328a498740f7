// Room is the usual server room: one goroutine that answers messages at once,
// and runs one tick each time that its timer fires.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/gameloop-go/gameloop"
)

// serve answers each question with the number of ticks so far.
func serve(ctx context.Context, loop *gameloop.Loop, questions <-chan chan<- int64) {
	var ticks int64
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case answer := <-questions:
			answer <- ticks
		case <-timer.C:
			loop.AdvanceTo(loop.Now())
			for range loop.Ticks() {
				ticks++
			}
		}
		timer.Reset(loop.Due() - loop.Now())
	}
}

func main() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(20)})
	if err != nil {
		log.Fatal(err)
	}
	questions, answer := make(chan chan<- int64), make(chan int64)
	go serve(context.Background(), loop, questions)
	time.Sleep(time.Second)
	questions <- answer
	fmt.Println(<-answer, "ticks in a second")
}
