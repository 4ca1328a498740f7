package ebitenloop

import (
	"iter"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop/input"
)

// Input is what happened in one tick: all that a tick needs, so that it never
// asks Ebitengine. Each press and character reaches at most one tick. Those that a menu took,
// or that came in a pause or before a seek, reach none, and keys still held stay down.
//
// It is a plain value, which can be kept, compared with == and recorded.
type Input struct {
	Keys    input.State[ebiten.Key]
	Mouse   input.State[ebiten.MouseButton]
	Touches input.State[ebiten.TouchID]

	// Gamepads has the pads with a standard layout, and RawGamepads has all.
	// [Input.Pad] is shorter for one pad.
	Gamepads    input.State[PadButton[ebiten.StandardGamepadButton]]
	RawGamepads input.State[PadButton[ebiten.GamepadButton]]

	// Connected has a pad as Pressed when it comes, Released when it goes, and Held
	// in between.
	Connected input.State[ebiten.GamepadID]

	// WheelX and WheelY are the scrolling since the last tick.
	WheelX, WheelY float64

	// Chars is the text typed since the last tick.
	Chars string

	cursor  point
	clicks  packed[[46]byte]
	touches packed[[110]byte] // ten fingers, and where each began
	analogs packed[[494]byte] // four pads
}

// A Click is a mouse button going down or up.
type Click struct {
	_ struct{}

	Button ebiten.MouseButton
	Down   bool
	X, Y   int
}

type point struct{ x, y int }

type touchPoint struct {
	id ebiten.TouchID
	point
}

// Clicks yields each press and release of a mouse button, and where it was.
func (in *Input) Clicks() iter.Seq[Click] {
	return func(yield func(Click) bool) {
		for list := in.clicks.list(); list.next(); {
			if !yield(list.click()) {
				return
			}
		}
	}
}

// CursorPosition returns where the cursor was at this tick's first press of a mouse
// button, or else at its first release, or else where it is.
func (in *Input) CursorPosition() (x, y int) {
	at, clicked := in.cursor, false
	for list := in.clicks.list(); list.next(); clicked = true {
		if click := list.click(); click.Down {
			return click.X, click.Y
		} else if !clicked {
			at = point{click.X, click.Y}
		}
	}
	return at.x, at.y
}

// TouchPosition returns where a touch began, in the tick of its press. After that
// it returns where it is, or where it ended in this tick.
func (in *Input) TouchPosition(id ebiten.TouchID) (x, y int) {
	for list := in.touches.list(); list.next(); {
		if touch := list.touchPoint(); touch.id == id {
			return touch.x, touch.y
		}
	}
	return 0, 0
}
