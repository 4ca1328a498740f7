//go:build js

// A canvas page on gameloop. Space turns the square round. With ?hidden=tick in
// the address it ticks on while the page is hidden, as a networked game must. With
// ?on-demand it runs frames only for input.
// examples/README.md says how to build and serve it.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"syscall/js"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/browser"
	"github.com/gameloop-go/gameloop/input"
)

func main() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(20)})
	if err != nil {
		log.Fatal(err)
	}
	var config browser.Config
	switch js.Global().Get("location").Get("search").String() {
	case "?hidden=tick":
		config.Hidden = gameloop.BackgroundTick
	case "?on-demand":
		loop.SetOnDemand(true)
	}
	document := js.Global().Get("document")
	canvas := document.Call("querySelector", "canvas").Call("getContext", "2d")
	status := document.Call("querySelector", "output")
	canvas.Set("fillStyle", "#4fd69c")

	var typed input.Queue[string]
	document.Call("addEventListener", "keydown", js.FuncOf(func(_ js.Value, args []js.Value) any {
		typed.PushNext(args[0].Get("code").String())
		return nil
	}))

	var angle gameloop.Motion[float64]
	turns, draws := 0, 0
	for frame, draw := range browser.Frames(context.Background(), loop, config) {
		for tick := range loop.Ticks() {
			for code := range typed.Events(tick) {
				if code == "Space" {
					turns++
				}
			}
			angle.Set(tick, angle.Current+float64(1-turns%2*2)*2*tick.Delta.Seconds())
		}
		if draw {
			sin, cos := math.Sincos(angle.At(frame))
			canvas.Call("clearRect", 0, 0, 640, 480)
			canvas.Call("fillRect", 300+150*cos, 220+150*sin, 40, 40)
			draws++
		}
		stats := loop.Stats()
		status.Set("value", fmt.Sprintf("%d turns, %d ticks, %d draws, %d ms dropped, display %.2f Hz",
			turns, stats.Ticks, draws, stats.Dropped.Milliseconds(), stats.RefreshRate))
	}
}
