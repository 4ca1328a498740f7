package ebitenloop

import (
	"errors"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/snapshot"
)

// Auto is [snapshot.Auto] for a [Game]. It returns a Simulation of [Input], for a replay's scrubber
// or for looptest.CheckDeterminism. Call it when the game is in its first state.
//
// A Simulation cannot return an error. So if the game's Update returns ebiten.Termination, that is
// ignored, and any other error is a panic that names the tick.
func Auto[G any, Pointer interface {
	*G
	Game
}](game Pointer, options ...snapshot.Option) (gameloop.Simulation[Input, snapshot.State], error) {
	var lent Input // so that no tick allocates
	update := func(tick gameloop.Tick, in Input) {
		lent = in
		if err := game.Update(tick, &lent); err != nil && !errors.Is(err, ebiten.Termination) {
			panic(fmt.Errorf("ebitenloop: the game failed in tick %d: %w", tick.Index, err))
		}
	}
	return snapshot.Auto((*G)(game), update, options...)
}
