// Gio on gameloop: the paint-driven loop. The toolkit owns the outer loop, and
// each paint asks for the next. Space turns the square round, and Escape quits.
package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"os"

	"gioui.org/app"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/record"
)

func main() {
	go func() {
		if err := run(new(app.Window)); err != nil {
			log.Fatal(err)
		}
		os.Exit(0)
	}()
	app.Main()
}

func run(window *app.Window) (failure error) {
	config := gameloop.Config{TickRate: gameloop.Hz(10), VSync: true}
	flag.Var(&config.FrameRate, "frame-rate", "cap the frames")
	recordPath := flag.String("record", "", "write frame times to this file")
	flag.Parse()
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
	window.Option(app.Size(640, 480))
	var (
		ops   op.Ops
		keys  input.Buttons[key.Name]
		angle gameloop.Motion[float64]
		turns int
	)
	for {
		switch event := window.Event().(type) {
		case app.DestroyEvent:
			return event.Err
		case app.ConfigEvent:
			if !event.Config.Focused {
				keys.ReleaseAll() // Their releases will go to another window.
			}
		case app.FrameEvent:
			gtx := app.NewContext(&ops, event)
			readKeys(gtx, &keys)
			// A paint that comes too early, as for a resize, repeats the last frame.
			frame, _ := loop.AdvanceTo(loop.Now())
			title := ""
			for tick := range loop.Ticks() {
				if keys.Update(tick); keys.Pressed(key.NameEscape) {
					return nil
				}
				for name, down := range keys.Changes() {
					if down && name == key.NameSpace {
						turns++
					}
				}
				angle.Set(tick, angle.Current+float64(float64(1-turns%2*2)*2*tick.Delta.Seconds()))
				title = fmt.Sprintf("gio: %d turns, tick %d", turns, tick.Index)
			}
			sin, cos := math.Sincos(angle.At(frame))
			square := image.Rect(0, 0, 40, 40).Add(image.Pt(int(300+150*cos), int(220+150*sin)))
			paint.Fill(gtx.Ops, color.NRGBA{R: 16, G: 20, B: 28, A: 255})
			paint.FillShape(gtx.Ops, color.NRGBA{R: 79, G: 214, B: 156, A: 255}, clip.Rect(square).Op())
			gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(loop.Due() - loop.Now())})
			loop.BeginWait() // The rest of the frame is Gio's, and mostly waiting.
			event.Frame(gtx.Ops)
			if title != "" {
				window.Option(app.Title(title))
			}
		}
	}
}

// anyModifier lets a release through while Shift is down, or its key would stick.
const anyModifier = key.ModCtrl | key.ModCommand | key.ModShift | key.ModAlt | key.ModSuper

func readKeys(gtx layout.Context, keys *input.Buttons[key.Name]) {
	for {
		event, more := gtx.Event(key.Filter{Optional: anyModifier})
		if !more {
			return
		}
		if event, ok := event.(key.Event); ok {
			keys.PushNext(event.Name, event.State == key.Press)
		}
	}
}
