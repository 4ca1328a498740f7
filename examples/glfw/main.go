// GLFW and OpenGL on gameloop. Space turns the square round, L switches low latency, and Escape quits.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"runtime"

	gl "github.com/go-gl/gl/v3.1/gles2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

// GLFW must be called from the main thread.
func init() { runtime.LockOSThread() }

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if err := glfw.Init(); err != nil {
		return err
	}
	defer glfw.Terminate()
	window, err := glfw.CreateWindow(640, 480, "glfw", nil, nil)
	if err != nil {
		return err
	}
	window.MakeContextCurrent()
	glfw.SwapInterval(1)
	if err := gl.Init(); err != nil {
		return err
	}
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(10), VSync: true, LowLatency: true})
	if err != nil {
		return err
	}

	var presses input.Queue[glfw.Key]
	window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if action == glfw.Press {
			presses.PushNext(key)
		}
	})
	var angle gameloop.Motion[float64]
	turns := 0
	for frame := range loop.Frames(context.Background()) {
		glfw.PollEvents() // After the wait, so that input is fresh.
		if window.ShouldClose() {
			break
		}
		for tick := range loop.Ticks() {
			for key := range presses.Events(tick) {
				switch key {
				case glfw.KeySpace:
					turns++
				case glfw.KeyL:
					loop.SetLowLatency(!loop.LowLatency())
				case glfw.KeyEscape:
					window.SetShouldClose(true) //gameloop:ignore It ends the program.
				}
			}
			angle.Set(tick, angle.Current+float64(float64(1-turns%2*2)*2*tick.Delta.Seconds()))
		}
		window.SetTitle(fmt.Sprintf("glfw: %d turns, tick %d", turns, loop.NextTick()))
		draw(math.Sincos(angle.At(frame)))
		loop.BeginWait() // The rest of the frame is waiting, not drawing.
		window.SwapBuffers()
	}
	return nil
}

// draw clears a scissored square, which needs no shaders.
func draw(sin, cos float64) {
	gl.ClearColor(0.06, 0.08, 0.11, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(int32(300+150*cos), int32(220-150*sin), 40, 40)
	gl.ClearColor(0.31, 0.84, 0.61, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Disable(gl.SCISSOR_TEST)
}
