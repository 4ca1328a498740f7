// An emulator's loop: one tick is one video frame of a Game Boy, which is 70224
// cycles of a 4194304 Hz clock, or 59.7275 Hz. Hold Tab to fast-forward; Escape
// quits. On a 60 Hz display it runs in step with the screen, 0.5% fast, and its
// sound, a tone of 440 Hz, is resampled to suit the sound card.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/audiosync"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/portable"
)

const (
	cyclesPerSecond = 4194304
	cyclesPerFrame  = 70224
	width, height   = 160, 144
	fastForward     = 8
)

// An emulator stands in for a console: it counts cycles, scrolls a pattern and hums.
type emulator struct {
	loop   *gameloop.Loop
	cycles int64
	pixels [width * height * 4]byte

	control *audiosync.RateControl
	sound   soundBuffer
	ratio   float64
	sampled float64 // the cycle of the next sample
	samples []int16
}

func (e *emulator) UpdateFrame(gameloop.Frame) error {
	if ebiten.IsKeyPressed(ebiten.KeyTab) {
		return e.loop.SetSpeed(fastForward)
	}
	return e.loop.SetSpeed(1)
}

func (e *emulator) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	if in.Keys.Pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	e.cycles += cyclesPerFrame

	fill, _ := e.sound.state()
	e.ratio = e.control.Ratio(tick, fill)
	cyclesPerSample := cyclesPerSecond / (sampleRate * e.ratio)
	for e.samples = e.samples[:0]; e.sampled < float64(e.cycles); e.sampled += cyclesPerSample {
		e.samples = append(e.samples, int16(3000*portable.Sin(2*math.Pi*440*e.sampled/cyclesPerSecond)))
	}
	e.sound.write(e.samples)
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
	fill, resets := e.sound.state()
	ebitenutil.DebugPrint(screen, fmt.Sprintf("%.1f s emulated\n%.2f frames/s\nsound x%.5f\nbuffer %d ms, %d resets\nhold Tab: faster",
		float64(e.cycles)/cyclesPerSecond, e.loop.Stats().TPS, e.ratio, fill.Milliseconds(), resets))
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
	e := &emulator{loop: loop, control: audiosync.NewRateControl(loop, targetFill)}
	player, err := audio.NewContext(sampleRate).NewPlayer(&e.sound)
	if err != nil {
		log.Fatal(err)
	}
	player.SetBufferSize(30 * time.Millisecond) // By default it reads half a second ahead.
	player.Play()

	ebiten.SetWindowSize(4*width, 4*height)
	if err := ebitenloop.Run(context.Background(), loop, e, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
}
