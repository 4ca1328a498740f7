// Package phone hands Ebitengine a game in both ways, as a package for ebitenmobile does.
package phone

import (
	"context"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/mobile"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

// Wrap leaves the ticks to Ebitengine.
func Wrap(game ebiten.Game) { mobile.SetGame(ebitenloop.Wrap(game)) }

// Adapt gives them to loop.
func Adapt(loop *gameloop.Loop, game ebitenloop.Game) error {
	adapted, err := ebitenloop.Adapt(context.Background(), loop, game, ebitenloop.Config{})
	if err == nil {
		mobile.SetGame(adapted)
	}
	return err
}
