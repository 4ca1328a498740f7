// A terminal on gameloop, with tcell. Keys arrive on another goroutine, and each
// is given to the tick in which it was typed. Space turns the ball, and q quits.
package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/gdamore/tcell/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(10), FrameRate: gameloop.Hz(30), Precision: gameloop.LowPower})
	if err != nil {
		return err
	}
	screen, err := tcell.NewScreen()
	if err != nil {
		return err
	}
	if err := screen.Init(); err != nil {
		return err
	}
	defer screen.Fini()

	ctx, quit := context.WithCancel(context.Background())
	defer quit()
	var typed input.Queue[rune]
	go func() {
		defer quit()
		for event := screen.PollEvent(); event != nil; event = screen.PollEvent() {
			if key, ok := event.(*tcell.EventKey); ok {
				if key.Rune() == 'q' || key.Key() == tcell.KeyCtrlC {
					return
				}
				typed.Push(loop.Now(), key.Rune())
			}
		}
	}()

	var (
		angle  gameloop.Motion[float64]
		turns  int
		status string
	)
	for frame := range loop.Frames(ctx) {
		for tick := range loop.Ticks() {
			for key := range typed.Events(tick) {
				if key == ' ' {
					turns++
				}
			}
			angle.Set(tick, angle.Current+float64(float64(1-turns%2*2)*2*tick.Delta.Seconds()))
			status = fmt.Sprintf("terminal: %d turns, tick %d. Space turns, q quits.", turns, tick.Index)
		}
		sin, cos := math.Sincos(angle.At(frame))
		screen.Clear()
		screen.PutStr(0, 0, status)
		screen.SetContent(int(24+16*cos), int(11+8*sin), 'O', nil, tcell.StyleDefault.Foreground(tcell.ColorGreen))
		loop.BeginWait()
		screen.Show()
	}
	return nil
}
