package ebitenloop

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/snapshot"
)

// A jumper counts presses of Space, and returns an error from each tick.
type jumper struct {
	jumps  int
	result error `gameloop:"-"`
}

func (j *jumper) Update(_ gameloop.Tick, in *Input) error {
	j.jumps += oneIf(in.Keys.Pressed(ebiten.KeySpace))
	return j.result
}
func (*jumper) Draw(*ebiten.Image, gameloop.Frame) {}
func (*jumper) Layout(int, int) (int, int)         { return 1, 1 }

func TestAutoRunsAndRestoresAGame(t *testing.T) {
	j := &jumper{result: ebiten.Termination}
	game, err := Auto(j)
	equal(t, "the error", err, nil)
	var first snapshot.State
	game.Save(&first)

	var in Input
	in.Keys.Change(ebiten.KeySpace, true)
	equal(t, "allocations", testing.AllocsPerRun(9, func() { game.Update(gameloop.Tick{}, in) }), 0)
	equal(t, "jumps", j.jumps, 10)
	game.Restore(&first)
	equal(t, "jumps after a restore", j.jumps, 0)
}

func TestAutoPanicsAtAGamesError(t *testing.T) {
	game, _ := Auto(&jumper{result: errors.New("no level")})
	defer func() {
		equal(t, "the panic", fmt.Sprint(recover()), "ebitenloop: the game failed in tick 7: no level")
	}()
	game.Update(gameloop.Tick{Index: 7}, Input{})
}
