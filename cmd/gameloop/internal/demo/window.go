//go:build !nowindow

package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

const (
	// The virtual screen, which Ebitengine scales to the window.
	screenWidth, screenHeight = 960, 630

	overlayKey = ebiten.KeyO

	plantedHitch = 80 * time.Millisecond

	// Figures that changed in every frame could not be read.
	refreshFigures = 250 * time.Millisecond
)

// A window is the game as an ebitenloop.Game.
type window struct {
	*game
	duration time.Duration
	load     time.Duration // extra cost of each frame
	reworded bool          // the figures or the keys need painting again
	opened   bool
	lost     bool // the next tick has to find a path
	touches  []ebiten.TouchID

	stats           gameloop.Stats
	titled, figured time.Duration
	painter         *painter
}

func (g *game) runWindow(ctx context.Context, options Options) error {
	tickRate, frameRate := options.TickRate, options.FrameRate
	if tickRate == (gameloop.Rate{}) {
		tickRate = gameloop.Hz(windowTickRate)
	}
	if frameRate == (gameloop.Rate{}) {
		frameRate = gameloop.Hz(60)
	}
	painter, err := newPainter()
	if err = errors.Join(err, g.loop.SetTickRate(tickRate), g.loop.SetFrameRate(frameRate)); err != nil {
		return err
	}
	w := &window{game: g, duration: options.Duration, painter: painter}

	ebiten.SetWindowTitle("gameloop demo")
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetWindowSize(screenWidth, screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if err = ebitenloop.Run(ctx, g.loop, w, ebitenloop.Config{Overlay: ebitenloop.NewOverlay(overlayKey)}); err != nil && !w.opened {
		return fmt.Errorf("%w: %w", errNoWindow, err)
	}
	return err
}

func (w *window) UpdateFrame(frame gameloop.Frame) error {
	if !w.opened {
		w.opened = true
		w.loop.Resync() // The first frame is long, as it compiles shaders.
	}
	w.recorder.Begin("input")
	err := w.readControls()
	w.recorder.Begin("load")
	w.burn(w.load)
	w.recorder.End()
	w.world.frame(frame)

	if w.elapsed-w.figured >= refreshFigures {
		w.stats, w.figured, w.reworded = w.loop.Stats(), w.elapsed, true
	}
	if w.elapsed-w.titled >= time.Second {
		ebiten.SetWindowTitle(w.title())
		w.titled = w.elapsed
	}
	if err == nil && w.duration > 0 && w.elapsed >= w.duration {
		return ebiten.Termination
	}
	return err
}

func (w *window) title() string {
	title := fmt.Sprintf("gameloop demo: %.0f FPS, %.0f TPS", w.stats.FPS, w.stats.TPS)
	if !w.loop.VSync() {
		title += ", vsync off"
	}
	if w.loop.Paused() {
		title += ", paused"
	}
	return title
}

func (w *window) burn(d time.Duration) {
	for end := w.loop.Now() + d; w.loop.Now() < end; {
	}
}

// findPath stands for the costly work that a real game does now and then.
func findPath(loop *gameloop.Loop) {
	for end := loop.Now() + plantedHitch; loop.Now() < end; {
	}
}

func (w *window) Update(tick gameloop.Tick, _ *ebitenloop.Input) error {
	w.recorder.Begin("physics")
	w.world.tick(tick)
	if w.lost {
		w.lost = false
		findPath(w.loop)
	}
	w.recorder.End()
	return nil
}

func (w *window) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	w.recorder.Begin("render")
	w.world.place(frame)
	w.paint(screen, frame)
	w.recorder.End()
}

func (*window) Layout(int, int) (int, int) { return screenWidth, screenHeight }
