package ebitenloop

import (
	"context"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
)

const (
	// In one frame, Ebitengine catches up this many ticks or this long, whichever
	// is more. The rest of a longer frame is lost.
	mostTicksCaughtUp = 5
	mostTimeCaughtUp  = time.Second / 12

	// So a cap's wait longer than longestWait is cut into frames of about
	// shortWait, which show the last picture again.
	longestWait = 55 * time.Millisecond
	shortWait   = 30 * time.Millisecond

	highestTPS = 1_000_000
)

// A Wrapper is an ebiten.Game that runs another, unchanged, and times it. A game
// that keeps its Wrapper must not embed it, or each would call the other's LayoutF.
type Wrapper struct {
	screen
	game    ebiten.Game
	loop    *gameloop.Loop
	clock   gameloop.Clock
	sampler sampler
	tps     int // Ebitengine's, as the loop has it

	// Ebitengine's present frame.
	begun, repeats bool
	beganAt        time.Duration

	// Ebitengine's ticks since the last picture.
	ticks    int64
	tickTime time.Duration

	frame    gameloop.Frame
	alpha    float64
	tickedTo time.Duration // game time at the end of Ebitengine's last tick
	picture  *ebiten.Image // the last one, under a cap that repeats it
}

// Wrap returns game with a loop beside it, for ebiten.RunGame or mobile.SetGame.
// Ebitengine keeps the ticks, so package inpututil, ebiten.TPS, ebiten.SetTPS and
// all that rests on them work as before. It panics if game is nil.
func Wrap(game ebiten.Game) *Wrapper { return wrap(game, gameloop.SystemClock(gameloop.Balanced)) }

func wrap(game ebiten.Game, clock gameloop.Clock) *Wrapper {
	if game == nil {
		panic("ebitenloop: Wrap needs a game")
	}
	loop, _ := gameloop.New(gameloop.Config{FrameRate: gameloop.Unlimited, Clock: clock}) // Both are valid.
	w := &Wrapper{screen: screen{game: game}, game: game, loop: loop, clock: clock}
	w.setTPS(ebiten.TPS())
	return w
}

// WithOverlay draws o over the game, and returns w. Call it once, before the game runs.
func (w *Wrapper) WithOverlay(o *Overlay) *Wrapper {
	w.overlay = o
	o.attach(w.loop)
	return w
}

// Loop returns the loop, for SetFrameRate, Stats, Observe, TimeLeft and package
// record. It starts with a FrameRate of Unlimited, and a cap does not slow the
// game. Its tick rate, speed and vsync follow Ebitengine's settings: to pause or
// steer the ticks themselves, use [Run].
func (w *Wrapper) Loop() *gameloop.Loop { return w.loop }

// Frame returns the frame being drawn, for the game's Draw. Its Delta is smoothed,
// and its Alpha is the way from the last Update but one to the last.
func (w *Wrapper) Frame() gameloop.Frame { return w.frame }

// Update calls the game's.
func (w *Wrapper) Update() error {
	w.begin()
	w.overlay.readKey()
	began := w.clock.Now()
	err := w.game.Update()
	w.ticks, w.tickTime = w.ticks+1, w.tickTime+w.clock.Now()-began
	return err
}

// Draw calls the game's.
func (w *Wrapper) Draw(image *ebiten.Image) {
	w.begin()
	w.begun = false
	if w.repeats && w.picture != nil && w.picture.Bounds() == image.Bounds() {
		image.DrawImage(w.picture, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
	} else {
		w.placeFrame()
		w.game.Draw(image)
		w.keepPicture(image)
	}
	w.loop.BeginWait()
	w.overlay.refresh(image)
	if !w.loop.VSync() {
		until, _ := w.nextWake()
		w.sampler.delay(context.Background(), until-w.clock.Now())
	}
}

// begin waits for the cap, at the first call in each of Ebitengine's frames.
func (w *Wrapper) begin() {
	if w.begun {
		return
	}
	if tps := ebiten.TPS(); tps != w.tps {
		w.setTPS(tps)
	}
	w.loop.SetVSync(ebiten.IsVsyncEnabled())
	// Only a context can end these waits with an error.
	until, repeats := w.nextWake()
	if repeats {
		_ = w.clock.SleepUntil(context.Background(), until)
	} else {
		w.frame, _ = w.loop.Next(context.Background())
	}
	w.begun, w.repeats, w.beganAt = true, repeats, w.clock.Now()
}

// nextWake returns when Ebitengine's next frame should begin, and whether that is
// too early for a new picture.
func (w *Wrapper) nextWake() (until time.Duration, repeats bool) {
	due := w.loop.Due()
	if w.picture != nil && due-w.beganAt > longestWait {
		return w.beganAt + shortWait, true
	}
	return due, false
}

// setTPS makes the loop's time pass as Ebitengine's does.
func (w *Wrapper) setTPS(tps int) {
	w.tps = tps
	speed, maxLag := 1.0, time.Duration(0)
	switch {
	case tps == 0:
		speed = 0
	case tps > 0:
		_ = w.loop.SetTickRate(gameloop.Ratio(int64(min(tps, highestTPS)), 1))
		maxLag = max(mostTicksCaughtUp*time.Second/time.Duration(tps), mostTimeCaughtUp)
	}
	// All of these are in range.
	_ = w.loop.SetSpeed(speed)
	_ = w.loop.SetMaxLag(maxLag)
	w.loop.SetVariable(tps == ebiten.SyncWithFPS)
}

// placeFrame sets the frame among the ticks that Ebitengine has run. The picture
// moves on by the smoothed delta, as far as the last two ticks allow.
func (w *Wrapper) placeFrame() {
	delta := w.frame.Delta
	if w.repeats {
		delta = 0 // It has been drawn once, at another size.
	}
	w.loop.ReportTicks(w.ticks, w.tickTime)
	if w.tps == ebiten.SyncWithFPS {
		w.tickedTo += delta
		w.frame.Time = w.tickedTo
	} else {
		step := w.loop.TickRate().Period()
		w.alpha = min(max(w.alpha+float64(delta)/float64(step)-float64(w.ticks), 0), 1)
		w.tickedTo += time.Duration(w.ticks) * step
		w.frame.Alpha, w.frame.Time = w.alpha, w.tickedTo+time.Duration(w.alpha*float64(step))
	}
	w.frame.Delta, w.ticks, w.tickTime = delta, 0, 0
}

func (w *Wrapper) keepPicture(image *ebiten.Image) {
	needed := w.loop.FrameRate().Period() > longestWait
	if w.picture != nil && (!needed || w.picture.Bounds() != image.Bounds()) {
		w.picture.Deallocate()
		w.picture = nil
	}
	if !needed {
		return
	}
	if w.picture == nil {
		w.picture = ebiten.NewImage(image.Bounds().Dx(), image.Bounds().Dy())
	}
	w.picture.DrawImage(image, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
}
