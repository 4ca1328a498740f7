package ebitenloop

import (
	"cmp"
	"context"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/host"
)

// An adapter is the ebiten.Game that drives a loop.
type adapter struct {
	ctx    context.Context //nolint:containedctx // Ebitengine's callbacks take none.
	loop   *gameloop.Loop
	game   Game
	config Config
	pacer  host.Pacer
	idler  gameloop.Clock
	input  Input

	frame   gameloop.Frame
	begun   bool // frame has begun, and its ticks have not run
	updated bool // UpdateFrame has run in this call of Update
	drawing bool
	away    bool
	clears  bool // the game's own setting, while away
	err     error
}

func newAdapter(ctx context.Context, loop *gameloop.Loop, game Game, config Config) *adapter {
	return &adapter{ctx: ctx, loop: loop, game: game, config: config, pacer: host.Pacer{Loop: loop}, idler: gameloop.StandardClock()}
}

func (a *adapter) Update() error {
	a.input.poll()
	a.updated, a.drawing = false, false
	if a.begun {
		a.begun = false
		a.play(a.frame, true)
	}
	policy := a.policy()
	a.setAway(policy != gameloop.BackgroundRun)
	if a.away && a.err == nil {
		// Its only error is the context's, which is checked below.
		_ = a.idler.SleepUntil(a.ctx, a.idler.Now()+a.pacer.Interval(policy))
	}
	played := a.drawing
	if a.err == nil && a.pacer.Turn(a.loop.Now(), policy, a.play) && !a.away {
		a.loop.SetVSync(ebiten.IsVsyncEnabled())
		if !played && a.next() {
			a.play(a.frame, true)
		}
	}
	if a.err == nil && a.ctx.Err() != nil {
		return ebiten.Termination
	}
	return a.err
}

func (a *adapter) Draw(screen *ebiten.Image) {
	if a.drawing {
		if a.away && a.clears {
			screen.Clear()
		}
		a.game.Draw(screen, a.frame)
	}
	// Ebitengine samples input before Update, so waiting here keeps input
	// fresh. With vsync the wait must follow the swap, to keep in step with it.
	if !a.away && !a.begun && !a.loop.VSync() {
		a.begun = a.next()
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
	stopped := a.loop.Paused() || a.loop.Speed() == 0
	if updater, ok := a.game.(FrameUpdater); ok && !a.updated {
		a.updated = true // inpututil would report its presses again.
		if a.err = updater.UpdateFrame(frame); a.err != nil {
			return false
		}
	}
	for tick := range a.loop.Ticks() {
		a.input.update(tick)
		if a.err = a.game.Update(tick, &a.input); a.err != nil {
			return false
		}
	}
	if stopped {
		a.input.discard()
	}
	return true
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

func (a *adapter) Layout(width, height int) (int, int) { return a.game.Layout(width, height) }

func (a *adapter) LayoutF(width, height float64) (float64, float64) {
	if game, ok := a.game.(ebiten.LayoutFer); ok {
		return game.LayoutF(width, height)
	}
	w, h := a.Layout(max(int(width), 1), max(int(height), 1))
	return float64(w), float64(h)
}

func (a *adapter) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	if game, ok := a.game.(ebiten.FinalScreenDrawer); ok {
		game.DrawFinalScreen(screen, offscreen, geoM)
		return
	}
	ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
}
