package ebitenloop

import (
	"context"
	"errors"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/host"
)

// A Game is an ebiten.Game whose Update is a tick. It may also implement
// [MenuUpdater], [FrameUpdater], [InputCapturer], ebiten.LayoutFer and ebiten.FinalScreenDrawer.
type Game interface {
	// Update runs one tick, and never in a pause unless the loop is stepped. An error ends Run; ebiten.Termination ends it cleanly.
	Update(tick gameloop.Tick, in *Input) error

	// Draw draws a frame, frame.Alpha of the way between the last two ticks. An
	// Update comes first, unless the game starts paused, held or at speed zero.
	Draw(screen *ebiten.Image, frame gameloop.Frame)

	// Layout is as in ebiten.Game.
	Layout(outsideWidth, outsideHeight int) (screenWidth, screenHeight int)
}

// A MenuUpdater is a Game with menus or hotkeys, or that hears of its window.
type MenuUpdater interface {
	// UpdateMenu runs first in each of Ebitengine's frames, also in a pause or a hold.
	UpdateMenu(frame gameloop.Frame, in *FrameInput) error
}

// A FrameUpdater is a [Game] that uses libraries, such as a UI toolkit, that read Ebitengine's input
// themselves.
type FrameUpdater interface {
	// UpdateFrame runs once in each frame, after UpdateMenu and before the ticks. Package inpututil gives
	// correct answers here, as it does not in a tick.
	UpdateFrame(frame gameloop.Frame) error
}

// An InputCapturer is a Game with a user interface on top, which keeps some input
// from the ticks.
type InputCapturer interface {
	// CapturesInput is called in each frame, after UpdateFrame. If pointer is true, no tick sees this
	// frame's clicks, new touches and scrolling. If keyboard is true, none sees its key presses and text.
	// Only the presses are hidden: a button that is held is still Down.
	CapturesInput() (pointer, keyboard bool)
}

// Config adjusts Run. The zero value behaves like ebiten.RunGame.
type Config struct {
	_ struct{}

	// Unfocused applies while another window has the focus. The default is BackgroundRun.
	Unfocused gameloop.Background

	// Hidden applies while the window is minimized or invisible, or its tab is. The default is the same as
	// Unfocused. If Ebitengine stops calling the game altogether, that time counts as a pause, except
	// under BackgroundThrottle and BackgroundTick, which catch it up.
	Hidden gameloop.Background

	// Overlay, if set, is drawn over the game.
	Overlay *Overlay

	// Ebitengine is passed to ebiten.RunGameWithOptions.
	Ebitengine *ebiten.RunGameOptions
}

// Run opens the window and plays game until the window is closed, ctx ends or
// the game returns an error. Only the last, or a failure of Ebitengine such as
// a missing display, gives an error. Call it once, from the main goroutine.
//
// Vsync is Ebitengine's setting, on unless ebiten.SetVsyncEnabled turns it off.
// Run copies it to the loop in every frame. The tick rate is the loop's: Run
// undoes any call of ebiten.SetTPS.
func Run(ctx context.Context, loop *gameloop.Loop, game Game, config Config) error {
	adapted, err := Adapt(ctx, loop, game, config)
	if err != nil {
		return err
	}
	return ebiten.RunGameWithOptions(adapted, config.Ebitengine)
}

// Adapt returns the ebiten.Game that [Run] plays, for mobile.SetGame. It does not
// use config.Ebitengine.
func Adapt(ctx context.Context, loop *gameloop.Loop, game Game, config Config) (ebiten.Game, error) {
	if err := check(loop, game, config); err != nil {
		return nil, err
	}
	ebiten.SetTPS(ebiten.SyncWithFPS)
	a := newAdapter(ctx, loop, game, config, newRealWindow(loop), gameloop.StandardClock())
	a.absence.opening = openingTurns
	return a, nil
}

func check(loop *gameloop.Loop, game Game, config Config) error {
	if loop == nil || game == nil {
		return errors.New("ebitenloop: a loop and a game are needed")
	}
	if err := host.Check(config.Unfocused, config.Hidden); err != nil {
		return fmt.Errorf("ebitenloop: %w", err)
	}
	return nil
}
