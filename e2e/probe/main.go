// Probe is an Ebitengine game that prints what it has seen, as a line of JSON after
// each picture. It runs plain, wrapped, or on a loop's ticks.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"image/color"
	"log"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/e2e/probe/seen"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

var (
	mode       = flag.String("mode", "plain", "plain, wrap or run")
	fps        = flag.Float64("fps", 60, "the cap, or 0 for none")
	tps        = flag.Float64("tps", 60, "under run, the tick rate")
	vsync      = flag.Bool("vsync", false, "wait for the display")
	overlay    = flag.Bool("overlay", false, "show the overlay, which F3 toggles")
	lowLatency = flag.Bool("low-latency", false, "start frames late")
	onDemand   = flag.Bool("on-demand", false, "run frames only for input")
	query      = flag.Bool("query", false, "under wrap, ask about the window in DrawFinalScreen")
	runnable   = flag.Bool("runnable", true, "run while unfocused")
)

// A probe counts taps of Space, and flashes on each.
type probe struct {
	seen.Seen
	loop      *gameloop.Loop // unless it runs plain
	began     time.Time
	heldSince int
	square    *ebiten.Image // made in the first Update, as Ebitengine advises
	lastDraw  time.Time
}

// tick takes what one tick saw.
func (p *probe) tick(tap, hold bool, heldTicks int, chars []rune) {
	if p.Ticks++; p.square == nil {
		p.began, p.square = time.Now(), ebiten.NewImage(40, 40)
		p.square.Fill(color.RGBA{R: 79, G: 214, B: 156, A: 255})
	}
	if tap {
		p.Taps++
	}
	if hold {
		p.heldSince = p.Ticks
	}
	if p.heldSince > 0 && p.Ticks == p.heldSince+seen.HoldTicks-1 {
		p.Held = heldTicks
	}
	p.Text += string(chars)
}

func (p *probe) print() {
	p.Seconds = time.Since(p.began).Seconds()
	if err := json.NewEncoder(os.Stdout).Encode(p.Seen); err != nil {
		log.Fatal(err)
	}
}

func (p *probe) draw(screen *ebiten.Image) {
	if p.Draws++; p.loop != nil {
		stats := p.loop.Stats()
		p.Delay, p.Missed, p.Locked = stats.Delay, stats.Missed, stats.Locked
	}
	if p.TapsDrawn != p.Taps {
		p.TapsDrawn, p.TapDrawnAt = p.Taps, time.Now()
	}
	screen.Fill(color.Gray{Y: uint8(20 + p.Taps%2*60)})
	screen.DrawImage(p.square, nil)
	p.print()
}

func (*probe) Layout(int, int) (int, int) { return 320, 240 }

// A plainGame knows nothing of gameloop.
type plainGame struct{ probe }

func (g *plainGame) Update() error {
	g.tick(inpututil.IsKeyJustPressed(ebiten.KeySpace), inpututil.IsKeyJustPressed(ebiten.KeyArrowUp),
		inpututil.KeyPressDuration(ebiten.KeyArrowUp), ebiten.AppendInputChars(nil))
	g.TPS = ebiten.TPS()
	if inpututil.IsKeyJustReleased(ebiten.KeySpace) {
		g.Releases++
	}
	return nil
}

func (g *plainGame) Draw(screen *ebiten.Image) {
	if *mode == "plain" && *fps > 0 {
		time.Sleep(gameloop.Hz(*fps).Period() - time.Since(g.lastDraw))
		g.lastDraw = time.Now()
	}
	g.draw(screen)
}

// A curiousGame asks the main thread a question late in each frame.
type curiousGame struct{ *plainGame }

func (g curiousGame) DrawFinalScreen(final ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	asked := time.Now()
	if ebiten.IsFullscreen(); time.Since(asked) < 10*time.Millisecond {
		g.QuickQueries++
	}
	ebiten.DefaultDrawFinalScreen(final, offscreen, geoM)
}

// A loopGame runs on a loop's ticks. Z stops and starts its time, and T sets
// Ebitengine's TPS.
type loopGame struct{ probe }

func (g *loopGame) UpdateMenu(_ gameloop.Frame, in *ebitenloop.FrameInput) error {
	if in.Closing {
		g.Closings++
	}
	return nil
}

func (g *loopGame) UpdateFrame(gameloop.Frame) error {
	g.Frames++
	if ebiten.IsWindowBeingClosed() {
		g.FrameClosings++
	}
	if inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft) {
		g.FrameClicks++
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyT) {
		ebiten.SetTPS(30)
	}
	g.CursorX, _ = ebiten.CursorPosition()
	g.Speed = g.loop.Speed()
	g.print()
	if inpututil.IsKeyJustPressed(ebiten.KeyZ) {
		return g.loop.SetSpeed(1 - g.loop.Speed())
	}
	return nil
}

func (g *loopGame) Update(_ gameloop.Tick, in *ebitenloop.Input) error {
	g.tick(in.Keys.Pressed(ebiten.KeySpace), in.Keys.Pressed(ebiten.KeyArrowUp), in.Keys.HeldTicks(ebiten.KeyArrowUp), []rune(in.Chars))
	if in.Mouse.Pressed(ebiten.MouseButtonLeft) {
		g.ClickX, _ = in.CursorPosition()
	}
	return nil
}

func (g *loopGame) Draw(screen *ebiten.Image, _ gameloop.Frame) { g.draw(screen) }

func main() {
	var config ebitenloop.Config
	config.Ebitengine = new(ebiten.RunGameOptions)
	flag.TextVar(&config.Unfocused, "unfocused", gameloop.BackgroundRun, "under run, the policy")
	flag.BoolVar(&config.Ebitengine.InitUnfocused, "init-unfocused", false, "open without the focus")
	flag.BoolVar(&config.Ebitengine.SingleThread, "single-thread", false, "use one thread")
	if flag.Parse(); *overlay {
		config.Overlay = ebitenloop.NewOverlay(ebiten.KeyF3)
	}
	ebiten.SetWindowTitle("probe")
	ebiten.SetWindowSize(320, 240)
	ebiten.SetVsyncEnabled(*vsync)
	ebiten.SetRunnableOnUnfocused(*runnable)
	ebiten.SetWindowClosingHandled(true)
	if err := run(config); err != nil {
		log.Fatal(err)
	}
}

func run(config ebitenloop.Config) error {
	frameRate := gameloop.Unlimited
	if *fps > 0 {
		frameRate = gameloop.Hz(*fps)
	}
	switch *mode {
	case "plain":
		return ebiten.RunGameWithOptions(new(plainGame), config.Ebitengine)
	case "wrap":
		game := new(plainGame)
		wrapper := ebitenloop.Wrap(game)
		if *query {
			wrapper = ebitenloop.Wrap(curiousGame{game})
		}
		game.loop = wrapper.WithOverlay(config.Overlay).Loop()
		game.loop.SetLowLatency(*lowLatency)
		game.loop.SetOnDemand(*onDemand)
		if err := game.loop.SetFrameRate(frameRate); err != nil {
			return err
		}
		return ebiten.RunGameWithOptions(wrapper, config.Ebitengine)
	}
	loop, err := gameloop.New(gameloop.Config{
		TickRate: gameloop.Hz(*tps), FrameRate: frameRate, LowLatency: *lowLatency, OnDemand: *onDemand,
	})
	if err != nil {
		return err
	}
	return ebitenloop.Run(context.Background(), loop, &loopGame{probe{loop: loop}}, config)
}
