// Package game is played by one script, in a window and under a driver. It says all that it sees.
package game

import (
	"fmt"
	"io"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

// A Game has the hotkeys P to pause, H to hold, R to restart, C to capture the keyboard and M to mark the log.
type Game struct {
	Loop *gameloop.Loop
	Log  io.Writer

	captures bool
	down     string
}

func (g *Game) say(format string, values ...any) { _, _ = fmt.Fprintf(g.Log, format+"\n", values...) }

// UpdateMenu takes the hotkeys.
func (g *Game) UpdateMenu(_ gameloop.Frame, in *ebitenloop.FrameInput) error {
	switch {
	case in.Keys.Pressed(ebiten.KeyP) && g.Loop.Paused():
		g.Loop.Resume()
		g.say("resumed")
	case in.Keys.Pressed(ebiten.KeyP):
		g.Loop.Pause()
		g.say("paused")
	case in.Keys.Pressed(ebiten.KeyH):
		g.Loop.HoldBefore(g.Loop.NextTick())
		g.say("held")
	case in.Keys.Pressed(ebiten.KeyR):
		g.say("restarted")
		return g.Loop.Restart(0)
	case in.Keys.Pressed(ebiten.KeyC):
		g.captures = !g.captures
		g.say("captures %v", g.captures)
	case in.Keys.Pressed(ebiten.KeyM):
		g.say("mark")
	}
	return nil
}

// CapturesInput keeps the keyboard from the ticks, after C.
func (g *Game) CapturesInput() (pointer, keyboard bool) { return false, g.captures }

// Update says which keys were pressed, and whether Right is down.
func (g *Game) Update(_ gameloop.Tick, in *ebitenloop.Input) error {
	for key, down := range in.Keys.Changes() {
		if down {
			g.say("a tick has %v", key)
		}
	}
	if down := fmt.Sprint(in.Keys.Down(ebiten.KeyRight)); down != g.down {
		g.down = down
		g.say("Right is down: %s", down)
	}
	return nil
}

// Draw draws nothing.
func (*Game) Draw(*ebiten.Image, gameloop.Frame) {}

// Layout is as in ebiten.Game.
func (*Game) Layout(int, int) (int, int) { return 320, 240 }
