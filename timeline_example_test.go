package gameloop_test

import (
	"fmt"
	"log"
	"time"

	"github.com/gameloop-go/gameloop"
)

func ExampleLoop_Restart() {
	ctx, loop := forFrames(3, gameloop.Config{})
	saved := struct {
		World    string
		NextTick int64 // from loop.NextTick()
	}{"level 2", 4200}
	world := "level 1"
	fmt.Println(world)

	world = saved.World
	if err := loop.Restart(saved.NextTick); err != nil {
		log.Fatal(err)
	}
	for range loop.Frames(ctx) {
		for tick := range loop.Ticks() {
			fmt.Println(world, tick.Index, tick.Time)
		}
	}
	// Output:
	// level 1
	// level 2 4200 1m10.016666666s
	// level 2 4201 1m10.033333333s
}

// The picture freezes for 100 ms on the tick in which a blow lands.
func ExampleLoop_HitStop() {
	ctx, loop := forFrames(12, gameloop.Config{})
	for range loop.Frames(ctx) {
		for tick := range loop.Ticks() {
			if fmt.Print(tick.Index, "@", loop.Now().Milliseconds(), " "); tick.Index == 1 {
				loop.HitStop(100 * time.Millisecond)
			}
		}
	}
	// Output: 0@16 1@33 2@150 3@166 4@183
}

func ExampleLoop_Follow() {
	ctx, loop := forFrames(600, gameloop.Config{})
	video := func() time.Duration { return loop.Now() + loop.Now()/100 } // 1% fast
	var last gameloop.Frame
	for last = range loop.Frames(ctx) {
		if err := loop.Follow(gameloop.Target{GameTime: video(), ClockTime: loop.Now()}); err != nil {
			log.Fatal(err)
		}
		for range loop.Ticks() {
		}
	}
	fmt.Println((video() - last.Time).Abs() < 3*time.Millisecond)
	// Output: true
}
