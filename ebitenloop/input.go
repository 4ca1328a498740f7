package ebitenloop

import (
	"io/fs"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop/input"
)

// Input is what happened in one tick: all that a tick needs, so that it never
// asks Ebitengine. Each press, character and request reaches exactly one tick.
// Those made during a pause are discarded, and keys still held stay down. Its
// slices are reused in the next tick.
type Input struct {
	Keys    input.Buttons[ebiten.Key]
	Mouse   input.Buttons[ebiten.MouseButton]
	Touches input.Buttons[ebiten.TouchID]

	// Gamepads has the pads with a standard layout, and RawGamepads has all.
	// [Input.Pad] is shorter for one pad.
	Gamepads    input.Buttons[PadButton[ebiten.StandardGamepadButton]]
	RawGamepads input.Buttons[PadButton[ebiten.GamepadButton]]

	// Connected has a pad as Pressed when it comes, Released when it goes, and Held
	// in between.
	Connected input.Buttons[ebiten.GamepadID]

	// WheelX and WheelY are the scrolling since the last tick.
	WheelX, WheelY float64

	// Chars is the text typed since the last tick.
	Chars []rune

	// Clicks has each press and release of a mouse button, and where it was.
	Clicks []Click

	// Closing is a request to close the window, under
	// ebiten.SetWindowClosingHandled. Several requests take several ticks.
	Closing bool

	// DroppedFiles is one drop on the window, or nil.
	DroppedFiles fs.FS

	cursor      point
	touchPoints []touchPoint
	analogs     []analog
	pending     pending
	coder       coder // here, so that saving allocates none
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

// CursorPosition returns where the cursor was at this tick's first press of a mouse
// button, or else at its first release, or else where it is.
func (in *Input) CursorPosition() (x, y int) {
	for _, click := range in.Clicks {
		if click.Down {
			return click.X, click.Y
		}
	}
	if len(in.Clicks) > 0 {
		return in.Clicks[0].X, in.Clicks[0].Y
	}
	return in.cursor.x, in.cursor.y
}

// TouchPosition returns where a touch began, in the tick of its press. After that
// it returns where it is, or where it ended in this tick.
func (in *Input) TouchPosition(id ebiten.TouchID) (x, y int) {
	for _, touch := range in.touchPoints {
		if touch.id == id {
			return touch.x, touch.y
		}
	}
	return 0, 0
}
