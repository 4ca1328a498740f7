package ebitenloop

import (
	"cmp"
	"context"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/host"
)

// An adapter is the ebiten.Game that drives a loop. Ebitengine calls its Update
// and its Draw once in each frame.
type adapter struct {
	screen
	ctx        context.Context //nolint:containedctx // Ebitengine's callbacks take none.
	loop       *gameloop.Loop
	game       Game
	config     Config
	understudy host.Understudy
	idler      gameloop.Clock
	poll       *pollDelay
	pending    pending
	input      Input
	read       func(*reading) // from Ebitengine, except in tests

	frame   gameloop.Frame
	turns   int  // calls of Update, counted to openingTurns
	updated bool // UpdateFrame has run in this call of Update
	drawing bool
	away    bool
	clears  bool // the game's own setting, while away
	err     error
}

// openingTurns are the first frame, which has no tick, and the one that brings the
// first tick forward. Games set up in that tick, as Ebitengine advises.
const openingTurns = 2

func newAdapter(ctx context.Context, loop *gameloop.Loop, game Game, config Config) *adapter {
	config.Overlay.attach(loop)
	a := &adapter{
		screen: screen{game: game, overlay: config.Overlay}, ctx: ctx, loop: loop, game: game, config: config,
		understudy: host.Understudy{Loop: loop}, idler: gameloop.StandardClock(), read: (*reading).read, poll: newPollDelay(loop),
	}
	a.finish = a.present
	return a
}

func (a *adapter) Update() error {
	a.updated, a.drawing = false, false
	a.poll.polled()
	a.overlay.readKey()
	if a.turns < openingTurns {
		a.open(a.policy())
	} else {
		a.turn(a.policy())
	}
	if a.err == nil && !a.updated && a.ctx.Err() == nil {
		// No frame was due in the background, but this one's input must not be lost.
		a.play(gameloop.Frame{Index: a.frame.Index, Time: a.frame.Time, Alpha: a.frame.Alpha, Slow: a.frame.Slow, Held: a.frame.Held}, false)
	}
	if a.err == nil && a.ctx.Err() == nil {
		return nil
	}
	a.loop.BeginWait() // Closing the window is no part of the last frame.
	return cmp.Or(a.err, ebiten.Termination)
}

// open runs one of the opening turns, in the background too.
func (a *adapter) open(policy gameloop.Background) {
	a.turns++
	a.loop.SetVSync(ebiten.IsVsyncEnabled())
	if a.turns == openingTurns && !a.stopped() {
		a.loop.Party(party).TickNow()
	}
	if a.next() {
		a.play(a.frame, false)
		a.drawing = policy != gameloop.BackgroundTick && (a.turns == openingTurns || a.stopped())
	}
}

func (a *adapter) stopped() bool { return a.loop.Paused() || a.loop.Speed() == 0 }

func (a *adapter) turn(policy gameloop.Background) {
	a.setAway(policy != gameloop.BackgroundRun)
	if a.away {
		// Its only error is the context's, which Update checks.
		_ = a.idler.SleepUntil(a.ctx, a.idler.Now()+a.understudy.Interval(policy))
	}
	if !a.understudy.Turn(a.loop.Now(), policy, a.play) || a.away {
		return
	}
	a.loop.SetVSync(ebiten.IsVsyncEnabled())
	if a.next() {
		a.play(a.frame, true)
	}
}

func (a *adapter) Draw(image *ebiten.Image) {
	if a.drawing {
		if a.away && a.clears {
			image.Clear()
		}
		a.game.Draw(image, a.frame)
	}
	// Under any other TPS, Ebitengine would draw without Update, and so without the cap.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if a.drawing {
		a.overlay.refresh(image)
	}
	a.drawn()
}

func (a *adapter) present() {
	if a.loop.BeginWait(); !a.away {
		a.poll.delay(a.ctx, a.loop.Due())
	}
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

// play runs a frame's ticks, and reports whether the game goes on.
func (a *adapter) play(frame gameloop.Frame, draw bool) bool {
	a.frame, a.drawing = frame, a.drawing || draw
	// Read first, so that the key that resumes the game is not played in it.
	paused := a.loop.Paused()
	if !a.updated {
		a.updated = true // Ebitengine would report the same presses again.
		if a.err = a.updateFrame(); a.err != nil {
			return false
		}
	}
	for tick := range a.loop.Ticks() {
		a.pending.give(&a.input)
		if a.err = a.game.Update(tick, &a.input); a.err != nil {
			return false
		}
	}
	if paused {
		a.pending.discard()
	}
	return true
}

// updateFrame offers the frame's input to the game's interface, and queues what
// that leaves for the ticks.
func (a *adapter) updateFrame() error {
	a.read(&a.pending.frame.reading)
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
	case ebiten.IsWindowMinimized():
		return cmp.Or(a.config.Hidden, a.config.Unfocused)
	case !ebiten.IsFocused():
		return a.config.Unfocused
	}
	return gameloop.BackgroundRun
}

// setAway keeps the last picture on the screen through frames that draw nothing.
func (a *adapter) setAway(away bool) {
	switch {
	case away && !a.away:
		a.clears = ebiten.IsScreenClearedEveryFrame()
		ebiten.SetScreenClearedEveryFrame(false)
	case a.away && !away:
		ebiten.SetScreenClearedEveryFrame(a.clears)
	}
	a.away = away
}
