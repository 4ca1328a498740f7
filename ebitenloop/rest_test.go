package ebitenloop

import (
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// A cardGame counts its ticks, and the presses that they see.
type cardGame struct{ ticks, presses int }

func (g *cardGame) Update(_ gameloop.Tick, in *Input) error {
	if g.ticks++; in.Keys.Pressed(ebiten.KeyA) {
		g.presses++
	}
	return nil
}

func (*cardGame) Draw(*ebiten.Image, gameloop.Frame) {}
func (*cardGame) Layout(int, int) (int, int)         { return 1, 1 }

func TestInputWakesAGameThatIdles(t *testing.T) {
	clock, game := new(looptest.Clock), new(cardGame)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock, OnDemand: true})
	d, err := NewDriver(loop, clock, game, Config{})
	if err != nil {
		t.Fatal(err)
	}
	for i, stir := range []func(){
		func() {}, func() { _ = d.Tap(ebiten.KeyA) }, func() { d.MoveCursor(3, 4) }, func() { d.Unfocused = true },
		func() { d.Tilt(0, ebiten.StandardGamepadAxisLeftStickVertical, 1) }, func() { loop.RequestFrame(time.Second) },
	} {
		before := game.ticks
		stir()
		if err := d.Run(time.Minute); err != nil || !d.Idle() || game.ticks == before || game.ticks > before+4 {
			t.Errorf("case %d: %d ticks, idle %v, %v", i, game.ticks-before, d.Idle(), err)
		}
	}
	if game.presses != 1 || loop.Stats().Dropped > 0 {
		t.Errorf("%d presses, and %+v", game.presses, loop.Stats())
	}
}
