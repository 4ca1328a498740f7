package ebitenloop

import (
	"io/fs"
	"iter"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// FrameInput is what happened in one frame, for menus and hotkeys. Whatever a menu is told of, it
// has taken, and no tick sees: so ask only for what you will act on. It is good for one call.
type FrameInput struct {
	Keys        FrameButtons[ebiten.Key]
	Mouse       FrameButtons[ebiten.MouseButton]
	Touches     FrameButtons[ebiten.TouchID]
	Gamepads    FrameButtons[PadButton[ebiten.StandardGamepadButton]]
	RawGamepads FrameButtons[PadButton[ebiten.GamepadButton]]

	// Closing is a request to close the window, under ebiten.SetWindowClosingHandled.
	Closing bool

	// DroppedFiles is a drop on the window, or nil.
	DroppedFiles fs.FS

	pads                   FrameButtons[ebiten.GamepadID]
	reading                reading
	charsTaken, wheelTaken bool
}

// begin takes in the reading.
func (in *FrameInput) begin() {
	r := &in.reading
	in.Keys.begin(r.keys, r.freshKeys)
	in.Mouse.begin(r.mouse, r.freshMouse)
	in.Touches.begin(r.touches, nil)
	in.Gamepads.begin(r.padButtons, nil)
	in.RawGamepads.begin(r.rawButtons, nil)
	in.pads.begin(r.pads, nil)
	in.Closing, in.DroppedFiles, in.charsTaken, in.wheelTaken = r.closing, r.droppedFiles, false, false
}

// Chars takes the text typed in this frame.
func (in *FrameInput) Chars() string {
	in.charsTaken = true
	return runesText(in.reading.chars)
}

// Wheel takes this frame's scrolling.
func (in *FrameInput) Wheel() (x, y float64) {
	in.wheelTaken = true
	return in.reading.wheelX, in.reading.wheelY
}

// CursorPosition returns where the cursor is.
func (in *FrameInput) CursorPosition() (x, y int) { return in.reading.cursor.x, in.reading.cursor.y }

// TouchPosition returns where a touch is.
func (in *FrameInput) TouchPosition(id ebiten.TouchID) (x, y int) {
	for _, touch := range in.reading.touchPoints {
		if touch.id == id {
			return touch.x, touch.y
		}
	}
	return 0, 0
}

// FrameButtons are those of one kind in one frame.
type FrameButtons[B Button] struct {
	down, pressed, taken []B
}

// begin takes a frame's buttons. A fresh one was pressed in this frame, though it may also have
// been down in the last.
func (b *FrameButtons[B]) begin(down, fresh []B) {
	b.pressed, b.taken = b.pressed[:0], b.taken[:0]
	for _, button := range down {
		b.pressed = appendIf(!b.Down(button) || slices.Contains(fresh, button), b.pressed, button)
	}
	b.down = append(b.down[:0], down...)
}

// Down reports whether the button is held. It takes nothing.
func (b *FrameButtons[B]) Down(button B) bool { return slices.Contains(b.down, button) }

// Pressed reports whether the button went down in this frame, and if so takes that press.
func (b *FrameButtons[B]) Pressed(button B) bool {
	pressed := slices.Contains(b.pressed, button)
	b.taken = appendIf(pressed && !slices.Contains(b.taken, button), b.taken, button)
	return pressed
}

// Presses takes and yields each of this frame's presses, as for "press any key".
func (b *FrameButtons[B]) Presses() iter.Seq[B] {
	return func(yield func(B) bool) {
		for _, button := range b.pressed {
			if b.Pressed(button); !yield(button) {
				return
			}
		}
	}
}
