package ebitenloop

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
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

	keys       tracker[ebiten.Key]
	mouse      tracker[ebiten.MouseButton]
	touches    tracker[ebiten.TouchID]
	pads       tracker[ebiten.GamepadID]
	padButtons tracker[PadButton[ebiten.StandardGamepadButton]]
	rawButtons tracker[PadButton[ebiten.GamepadButton]]

	wheelX, wheelY float64
	chars          []rune
	clicks         []Click
	touchStarts    []touchPoint
	touchPlaces    []touchPoint // the last known, also of touches that have ended

	data []byte // scratch
}

// capture is what a game's interface keeps for itself.
type capture struct{ pointer, keyboard bool }

// take queues what is left of the frame for the ticks.
func (p *pending) take(captured capture) {
	f, r := &p.frame, &p.frame.reading
	p.keys.push(&f.Keys, captured.keyboard)
	// Text cannot be matched to keys, and the menu's P must not be typed in the game.
	if !captured.keyboard && !f.charsTaken && len(f.Keys.taken) == 0 {
		p.chars = appendBounded(p.chars, r.chars...)
	}

	for _, c := range p.mouse.push(&f.Mouse, captured.pointer) {
		p.clicks = appendBounded(p.clicks, Click{Button: c.button, Down: c.down, X: r.cursor.x, Y: r.cursor.y})
	}
	if !captured.pointer && !f.wheelTaken {
		p.wheelX, p.wheelY = p.wheelX+r.wheelX, p.wheelY+r.wheelY
	}

	changes := p.touches.push(&f.Touches, captured.pointer)
	for _, touch := range r.touchPoints {
		if slices.Contains(changes, change[ebiten.TouchID]{touch.id, true}) {
			p.touchStarts = appendBounded(p.touchStarts, touch)
		}
		p.touchPlaces = slices.DeleteFunc(p.touchPlaces, func(old touchPoint) bool { return old.id == touch.id })
		p.touchPlaces = appendBounded(p.touchPlaces, touch)
	}

	p.pads.push(&f.pads, false)
	p.padButtons.push(&f.Gamepads, false)
	p.rawButtons.push(&f.RawGamepads, false)
}

func appendBounded[T any](list []T, items ...T) []T {
	return append(list, items[:min(len(items), mostPending-len(list))]...)
}

// give gives a tick all that is pending.
func (p *pending) give(in *Input) {
	r := &p.frame.reading
	in.Keys.lists.set(p.keep(p.keys.tick(p.data, modifiers)))
	in.Mouse.lists.set(p.keep(p.mouse.tick(p.data, nil)))
	in.Touches.lists.set(p.keep(p.touches.tick(p.data, nil)))
	in.Gamepads.lists.set(p.keep(p.padButtons.tick(p.data, nil)))
	in.RawGamepads.lists.set(p.keep(p.rawButtons.tick(p.data, nil)))
	in.Connected.lists.set(p.keep(p.pads.tick(p.data, nil)))

	in.WheelX, in.WheelY, in.Chars, in.cursor = p.wheelX, p.wheelY, runesText(p.chars), r.cursor
	p.touchStarts = append(p.touchStarts, p.touchPlaces...)
	in.clicks.set(p.keep(appendList(p.data, p.clicks, appendClick)))
	in.touches.set(p.keep(appendList(p.data, p.touchStarts, appendTouchPoint)))
	in.analogs.set(p.keep(appendList(p.data, r.analogs, appendAnalog)))
	p.clearEvents()
}

// keep keeps the storage of data for the next list.
func (p *pending) keep(data []byte) []byte {
	p.data = data[:0]
	return data
}

// discard throws away what is pending, apart from the coming and going of pads.
func (p *pending) discard() {
	p.keys.discard()
	p.mouse.discard()
	p.touches.discard()
	p.padButtons.discard()
	p.rawButtons.discard()
	p.clearEvents()
}

func (p *pending) clearEvents() {
	p.wheelX, p.wheelY, p.chars, p.clicks, p.touchStarts = 0, 0, p.chars[:0], p.clicks[:0], p.touchStarts[:0]
	p.touchPlaces = slices.DeleteFunc(p.touchPlaces, func(touch touchPoint) bool { return holding(p.touches.held, touch.id) < 0 })
}
