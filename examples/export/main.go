// Export renders a simulation to numbered PNG files at an exact frame rate, as
// fast as the machine allows. The loop is told the time and never waits for it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"log"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/gameloop-go/gameloop"
)

func main() {
	rate := gameloop.Ratio(30000, 1001)
	flag.Var(&rate, "rate", "frames a second")
	length := flag.Duration("length", 10*time.Second, "of the film")
	folder := flag.String("out", "frames", "`folder` for the pictures")
	flag.Parse()
	if err := export(rate, *length, *folder); err != nil {
		log.Fatal(err)
	}
}

func export(rate gameloop.Rate, length time.Duration, folder string) error {
	if rate == gameloop.Unlimited {
		return errors.New("a film needs a frame rate")
	}
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(50), FrameRate: rate})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	var angle gameloop.Motion[float64]
	for now := time.Duration(0); now < length; now = loop.Due() {
		frame, _ := loop.AdvanceTo(now)
		for tick := range loop.Ticks() {
			angle.Set(tick, angle.Current+2*tick.Delta.Seconds())
		}
		if err := save(filepath.Join(folder, fmt.Sprintf("%05d.png", frame.Index)), angle.At(frame)); err != nil {
			return err
		}
	}
	stats := loop.Stats()
	fmt.Printf("%d frames, %d ticks\n", stats.Frames, stats.Ticks)
	return nil
}

func save(path string, angle float64) error {
	picture := image.NewPaletted(image.Rect(0, 0, 320, 240), color.Palette{color.RGBA{16, 20, 28, 255}, color.RGBA{79, 214, 156, 255}})
	square := image.Rect(0, 0, 20, 20).Add(image.Pt(int(150+75*math.Cos(angle)), int(110+75*math.Sin(angle))))
	draw.Draw(picture, square, image.NewUniform(picture.Palette[1]), image.Point{}, draw.Src)
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, picture), file.Close())
}
