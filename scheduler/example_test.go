package scheduler_test

import (
	"context"
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	update := func(tick gameloop.Tick) {
		if tick.Index == 2 {
			fmt.Println("three ticks make", tick.Time)
			stop()
		}
	}

	rooms, _ := scheduler.New(scheduler.Config{})
	loop, _ := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(30)})
	room, _ := rooms.Add("lobby", loop, func(gameloop.Frame) error {
		for tick := range loop.Ticks() {
			update(tick)
		}
		return nil
	})
	err := rooms.Run(ctx) // Until ctx ends and the ticks in flight have finished.
	fmt.Println(err, room.Err())
	// Output:
	// three ticks make 100ms
	// <nil> scheduler: stopped
}

func ExampleScheduler_Drain() {
	rooms, _ := scheduler.New(scheduler.Config{})
	loop, _ := gameloop.New(gameloop.Config{})
	room, _ := rooms.Add("lobby", loop, func(gameloop.Frame) error { return nil })
	var players []string
	save := func(name string, nextTick int64) error {
		fmt.Println(name, nextTick, players)
		return nil
	}

	err := room.Post(func() {
		players = append(players, "red") // No frame is running, so this needs no lock.
		room.Wake()
	})

	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	unsaved := rooms.Drain(ctx, func(room *scheduler.Room) error {
		return save(room.Name(), room.Loop().NextTick())
	})
	fmt.Println(err, unsaved)
	// Output:
	// lobby 0 [red]
	// <nil> <nil>
}
