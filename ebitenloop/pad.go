package ebitenloop

import "github.com/hajimehoshi/ebiten/v2"

// A PadButton is one button of one gamepad.
type PadButton[B ebiten.StandardGamepadButton | ebiten.GamepadButton] struct {
	Pad    ebiten.GamepadID
	Button B
}

// A Pad is one gamepad in one tick. One that is not connected is at rest.
type Pad struct {
	in *Input
	id ebiten.GamepadID
}

// Pad returns a gamepad. The first to be connected has the id 0.
func (in *Input) Pad(id ebiten.GamepadID) Pad { return Pad{in, id} }

func (p Pad) button(b ebiten.StandardGamepadButton) PadButton[ebiten.StandardGamepadButton] {
	return PadButton[ebiten.StandardGamepadButton]{p.id, b}
}

// Down reports whether the button is held at the end of this tick, or was tapped in it.
func (p Pad) Down(b ebiten.StandardGamepadButton) bool { return p.in.Gamepads.Down(p.button(b)) }

// Pressed reports whether the button went down in this tick.
func (p Pad) Pressed(b ebiten.StandardGamepadButton) bool { return p.in.Gamepads.Pressed(p.button(b)) }

// Released reports whether the button went up in this tick.
func (p Pad) Released(b ebiten.StandardGamepadButton) bool {
	return p.in.Gamepads.Released(p.button(b))
}

// Standard reports whether the pad is connected and has the standard layout. If it has not, use
// [Pad.RawAxis] and [Input].RawGamepads.
func (p Pad) Standard() bool { return p.in.Connected.Down(p.id) && p.analog(rawLayout, 0) == 0 }

// Value returns how far a button, such as a trigger, is pressed, from 0 to 1.
func (p Pad) Value(b ebiten.StandardGamepadButton) float64 { return p.analog(buttonValue, int(b)) }

// Axis returns the tilt of a stick, from -1 to 1.
func (p Pad) Axis(axis ebiten.StandardGamepadAxis) float64 { return p.analog(standardAxis, int(axis)) }

// RawAxis is Axis for a pad with no standard layout.
func (p Pad) RawAxis(axis ebiten.GamepadAxisType) float64 { return p.analog(rawAxis, axis) }

func (p Pad) analog(kind analogKind, index int) float64 {
	for list := p.in.analogs.list(); list.next(); {
		if a := list.analog(); a.analogID == (analogID{p.id, kind, index}) {
			return a.value
		}
	}
	return 0
}

// An analog is an axis or button that is not at zero.
type analog struct {
	analogID
	value float64
}

type analogID struct {
	pad   ebiten.GamepadID
	kind  analogKind
	index int
}

type analogKind uint8

const (
	standardAxis analogKind = iota
	rawAxis
	buttonValue
	rawLayout // is 1 for a pad with no standard layout
)
