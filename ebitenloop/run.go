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
// [FrameUpdater], ebiten.LayoutFer and ebiten.FinalScreenDrawer.
type Game interface {
	// Update runs one tick. An error ends Run; ebiten.Termination ends it cleanly.
	Update(tick gameloop.Tick, in *Input) error

	// Draw draws a frame, frame.Alpha of the way between the last two ticks.
	Draw(screen *ebiten.Image, frame gameloop.Frame)

	// Layout is as in ebiten.Game.
	Layout(outsideWidth, outsideHeight int) (screenWidth, screenHeight int)
}

// A FrameUpdater is a Game with work to do in each frame that Ebitengine runs,
// before the ticks and also while paused.
type FrameUpdater interface {
	// UpdateFrame may use package inpututil. It should animate menus by
	// frame.RealDelta, which does not stop for a pause.
	UpdateFrame(frame gameloop.Frame) error
}

// Config adjusts Run. The zero value behaves like ebiten.RunGame.
type Config struct {
	_ struct{}

	// Unfocused applies while another window has the focus.
	Unfocused gameloop.Background

	// Hidden applies while the window is minimized. The default is Unfocused.
	Hidden gameloop.Background

	// Ebitengine is passed to ebiten.RunGameWithOptions.
	Ebitengine *ebiten.RunGameOptions
}

// Run opens the window and plays game until the window is closed, ctx ends or
// the game returns an error. Only the last, or a failure of Ebitengine such as
// a missing display, gives an error. Call it once, from the main goroutine.
//
// Vsync is Ebitengine's setting, on unless ebiten.SetVsyncEnabled turns it off.
// Run copies it to the loop in every frame.
func Run(ctx context.Context, loop *gameloop.Loop, game Game, config Config) error {
	if loop == nil || game == nil {
		return errors.New("ebitenloop: Run needs a loop and a game")
	}
	if err := host.Check(config.Unfocused, config.Hidden); err != nil {
		return fmt.Errorf("ebitenloop: %w", err)
	}
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetRunnableOnUnfocused(true)
	return ebiten.RunGameWithOptions(newAdapter(ctx, loop, game, config), config.Ebitengine)
}
