// An emulator's loop: one tick is one video frame of a Game Boy, which is 70224
// cycles of a 4194304 Hz clock, or 59.7275 Hz. Hold Tab to fast-forward; Escape
// quits. On a 60 Hz display it runs in step with the screen, 0.5% fast, and
// shows the ratio by which to resample its audio.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

const (
	cyclesPerSecond = 4194304
	cyclesPerFrame  = 70224
	width, height   = 160, 144
	fastForward     = 8
)

// An emulator stands in for a console: it counts cycles and scrolls a pattern.
type emulator struct {
	loop   *gameloop.Loop
	cycles int64
	pixels [width * height * 4]byte
}

func (e *emulator) UpdateFrame(gameloop.Frame) error {
	if ebiten.IsKeyPressed(ebiten.KeyTab) {
		return e.loop.SetSpeed(fastForward)
	}
	return e.loop.SetSpeed(1)
}

func (e *emulator) Update(_ gameloop.Tick, in *ebitenloop.Input) error {
	if in.Keys.Pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	e.cycles += cyclesPerFrame
	return nil
}

// Draw shows the last whole frame: an emulator does not interpolate.
func (e *emulator) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	scroll := int(e.cycles / cyclesPerFrame)
	for i := range width * height {
		shade := byte(((i%width+scroll)/16 + i/width/16) % 2 * 40)
		copy(e.pixels[4*i:], []byte{15 + shade, 56 + shade, 15 + shade, 255})
	}
	screen.WritePixels(e.pixels[:])
	stats := e.loop.Stats()
	ebitenutil.DebugPrint(screen, fmt.Sprintf("%.1f s emulated\n%.2f frames/s\naudio x%.5f\nhold Tab: faster",
		float64(e.cycles)/cyclesPerSecond, stats.TPS, stats.DisplaySpeed*e.loop.Speed()))
	if frame.Index%10 == 0 {
		ebiten.SetWindowTitle(fmt.Sprintf("emulator: speed %g, frame %d", e.loop.Speed(), scroll))
	}
}

func (*emulator) Layout(int, int) (int, int) { return width, height }

func main() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Ratio(cyclesPerSecond, cyclesPerFrame), DisplayLock: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowSize(4*width, 4*height)
	if err := ebitenloop.Run(context.Background(), loop, &emulator{loop: loop}, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
}
