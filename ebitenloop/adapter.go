package ebitenloop

import (
	"cmp"
	"context"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/internal/host"
)

// An adapter is the ebiten.Game that drives a loop. Ebitengine calls its Update
// and its Draw once in each frame.
type adapter struct {
	screen
	ctx        context.Context //nolint:containedctx // Ebitengine's callbacks take none.
	loop       *gameloop.Loop
	party      *gameloop.Party
	game       Game
	config     Config
	background host.Background
	idler      gameloop.Clock
	window     window
	absence    absence
	pending    *pending
	input      Input

	frame   gameloop.Frame
	turns   int  // calls of Update, counted to openingTurns
	updated bool // UpdateFrame has run in this call of Update
	drawing bool
	away    bool
	keeping bool // Ebitengine has been told not to clear the screen, for one frame
	err     error
}

// openingTurns are the first frame, which has no tick, and the one that brings the
// first tick forward. Games set up in that tick, as Ebitengine advises.
const openingTurns = 2

func newAdapter(ctx context.Context, loop *gameloop.Loop, game Game, config Config, window window, idler gameloop.Clock) *adapter {
	config.Unfocused = cmp.Or(config.Unfocused, gameloop.BackgroundRun)
	config.Hidden = cmp.Or(config.Hidden, config.Unfocused)
	config.Overlay.attach(loop)
	a := &adapter{
		screen: screen{game: game, overlay: config.Overlay}, ctx: ctx, loop: loop, game: game, config: config,
		background: host.Background{Loop: loop}, idler: idler, pending: newPending(), window: window, party: loop.Party("a pause"),
	}
	a.finish = a.present
	context.AfterFunc(ctx, func() { loop.RequestFrame(0) }) // A game that idles must see its end.
	return a
}

func (a *adapter) Update() error {
	a.updated, a.drawing = false, false
	a.stopKeeping()
	a.window.polled()
	if a.idle = a.ctx.Err() == nil && a.absence.idles(a.loop, a.window, a.takeResize()); a.idle {
		return nil
	}
	a.overlay.readKey()
	if wasAway := a.absence.over(a.loop, a.window); a.turns < openingTurns {
		a.open(a.policy())
	} else if !wasAway || a.makeUpForAbsence() {
		a.turn(a.policy())
	}
	if a.err == nil && !a.updated && a.ctx.Err() == nil {
		// No frame was due in the background, but this one's input must not be lost.
		a.play(gameloop.Frame{Index: a.frame.Index, Time: a.frame.Time, Alpha: a.frame.Alpha, NextTick: a.frame.NextTick, Slow: a.frame.Slow, Held: a.frame.Held}, false)
	}
	if a.err == nil && a.ctx.Err() == nil {
		a.keepPicture()
		return nil
	}
	a.loop.BeginWait() // Closing the window is no part of the last frame.
	return cmp.Or(a.err, ebiten.Termination)
}

// open runs one of the opening turns, in the background too.
func (a *adapter) open(policy gameloop.Background) {
	a.turns++
	a.loop.RequestFrame(0)
	a.loop.SetVSync(a.window.vsync())
	if a.turns == openingTurns && !a.stopped() {
		hook.Of(a.loop).TickNow()
	}
	if a.next() {
		a.play(a.frame, false)
		a.drawing = policy != gameloop.BackgroundTick && (a.turns == openingTurns || a.stopped())
	}
}

func (a *adapter) stopped() bool { return a.loop.Paused() || a.loop.Speed() == 0 }

func (a *adapter) turn(policy gameloop.Background) {
	if a.away = policy != gameloop.BackgroundRun; a.away {
		// Its only error is the context's, which Update checks.
		_ = a.idler.SleepUntil(a.ctx, a.idler.Now()+a.background.Interval(policy))
	}
	if !a.background.Turn(a.loop.Now(), policy, a.play) || a.away {
		return
	}
	a.loop.SetVSync(a.window.vsync())
	if a.next() {
		a.play(a.frame, true)
	}
}

// makeUpForAbsence deals with the time for which Ebitengine did not call. It counts as a pause, unless
// the game asked for ticks in the background. It reports whether the game goes on.
func (a *adapter) makeUpForAbsence() bool {
	policy := gameloop.BackgroundPause
	if a.config.Hidden == gameloop.BackgroundTick || a.config.Hidden == gameloop.BackgroundThrottle {
		policy = gameloop.BackgroundTick
	}
	return a.background.Turn(a.loop.Now(), policy, a.play)
}

func (a *adapter) Draw(image *ebiten.Image) {
	if a.stopKeeping(); a.drawing {
		a.game.Draw(image, a.frame)
	}
	// Under any other TPS, Ebitengine would draw without Update, and so without the cap.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if a.drawing {
		a.overlay.refresh(image)
	}
	if a.idle {
		a.showAgain(image)
	}
	a.drawn()
}

func (a *adapter) present() {
	if !a.idle {
		a.loop.BeginWait()
	}
	if a.absence.rests(a.loop, a.window) {
		return
	}
	if !a.away && !a.mayBeResizing() {
		a.window.delay(a.ctx, a.loop.Due())
	}
	a.absence.leave(a.loop)
}

func (a *adapter) next() bool {
	frame, err := a.loop.Next(a.ctx)
	if err == nil {
		a.frame = frame
	} else if a.ctx.Err() == nil {
		a.err = err
	}
	return err == nil
}

// play runs a frame's menus and ticks, and reports whether the game goes on.
func (a *adapter) play(frame gameloop.Frame, draw bool) bool {
	a.frame, a.drawing = frame, a.drawing || draw
	if frame.Sought {
		a.pending.discard() // These presses were made in the scene before.
	}
	// Read first, so that the key that resumes the game is not played in it.
	paused := a.loop.Paused()
	if !a.updated {
		a.updated = true // Ebitengine would report the same presses again.
		if a.err = a.updateFrame(); a.err != nil {
			return false
		}
	}
	if a.err = a.runTicks(paused); paused {
		a.pending.discard()
	}
	// After a seek, or with ticks put off, the frame's Alpha is of a tick that has not run.
	if next := a.loop.NextTick(); next != frame.NextTick {
		a.frame.Alpha, a.frame.NextTick = 1, next
	}
	return a.err == nil
}

// runTicks puts off the rest of the ticks as soon as the game pauses. Those of a frame that began
// paused are steps.
func (a *adapter) runTicks(stepping bool) error {
	defer a.party.ReleaseHold()
	a.holdIfPaused(stepping)
	for tick := range a.loop.Ticks() {
		a.pending.give(&a.input)
		if err := a.game.Update(tick, &a.input); err != nil {
			return err
		}
		a.holdIfPaused(stepping)
	}
	return nil
}

func (a *adapter) holdIfPaused(stepping bool) {
	if !stepping && a.loop.Paused() {
		a.party.HoldBefore(a.loop.NextTick())
	}
}

// updateFrame offers the frame's input to the game's interface, and queues what
// that leaves for the ticks.
func (a *adapter) updateFrame() error {
	a.window.read(&a.pending.frame.reading)
	a.pending.frame.begin()
	if menu, ok := a.game.(MenuUpdater); ok {
		if err := menu.UpdateMenu(a.frame, &a.pending.frame); err != nil {
			return err
		}
	}
	if updater, ok := a.game.(FrameUpdater); ok {
		if err := updater.UpdateFrame(a.frame); err != nil {
			return err
		}
	}
	var captured capture
	if capturer, ok := a.game.(InputCapturer); ok {
		captured.pointer, captured.keyboard = capturer.CapturesInput()
	}
	a.pending.take(captured)
	return nil
}

func (a *adapter) policy() gameloop.Background {
	switch {
	case a.config.Hidden == gameloop.BackgroundRun && a.config.Unfocused == gameloop.BackgroundRun:
		return gameloop.BackgroundRun // Asking costs a trip to the main thread.
	case a.window.hidden():
		return a.config.Hidden
	case !a.window.focused():
		return a.config.Unfocused
	}
	return gameloop.BackgroundRun
}

// keepPicture leaves the last picture on the screen through a frame that draws nothing. The setting
// is the game's again before any of its code runs.
func (a *adapter) keepPicture() {
	if a.keeping = a.away && !a.drawing && ebiten.IsScreenClearedEveryFrame(); a.keeping {
		ebiten.SetScreenClearedEveryFrame(false)
	}
}

func (a *adapter) stopKeeping() {
	if a.keeping {
		a.keeping = false
		ebiten.SetScreenClearedEveryFrame(true)
	}
}
