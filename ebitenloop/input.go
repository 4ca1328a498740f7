package ebitenloop

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

// Input is what happened in one tick. Each press reaches exactly one tick.
// Presses made during a pause are discarded, and keys still held stay down.
//
// Positions and axes are states, not events, so a tick may read them from
// Ebitengine, as with ebiten.CursorPosition.
type Input struct {
	Keys    input.Buttons[ebiten.Key]
	Mouse   input.Buttons[ebiten.MouseButton]
	Touches input.Buttons[ebiten.TouchID]

	// Gamepads has the pads with a standard layout, and RawGamepads has all.
	Gamepads    input.Buttons[PadButton[ebiten.StandardGamepadButton]]
	RawGamepads input.Buttons[PadButton[ebiten.GamepadButton]]

	// WheelX and WheelY are the scrolling since the last tick.
	WheelX, WheelY float64

	wheelX, wheelY float64 // not yet given to a tick
	points         []touchPoint

	keys    poller[ebiten.Key]
	mouse   poller[ebiten.MouseButton]
	touches poller[ebiten.TouchID]
	pads    poller[PadButton[ebiten.StandardGamepadButton]]
	rawPads poller[PadButton[ebiten.GamepadButton]]
	padIDs  []ebiten.GamepadID
}

// A PadButton is one button of one gamepad.
type PadButton[B ebiten.StandardGamepadButton | ebiten.GamepadButton] struct {
	Pad    ebiten.GamepadID
	Button B
}

type touchPoint struct {
	id    ebiten.TouchID
	x, y  int
	ended bool // a tick has seen its release
}

// TouchPosition returns where a touch is, or where it was when it ended in this
// tick. Ebitengine itself has forgotten a tap by the time that a tick sees it.
func (in *Input) TouchPosition(id ebiten.TouchID) (x, y int) {
	for _, point := range in.points {
		if point.id == id {
			return point.x, point.y
		}
	}
	return 0, 0
}

// poll takes in one frame of Ebitengine's input.
func (in *Input) poll() {
	in.keys.now = inpututil.AppendPressedKeys(in.keys.now)
	in.keys.push(&in.Keys, inpututil.IsKeyJustPressed)

	for button := range ebiten.MouseButtonMax + 1 {
		in.mouse.addIf(ebiten.IsMouseButtonPressed(button), button)
	}
	in.mouse.push(&in.Mouse, inpututil.IsMouseButtonJustPressed)

	x, y := ebiten.Wheel()
	in.wheelX, in.wheelY = in.wheelX+x, in.wheelY+y

	in.touches.now = ebiten.AppendTouchIDs(in.touches.now)
	for _, id := range in.touches.now {
		x, y := ebiten.TouchPosition(id)
		in.moveTouch(id, x, y)
	}
	in.touches.push(&in.Touches, nil)
	in.pollGamepads()
}

func (in *Input) moveTouch(id ebiten.TouchID, x, y int) {
	in.points = slices.DeleteFunc(in.points, func(point touchPoint) bool { return point.id == id })
	in.points = append(in.points, touchPoint{id: id, x: x, y: y})
}

// pollGamepads releases the buttons of a pad that is unplugged, by leaving them out.
func (in *Input) pollGamepads() {
	in.padIDs = ebiten.AppendGamepadIDs(in.padIDs[:0])
	for _, pad := range in.padIDs {
		for button := range ebiten.StandardGamepadButtonMax + 1 {
			in.pads.addIf(ebiten.IsStandardGamepadButtonPressed(pad, button), PadButton[ebiten.StandardGamepadButton]{pad, button})
		}
		for button := range ebiten.GamepadButton(ebiten.GamepadButtonCount(pad)) {
			in.rawPads.addIf(ebiten.IsGamepadButtonPressed(pad, button), PadButton[ebiten.GamepadButton]{pad, button})
		}
	}
	in.pads.push(&in.Gamepads, nil)
	in.rawPads.push(&in.RawGamepads, nil)
}

type buttonSet interface {
	Update(tick gameloop.Tick)
	Discard()
}

func (in *Input) sets() [5]buttonSet {
	return [...]buttonSet{&in.Keys, &in.Mouse, &in.Touches, &in.Gamepads, &in.RawGamepads}
}

func (in *Input) update(tick gameloop.Tick) {
	for _, set := range in.sets() {
		set.Update(tick)
	}
	in.WheelX, in.WheelY, in.wheelX, in.wheelY = in.wheelX, in.wheelY, 0, 0
	in.points = slices.DeleteFunc(in.points, func(point touchPoint) bool { return point.ended })
	for i := range in.points {
		in.points[i].ended = !in.Touches.Down(in.points[i].id)
	}
}

func (in *Input) discard() {
	for _, set := range in.sets() {
		set.Discard()
	}
	in.wheelX, in.wheelY = 0, 0
	in.points = slices.DeleteFunc(in.points, func(point touchPoint) bool { return !in.Touches.Down(point.id) })
}

// A poller turns the buttons that are down in each frame into changes.
type poller[B comparable] struct{ before, now []B }

func (p *poller[B]) addIf(down bool, button B) {
	if down {
		p.now = append(p.now, button)
	}
}

// push ends the frame. justPressed, if the device has it, reveals a button
// that was let go and pressed again between two frames.
func (p *poller[B]) push(to *input.Buttons[B], justPressed func(B) bool) {
	for _, button := range p.before {
		if !slices.Contains(p.now, button) || justPressed != nil && justPressed(button) {
			to.PushNext(button, false)
		}
	}
	for _, button := range p.now {
		to.PushNext(button, true)
	}
	p.before, p.now = p.now, p.before[:0]
}
