package ebitenloop

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

// mostPending bounds the presses, characters and clicks that wait while no tick runs.
const mostPending = 1024

// modifiers come in threes: either key, the left and the right.
var modifiers = []ebiten.Key{
	ebiten.KeyAlt, ebiten.KeyAltLeft, ebiten.KeyAltRight, ebiten.KeyControl, ebiten.KeyControlLeft, ebiten.KeyControlRight,
	ebiten.KeyMeta, ebiten.KeyMetaLeft, ebiten.KeyMetaRight, ebiten.KeyShift, ebiten.KeyShiftLeft, ebiten.KeyShiftRight,
}

// pending is the input that frames have taken in and no tick has had.
type pending struct {
	frame FrameInput // the last

	keys       input.Buttons[ebiten.Key]
	mouse      input.Buttons[ebiten.MouseButton]
	touches    input.Buttons[ebiten.TouchID]
	pads       input.Buttons[ebiten.GamepadID]
	padButtons input.Buttons[PadButton[ebiten.StandardGamepadButton]]
	rawButtons input.Buttons[PadButton[ebiten.GamepadButton]]

	wheelX, wheelY float64
	chars          []rune
	clicks         []Click
	touchStarts    []touchPoint
	touchPlaces    []touchPoint // the last known, also of touches that have ended

	// A release is a click only if the ticks hear that its button was down, or the last one saw so.
	knownDown, seenDown []ebiten.MouseButton

	data []byte // scratch
}

// capture is what a game's interface keeps for itself.
type capture struct{ pointer, keyboard bool }

func newPending() *pending {
	p := new(pending)
	p.keys.Capacity, p.keys.Modifiers = mostPending, modifiers
	return p
}

// take queues what is left of the frame for the ticks.
func (p *pending) take(captured capture) {
	f, r := &p.frame, &p.frame.reading
	f.Keys.passOn(&p.keys, captured.keyboard, ignore)
	// Text cannot be matched to keys, and the menu's P must not be typed in the game.
	if !captured.keyboard && !f.charsTaken && len(f.Keys.taken) == 0 {
		p.chars = appendBounded(p.chars, r.chars...)
	}

	f.Mouse.passOn(&p.mouse, captured.pointer, func(button ebiten.MouseButton, down bool) {
		known := slices.Contains(p.knownDown, button)
		release(&p.knownDown, []ebiten.MouseButton{button})
		p.knownDown = appendIf(down, p.knownDown, button)
		if down || known {
			p.clicks = appendBounded(p.clicks, Click{Button: button, Down: down, X: r.cursor.x, Y: r.cursor.y})
		}
	})
	if !captured.pointer && !f.wheelTaken {
		p.wheelX, p.wheelY = p.wheelX+r.wheelX, p.wheelY+r.wheelY
	}

	f.Touches.passOn(&p.touches, captured.pointer, func(id ebiten.TouchID, down bool) {
		if x, y := f.TouchPosition(id); down {
			p.touchStarts = appendBounded(p.touchStarts, touchPoint{id, point{x, y}})
		}
	})
	for _, touch := range r.touchPoints {
		p.touchPlaces = slices.DeleteFunc(p.touchPlaces, func(old touchPoint) bool { return old.id == touch.id })
		p.touchPlaces = appendBounded(p.touchPlaces, touch)
	}

	f.Connected.taken = f.Connected.taken[:0]
	f.Connected.passOn(&p.pads, false, ignore)
	f.Gamepads.passOn(&p.padButtons, false, ignore)
	f.RawGamepads.passOn(&p.rawButtons, false, ignore)
}

func ignore[B comparable](B, bool) {}

func appendBounded[T any](list []T, items ...T) []T {
	return append(list, items[:min(len(items), mostPending-len(list))]...)
}

// give gives a tick all that is pending.
func (p *pending) give(in *Input) {
	r := &p.frame.reading
	in.Keys, in.Mouse, in.Touches = next(&p.keys), next(&p.mouse), next(&p.touches)
	in.Gamepads, in.RawGamepads, in.Connected = next(&p.padButtons), next(&p.rawButtons), next(&p.pads)
	p.seenDown = p.seenDown[:0]
	for button := range in.Mouse.Held() {
		p.seenDown = appendIf(p.frame.Mouse.Down(button), p.seenDown, button)
	}
	p.knownDown = append(p.knownDown[:0], p.seenDown...)

	in.WheelX, in.WheelY, in.Chars, in.cursor = p.wheelX, p.wheelY, runesText(p.chars), r.cursor
	p.touchStarts = append(p.touchStarts, p.touchPlaces...)
	in.clicks.set(p.keep(appendList(p.data, p.clicks, appendClick)))
	in.touches.set(p.keep(appendList(p.data, p.touchStarts, appendTouchPoint)))
	in.analogs.set(p.keep(appendList(p.data, r.analogs, appendAnalog)))
	p.clearEvents()
}

// next returns the buttons of the next tick. Ebitengine's input has no times, so that takes all.
func next[B comparable](buttons *input.Buttons[B]) input.State[B] {
	buttons.Update(gameloop.Tick{})
	return buttons.CountedState()
}

// keep keeps the storage of data for the next list.
func (p *pending) keep(data []byte) []byte {
	p.data = data[:0]
	return data
}

// discard throws away what is pending, apart from the coming and going of pads.
func (p *pending) discard() {
	p.keys.Discard()
	p.mouse.Discard()
	p.touches.Discard()
	p.padButtons.Discard()
	p.rawButtons.Discard()
	p.knownDown = slices.DeleteFunc(p.knownDown, func(b ebiten.MouseButton) bool { return !slices.Contains(p.seenDown, b) })
	p.clearEvents()
}

func (p *pending) clearEvents() {
	p.wheelX, p.wheelY, p.chars, p.clicks, p.touchStarts = 0, 0, p.chars[:0], p.clicks[:0], p.touchStarts[:0]
	p.touchPlaces = slices.DeleteFunc(p.touchPlaces, func(touch touchPoint) bool { return !p.frame.Touches.Down(touch.id) })
}
