package ebitenloop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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

// Press puts keys down, until [Driver.Release].
func (d *Driver) Press(keys ...ebiten.Key) { press(&d.next.keys, &d.next.freshKeys, keys) }

// Release lets keys go.
func (d *Driver) Release(keys ...ebiten.Key) { release(&d.next.keys, keys) }

// Tap presses and releases keys, and runs one frame.
func (d *Driver) Tap(keys ...ebiten.Key) error {
	d.Press(keys...)
	d.Release(keys...)
	return d.Run(0)
}

// PressMouse puts mouse buttons down, until [Driver.ReleaseMouse].
func (d *Driver) PressMouse(buttons ...ebiten.MouseButton) {
	press(&d.next.mouse, &d.next.freshMouse, buttons)
}

// ReleaseMouse lets mouse buttons go.
func (d *Driver) ReleaseMouse(buttons ...ebiten.MouseButton) { release(&d.next.mouse, buttons) }

// MoveCursor puts the cursor at a point of the game's screen.
func (d *Driver) MoveCursor(x, y int) { d.next.cursor = point{x, y} }

// Type enters text. It presses no keys.
func (d *Driver) Type(text string) { d.next.chars = append(d.next.chars, []rune(text)...) }

// Close asks to close the window, for a game that handles that itself.
func (d *Driver) Close() { d.next.closing = true }

func press[B Button](down, fresh *[]B, buttons []B) {
	for _, button := range buttons {
		if !slices.Contains(*down, button) {
			*down, *fresh = append(*down, button), append(*fresh, button)
		}
	}
}

func release[B Button](down *[]B, buttons []B) {
	*down = slices.DeleteFunc(*down, func(button B) bool { return slices.Contains(buttons, button) })
}

// headless is a driver's window.
type headless struct{ *Driver }

func (headless) vsync() bool                          { return true }
func (h headless) focused() bool                      { return !h.Unfocused }
func (h headless) hidden() bool                       { return h.Hidden }
func (headless) mayStop() bool                        { return false }
func (headless) delay(context.Context, time.Duration) {}
func (headless) polled()                              {}

// read is as Ebitengine's: buttons come in order, one that was tapped is down for a frame, and
// either Shift key is also KeyShift.
func (h headless) read(r *reading) {
	n := &h.next
	r.keys, r.freshKeys = append(append(r.keys[:0], n.keys...), n.freshKeys...), append(r.freshKeys[:0], n.freshKeys...)
	for family := range slices.Chunk(modifiers, 3) {
		r.keys = appendIf(slices.Contains(r.keys, family[1]) || slices.Contains(r.keys, family[2]), r.keys, family[0])
	}
	r.mouse, r.freshMouse = append(append(r.mouse[:0], n.mouse...), n.freshMouse...), append(r.freshMouse[:0], n.freshMouse...)
	slices.Sort(r.keys)
	slices.Sort(r.mouse)
	r.keys, r.mouse = slices.Compact(r.keys), slices.Compact(r.mouse)
	r.cursor, r.chars, r.closing = n.cursor, append(r.chars[:0], n.chars...), n.closing
	n.freshKeys, n.freshMouse, n.chars, n.closing = n.freshKeys[:0], n.freshMouse[:0], n.chars[:0], false
}
