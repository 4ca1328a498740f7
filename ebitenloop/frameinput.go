package ebitenloop

import (
	"io/fs"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// A stick counts as pushed beyond pushedAt, and until it is back within releasedAt.
const pushedAt, releasedAt = 0.6, 0.4

// FrameInput is what happened in one frame, for menus and hotkeys. Reading a press here consumes it, so
// that no tick sees it: ask only for what you will act on. It is good for one call.
type FrameInput struct {
	Keys        FrameButtons[ebiten.Key]
	Mouse       FrameButtons[ebiten.MouseButton]
	Touches     FrameButtons[ebiten.TouchID]
	Gamepads    FrameButtons[PadButton[ebiten.StandardGamepadButton]]
	RawGamepads FrameButtons[PadButton[ebiten.GamepadButton]]

	// Connected has a pad as Pressed when it comes, and Released when it goes. Ticks hear of both too.
	Connected FrameButtons[ebiten.GamepadID]

	// Closing is a request to close the window, under ebiten.SetWindowClosingHandled.
	Closing bool

	// DroppedFiles is a drop on the window, or nil.
	DroppedFiles fs.FS

	sticks                 FrameButtons[push]
	pushes                 []push       // scratch
	places                 []touchPoint // also of touches that have just ended
	reading                reading
	charsTaken, wheelTaken bool
}

// A push is a stick that is held to one side.
type push struct {
	analogID
	forward bool
}

// begin takes in the reading.
func (in *FrameInput) begin() {
	r := &in.reading
	in.Keys.begin(r.keys, r.freshKeys)
	in.Mouse.begin(r.mouse, r.freshMouse)
	in.Touches.begin(r.touches, r.freshTouches)
	in.Gamepads.begin(r.padButtons, r.freshPadButtons)
	in.RawGamepads.begin(r.rawButtons, nil)
	in.Connected.begin(r.pads, nil)
	in.Closing, in.DroppedFiles, in.charsTaken, in.wheelTaken = r.closing, r.droppedFiles, false, false

	in.places = slices.DeleteFunc(in.places, func(t touchPoint) bool { return !in.Touches.Released(t.id) || in.Touches.Down(t.id) })
	in.places = append(in.places, r.touchPoints...)

	in.pushes = in.pushes[:0]
	for _, a := range r.analogs {
		p, tilt := push{a.analogID, a.value > 0}, math.Abs(a.value)
		pushed := tilt > pushedAt || tilt > releasedAt && in.sticks.Down(p)
		in.pushes = appendIf(a.kind == standardAxis && pushed, in.pushes, p)
	}
	in.sticks.begin(in.pushes, nil)
}

// Chars consumes the text typed in this frame.
func (in *FrameInput) Chars() string {
	in.charsTaken = true
	return runesText(in.reading.chars)
}

// Wheel consumes this frame's scrolling.
func (in *FrameInput) Wheel() (x, y float64) {
	in.wheelTaken = true
	return in.reading.wheelX, in.reading.wheelY
}

// CursorPosition returns where the cursor is.
func (in *FrameInput) CursorPosition() (x, y int) { return in.reading.cursor.x, in.reading.cursor.y }

// TouchPosition returns where a touch is, or where it ended in this frame.
func (in *FrameInput) TouchPosition(id ebiten.TouchID) (x, y int) {
	for _, touch := range in.places {
		if touch.id == id {
			return touch.x, touch.y
		}
	}
	return 0, 0
}

// PadPressed is Gamepads.Pressed for a button of any pad.
func (in *FrameInput) PadPressed(button ebiten.StandardGamepadButton) (pressed bool) {
	for _, pad := range in.reading.pads {
		pressed = in.Gamepads.Pressed(PadButton[ebiten.StandardGamepadButton]{pad, button}) || pressed
	}
	return pressed
}

// Axis returns the tilt of a pad's stick, from -1 to 1.
func (in *FrameInput) Axis(pad ebiten.GamepadID, axis ebiten.StandardGamepadAxis) float64 {
	for _, a := range in.reading.analogs {
		if a.analogID == (analogID{pad, standardAxis, int(axis)}) {
			return a.value
		}
	}
	return 0
}

// StickPushed returns 1 or -1 in the frame in which a stick of any pad is pushed to one side, and otherwise 0.
// Add it to a menu's selection.
func (in *FrameInput) StickPushed(axis ebiten.StandardGamepadAxis) int {
	for p, down := range in.sticks.tracker.Changes() {
		if down && p.index == int(axis) {
			return 2*oneIf(p.forward) - 1
		}
	}
	return 0
}
