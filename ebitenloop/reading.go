package ebitenloop

import (
	"io/fs"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// A reading is Ebitengine's input in one frame. It reuses its slices.
type reading struct {
	keys, freshKeys   []ebiten.Key // down, and just pressed
	mouse, freshMouse []ebiten.MouseButton
	touches           []ebiten.TouchID
	pads              []ebiten.GamepadID
	padButtons        []PadButton[ebiten.StandardGamepadButton]
	rawButtons        []PadButton[ebiten.GamepadButton]

	// Only a Driver knows of these.
	freshTouches    []ebiten.TouchID
	freshPadButtons []PadButton[ebiten.StandardGamepadButton]

	cursor         point
	touchPoints    []touchPoint
	analogs        []analog
	chars          []rune
	wheelX, wheelY float64
	closing        bool
	droppedFiles   fs.FS
}

func (r *reading) read() {
	r.keys, r.freshKeys = inpututil.AppendPressedKeys(r.keys[:0]), inpututil.AppendJustPressedKeys(r.freshKeys[:0])
	r.chars = ebiten.AppendInputChars(r.chars[:0])

	r.mouse, r.freshMouse = r.mouse[:0], r.freshMouse[:0]
	for button := range ebiten.MouseButtonMax + 1 {
		r.mouse = appendIf(ebiten.IsMouseButtonPressed(button), r.mouse, button)
		r.freshMouse = appendIf(inpututil.IsMouseButtonJustPressed(button), r.freshMouse, button)
	}
	r.cursor.x, r.cursor.y = ebiten.CursorPosition()
	r.wheelX, r.wheelY = ebiten.Wheel()

	r.touches, r.touchPoints = ebiten.AppendTouchIDs(r.touches[:0]), r.touchPoints[:0]
	for _, id := range r.touches {
		x, y := ebiten.TouchPosition(id)
		r.touchPoints = append(r.touchPoints, touchPoint{id: id, point: point{x, y}})
	}

	r.pads, r.padButtons, r.rawButtons, r.analogs = ebiten.AppendGamepadIDs(r.pads[:0]), r.padButtons[:0], r.rawButtons[:0], r.analogs[:0]
	for _, pad := range r.pads {
		r.readPad(pad)
	}
	r.closing, r.droppedFiles = ebiten.IsWindowBeingClosed(), ebiten.DroppedFiles()
}

func (r *reading) readPad(pad ebiten.GamepadID) {
	note := func(kind analogKind, index int, value float64) {
		r.analogs = appendIf(value != 0, r.analogs, analog{analogID{pad, kind, index}, value})
	}
	note(rawLayout, 0, float64(oneIf(!ebiten.IsStandardGamepadLayoutAvailable(pad))))
	for button := range ebiten.StandardGamepadButtonMax + 1 {
		r.padButtons = appendIf(ebiten.IsStandardGamepadButtonPressed(pad, button), r.padButtons, PadButton[ebiten.StandardGamepadButton]{pad, button})
		note(buttonValue, int(button), ebiten.StandardGamepadButtonValue(pad, button))
	}
	for button := range ebiten.GamepadButton(ebiten.GamepadButtonCount(pad)) {
		r.rawButtons = appendIf(ebiten.IsGamepadButtonPressed(pad, button), r.rawButtons, PadButton[ebiten.GamepadButton]{pad, button})
	}
	for axis := range ebiten.StandardGamepadAxisMax + 1 {
		note(standardAxis, int(axis), ebiten.StandardGamepadAxisValue(pad, axis))
	}
	for axis := range ebiten.GamepadAxisCount(pad) {
		note(rawAxis, axis, ebiten.GamepadAxisValue(pad, axis))
	}
}

func appendIf[T any](wanted bool, list []T, item T) []T {
	if wanted {
		return append(list, item)
	}
	return list
}
