package input_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/looptest"
)

// A key held over frames of several ticks each is pressed in only one.
func ExampleButtons() {
	loop, _ := gameloop.New(gameloop.Config{FrameRate: gameloop.Hz(10), Clock: new(looptest.Clock)})
	ctx, quit := context.WithCancel(context.Background())
	defer quit()
	jump := func() { fmt.Println("jump") }
	pollKeys := func() map[string]bool {
		if loop.Now() >= time.Second {
			quit()
		}
		return map[string]bool{"space": true}
	}

	var keys input.Buttons[string]
	for range loop.Frames(ctx) {
		for key, down := range pollKeys() {
			keys.PushNext(key, down)
		}
		for tick := range loop.Ticks() {
			keys.Update(tick)
			if keys.Pressed("space") {
				jump()
			}
		}
	}
	// Output: jump
}

// A window that loses focus never hears of the release of its keys.
func ExampleButtons_ReleaseAll() {
	var keys input.Buttons[string]
	keys.PushNext("shift", true)
	keys.PushNext("left", true)
	keys.Update(gameloop.Tick{})
	fmt.Println(slices.Collect(keys.Held()))

	keys.ReleaseAll()
	keys.Update(gameloop.Tick{})
	fmt.Println(slices.Collect(keys.Held()), keys.Released("left"))
	// Output:
	// [shift left]
	// [] true
}

func ExampleQueue() {
	loop, _ := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(100)})
	loop.AdvanceTo(0)

	var orders input.Queue[string]
	orders.Push(25*time.Millisecond, "fire")
	orders.Push(5*time.Millisecond, "aim")

	loop.AdvanceTo(30 * time.Millisecond)
	for tick := range loop.Ticks() {
		for order := range orders.Events(tick) {
			fmt.Println("tick", tick.Index, order)
		}
	}
	// Output:
	// tick 0 aim
	// tick 2 fire
}
