package ebitenloop

import (
	"context"
	"errors"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/record"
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

// A Wrapper is an ebiten.Game that runs another, unchanged, and times it.
type Wrapper struct {
	screen
	game     ebiten.Game
	engine   *gameloop.Engine
	loop     *gameloop.Loop // the engine's
	clock    gameloop.Clock
	window   window
	absence  absence
	recorder *record.Recorder // or nil
	tps      int              // Ebitengine's, as the loop has it
	waking   int              // the frames to come that run at most one tick
	told     bool             // of a call that the loop refused

	// Ebitengine's present frame.
	begun, repeats, updated bool
	beganAt                 time.Duration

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
	engine, _ := gameloop.NewEngine(gameloop.Config{FrameRate: gameloop.Unlimited, Clock: clock}) // Both are valid.
	w := &Wrapper{screen: screen{game: game}, game: game, engine: engine, loop: engine.Loop(), clock: clock, absence: absence{opening: 1}}
	w.window, w.finish = newRealWindow(w.loop), w.present
	w.copyTime()
	return w
}

// WithOverlay draws o over the game, and returns w. Call it once, before the game runs.
func (w *Wrapper) WithOverlay(o *Overlay) *Wrapper {
	w.overlay = o
	o.attach(w.loop)
	return w
}

// RunAndRecord is ebiten.RunGame with a recording at path, from which "gameloop report"
// names the function behind each hitch.
func (w *Wrapper) RunAndRecord(path string) (err error) {
	if w.recorder, err = record.Create(path, w.loop); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.recorder.Close()) }() // also in a panic
	if err := w.recorder.SampleHitches(); err != nil {
		return err
	}
	return ebiten.RunGame(w)
}

// Recorder returns the recorder that [Wrapper.RunAndRecord] made, so that the game can add marks.
// Without one it returns nil, whose methods do nothing.
func (w *Wrapper) Recorder() *record.Recorder { return w.recorder }

// Loop returns the loop, for SetFrameRate, SetLowLatency, SetOnDemand, Stats, Observe, TimeLeft and package
// record. It starts with a FrameRate of Unlimited, and a cap does not slow the
// game. Its tick rate, speed and vsync follow Ebitengine's settings, so it refuses to
// pause or steer the ticks, and the first refusal is logged. For those, use [Run].
func (w *Wrapper) Loop() *gameloop.Loop { return w.loop }

// Frame returns the frame being drawn, for the game's Draw. Its Delta is smoothed, and its Alpha says
// how far to draw between the states of the last two Updates.
func (w *Wrapper) Frame() gameloop.Frame { return w.frame }

// Tick returns the tick that the game's Update is running, for a gameloop.Motion or Timer.
func (w *Wrapper) Tick() gameloop.Tick {
	tick := w.loop.TickRate().Tick(w.loop.NextTick() + w.ticks)
	if w.tps == ebiten.SyncWithFPS {
		tick.Delta, tick.Carry, tick.Time = w.frame.Delta, 0, w.tickedTo+w.frame.Delta
	}
	return tick
}

// Update calls the game's.
func (w *Wrapper) Update() error {
	// After idling, Ebitengine would catch up ticks for that time. Only a release in one needs the game.
	if w.begin(); w.idle || w.waking > 0 && w.updated && !anyReleased() {
		return nil
	}
	w.updated = true
	w.overlay.readKey()
	began := w.clock.Now()
	err := w.game.Update()
	w.ticks, w.tickTime = w.ticks+1, w.tickTime+w.clock.Now()-began
	if err != nil {
		w.engine.ReportTicks(w.ticks, w.tickTime)
		w.loop.BeginWait() // Closing the window is no part of the last frame.
	}
	return err
}

// Draw calls the game's.
func (w *Wrapper) Draw(image *ebiten.Image) {
	w.begin()
	if w.begun = false; w.idle {
		w.showAgain(image)
		w.drawn()
		return
	}
	if w.repeats && w.picture != nil && w.picture.Bounds() == image.Bounds() {
		image.DrawImage(w.picture, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
	} else {
		w.placeFrame()
		w.game.Draw(image)
		w.keepPicture(image)
	}
	w.overlay.refresh(image)
	w.drawn()
}

func (w *Wrapper) present() {
	if !w.idle {
		w.loop.BeginWait()
	}
	if w.waking = max(w.waking-1, 0); w.absence.rests(w.loop, w.window) {
		w.waking = 2
		return
	}
	if until, _ := w.nextWake(); !w.mayBeResizing() {
		w.window.delay(context.Background(), until)
	}
	w.absence.leave(w.loop)
}

// begin waits for the cap, at the first call in each of Ebitengine's frames.
func (w *Wrapper) begin() {
	if w.begun {
		return
	}
	w.updated = false
	w.window.polled()
	if w.idle = w.absence.idles(w.loop, w.window, w.takeResize()); w.idle {
		w.begun = true
		return
	}
	if w.absence.over(w.loop, w.window) {
		w.loop.MarkBackground(true) // which stays on the frame under way
		w.loop.MarkBackground(false)
		w.loop.Resync()
	}
	w.copyTime()
	if err := w.loop.Err(); err != nil && !w.told {
		w.told = true
		log.Print(err)
	}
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

// copyTime makes the loop's time pass as Ebitengine's does.
func (w *Wrapper) copyTime() {
	w.tps = ebiten.TPS()
	t := gameloop.EngineTime{TickRate: w.loop.TickRate(), VSync: ebiten.IsVsyncEnabled(), Variable: w.tps == ebiten.SyncWithFPS, Stopped: w.tps == 0}
	if w.tps > 0 {
		t.TickRate = gameloop.Ratio(int64(min(w.tps, highestTPS)), 1)
		t.MaxLag = max(mostTicksCaughtUp*time.Second/time.Duration(w.tps), mostTimeCaughtUp)
	}
	_ = w.engine.SetTime(t) // Both are in range.
}

// placeFrame sets the frame among the ticks that Ebitengine has run. The picture
// moves on by the smoothed delta, as far as the last two ticks allow.
func (w *Wrapper) placeFrame() {
	delta := w.frame.Delta
	if w.repeats {
		delta = 0 // It has been drawn once, at another size.
	}
	w.engine.ReportTicks(w.ticks, w.tickTime)
	if w.tps == ebiten.SyncWithFPS {
		w.tickedTo += delta
		w.frame.Time = w.tickedTo
	} else {
		step := w.loop.TickRate().Period()
		w.alpha = min(max(w.alpha+float64(delta)/float64(step)-float64(w.ticks), 0), 1)
		if !w.repeats && w.frame.Alpha == 1 {
			w.alpha = 1 // Low latency draws the newest tick.
		}
		w.tickedTo += time.Duration(w.ticks) * step
		w.frame.Alpha, w.frame.Time = w.alpha, w.tickedTo+time.Duration(w.alpha*float64(step))
	}
	w.frame.Delta, w.frame.NextTick, w.ticks, w.tickTime = delta, w.loop.NextTick(), 0, 0
}

func (w *Wrapper) keepPicture(image *ebiten.Image) {
	// With one Update for each picture there are no ticks to lose, and another would count the frame twice.
	needed := w.loop.FrameRate().Period() > longestWait && w.tps != ebiten.SyncWithFPS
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
