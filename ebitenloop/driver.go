package ebitenloop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
)

// A Driver plays a [Game] as [Run] does, for tests: on virtual time, with no display, and with the input
// that it is given. Package inpututil sees none of that. Input reaches the game in the next frame.
// As in a window, the first frame runs no tick, and neither does the one after a seek.
type Driver struct {
	// Refresh is the rate of the display that frames wait for. The default is 60.
	Refresh gameloop.Rate

	// Unfocused and Hidden are the state of the window.
	Unfocused, Hidden bool

	// Screen, if set, is given to the game's Draw, which is otherwise not called. With no display its
	// pixels cannot be read, and Ebitengine keeps all that is drawn in memory.
	Screen *ebiten.Image

	adapter *adapter
	clock   gameloop.Clock
	next    reading // what is down, and what has happened since the last frame
	fresh   freshButtons
	stir    stir
	err     error
}

// NewDriver returns a driver for a loop that uses clock, such as a looptest.Clock.
func NewDriver(loop *gameloop.Loop, clock gameloop.Clock, game Game, config Config) (*Driver, error) {
	if err := check(loop, game, config); err != nil {
		return nil, err
	}
	if clock == nil || loop.Now() != clock.Now() {
		return nil, errors.New("ebitenloop: a driver needs a virtual clock, which is also the loop's Config.Clock")
	}
	d := &Driver{clock: clock}
	d.adapter = newAdapter(context.Background(), loop, game, config, headless{d}, clock)
	return d, nil
}

// Run runs frames for so long, and at least one. It returns the error that ended the game, which
// may be ebiten.Termination.
func (d *Driver) Run(length time.Duration) error {
	period := cmp.Or(d.Refresh, gameloop.Hz(60)).Period()
	if period == 0 {
		return fmt.Errorf("ebitenloop: a display cannot refresh at a rate of %v", d.Refresh)
	}
	for end := d.clock.Now() + length; d.err == nil; {
		if d.err = d.adapter.Update(); d.err != nil {
			break
		}
		d.adapter.drawing = d.adapter.drawing && d.Screen != nil
		d.adapter.Draw(d.Screen)
		if _, more := d.adapter.game.(ebiten.FinalScreenDrawer); more {
			d.adapter.present()
		}
		d.err = d.clock.SleepUntil(context.Background(), (d.clock.Now()/period+1)*period)
		if d.clock.Now()+period/2 >= end {
			break
		}
	}
	return d.err
}

// Idle reports whether the loop is on demand and has stopped running frames, so that a window would rest.
func (d *Driver) Idle() bool { return d.adapter.absence.resting }

// headless is a driver's window.
type headless struct{ *Driver }

func (headless) vsync() bool                          { return true }
func (h headless) focused() bool                      { return !h.Unfocused }
func (h headless) hidden() bool                       { return h.Hidden }
func (headless) mayStop() bool                        { return false }
func (headless) delay(context.Context, time.Duration) {}
func (headless) polled()                              {}
func (h headless) stirred() bool {
	return h.stir.isNew(&h.next, windowState{focused: h.focused(), hidden: h.Hidden})
}
func (headless) rest(time.Duration) {}
func (headless) wake()              {}
