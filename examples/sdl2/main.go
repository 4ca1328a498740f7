// SDL2 on gameloop. Space turns the square round, and Escape quits. The outline
// trails the mouse by the input lag: compare -low-latency=false.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"runtime"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/record"
)

// SDL must be called from the main thread.
func init() { runtime.LockOSThread() }

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (failure error) {
	config := gameloop.Config{TickRate: gameloop.Hz(10), VSync: true}
	flag.Var(&config.FrameRate, "frame-rate", "cap the frames")
	flag.BoolVar(&config.LowLatency, "low-latency", true, "wait first, and read input last")
	recordPath := flag.String("record", "", "write frame times to this file")
	flag.Parse()

	if err := sdl.Init(sdl.INIT_VIDEO); err != nil {
		return err
	}
	defer sdl.Quit()
	sdl.SetHint(sdl.HINT_RENDER_VSYNC, "1")
	window, renderer, err := sdl.CreateWindowAndRenderer(640, 480, sdl.WINDOW_SHOWN)
	if err != nil {
		return err
	}
	if mode, err := sdl.GetCurrentDisplayMode(0); err == nil && mode.RefreshRate > 0 {
		config.RefreshHint = gameloop.Hz(float64(mode.RefreshRate))
	}
	loop, err := gameloop.New(config)
	if err != nil {
		return err
	}
	if *recordPath != "" {
		recorder, err := record.Create(*recordPath, loop)
		if err != nil {
			return err
		}
		defer func() { failure = errors.Join(failure, recorder.Close()) }()
	}

	var (
		keys  input.Buttons[sdl.Keycode]
		angle gameloop.Motion[float64]
		turns int
	)
	for frame := range loop.Frames(context.Background()) {
		if quit := poll(&keys); quit {
			break
		}
		mouseX, mouseY, _ := sdl.GetMouseState()
		for tick := range loop.Ticks() {
			keys.Update(tick)
			for key, down := range keys.Changes() {
				if down && key == sdl.K_SPACE {
					turns++
				}
			}
			angle.Set(tick, angle.Current+float64(float64(1-turns%2*2)*2*tick.Delta.Seconds()))
			window.SetTitle(fmt.Sprintf("sdl2: %d turns, tick %d", turns, tick.Index))
		}
		sin, cos := math.Sincos(angle.At(frame))
		if err := errors.Join(
			renderer.SetDrawColor(16, 20, 28, 255),
			renderer.Clear(),
			renderer.SetDrawColor(79, 214, 156, 255),
			renderer.FillRect(&sdl.Rect{X: int32(300 + 150*cos), Y: int32(220 + 150*sin), W: 40, H: 40}),
			renderer.DrawRect(&sdl.Rect{X: mouseX - 10, Y: mouseY - 10, W: 20, H: 20}),
		); err != nil {
			return err
		}
		loop.BeginWait() // The rest of the frame is waiting, not drawing.
		renderer.Present()
	}
	return nil
}

func poll(keys *input.Buttons[sdl.Keycode]) (quit bool) {
	for event := sdl.PollEvent(); event != nil; event = sdl.PollEvent() {
		switch event := event.(type) {
		case *sdl.QuitEvent:
			quit = true
		case *sdl.KeyboardEvent:
			keys.PushNext(event.Keysym.Sym, event.State == sdl.PRESSED)
			quit = quit || event.Keysym.Sym == sdl.K_ESCAPE
		}
	}
	return quit
}
