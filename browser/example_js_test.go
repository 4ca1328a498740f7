package browser_test

import (
	"context"
	"log"
	"syscall/js"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/browser"
)

func Example() {
	ctx := context.Background()
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(20)})
	if err != nil {
		log.Fatal(err)
	}
	var x gameloop.Motion[float64]
	canvas := js.Global().Get("document").Call("querySelector", "canvas").Call("getContext", "2d")
	update := func(tick gameloop.Tick) { x.Set(tick, x.Current+50*tick.Delta.Seconds()) }
	paint := func(frame gameloop.Frame) { canvas.Call("fillRect", x.At(frame), 10, 20, 20) }

	for frame, draw := range browser.Frames(ctx, loop, browser.Config{Hidden: gameloop.BackgroundTick}) {
		for tick := range loop.Ticks() {
			update(tick)
		}
		if draw {
			paint(frame)
		}
	}
}
