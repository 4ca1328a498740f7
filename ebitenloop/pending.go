package ebitenloop

import (
	"io/fs"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

// mostPending bounds the characters, clicks and drops that wait while no tick runs.
const mostPending = 1024

// pending is the input that frames have taken in and no tick has had. The buttons
// keep their own.
type pending struct {
	reading reading // the last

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
	closings       int
	drops          []fs.FS
}

// capture is what a game's interface keeps for itself.
type capture struct{ pointer, keyboard bool }

// take queues the last reading for the ticks.
func (in *Input) take(captured capture) {
	p, r := &in.pending, &in.pending.reading
	p.keys.push(&in.Keys, r.keys, r.freshKeys, captured.keyboard)
	if !captured.keyboard {
		p.chars = appendBounded(p.chars, r.chars...)
	}

	for _, c := range p.mouse.push(&in.Mouse, r.mouse, r.freshMouse, captured.pointer) {
		p.clicks = appendBounded(p.clicks, Click{Button: c.button, Down: c.down, X: r.cursor.x, Y: r.cursor.y})
	}
	if !captured.pointer {
		p.wheelX, p.wheelY = p.wheelX+r.wheelX, p.wheelY+r.wheelY
	}

	changes := p.touches.push(&in.Touches, r.touches, nil, captured.pointer)
	for _, touch := range r.touchPoints {
		if slices.Contains(changes, change[ebiten.TouchID]{touch.id, true}) {
			p.touchStarts = appendBounded(p.touchStarts, touch)
		}
		p.touchPlaces = slices.DeleteFunc(p.touchPlaces, func(old touchPoint) bool { return old.id == touch.id })
		p.touchPlaces = appendBounded(p.touchPlaces, touch)
	}

	p.pads.push(&in.Connected, r.pads, nil, false)
	p.padButtons.push(&in.Gamepads, r.padButtons, nil, false)
	p.rawButtons.push(&in.RawGamepads, r.rawButtons, nil, false)

	if r.closing {
		p.closings++
	}
	if r.droppedFiles != nil {
		p.drops = appendBounded(p.drops, r.droppedFiles)
	}
}

func appendBounded[T any](list []T, items ...T) []T {
	return append(list, items[:min(len(items), mostPending-len(list))]...)
}

// update gives a tick all that is pending.
func (in *Input) update(tick gameloop.Tick) {
	p := &in.pending
	in.Keys.Update(tick)
	in.Mouse.Update(tick)
	in.Touches.Update(tick)
	in.Gamepads.Update(tick)
	in.RawGamepads.Update(tick)
	in.Connected.Update(tick)

	in.WheelX, in.WheelY = p.wheelX, p.wheelY
	in.Chars, in.Clicks = append(in.Chars[:0], p.chars...), append(in.Clicks[:0], p.clicks...)
	in.touchPoints = append(append(in.touchPoints[:0], p.touchStarts...), p.touchPlaces...)
	in.cursor, in.analogs = p.reading.cursor, append(in.analogs[:0], p.reading.analogs...)
	in.Closing, p.closings = p.closings > 0, max(p.closings-1, 0)
	in.DroppedFiles = nil
	if len(p.drops) > 0 {
		in.DroppedFiles = p.drops[0]
		p.drops = slices.Delete(p.drops, 0, 1)
	}
	in.clearEvents()
}

// discard throws away what is pending, apart from the coming and going of pads.
func (in *Input) discard() {
	in.Keys.Discard()
	in.Mouse.Discard()
	in.Touches.Discard()
	in.Gamepads.Discard()
	in.RawGamepads.Discard()
	in.pending.closings, in.pending.drops = 0, nil
	in.clearEvents()
}

func (in *Input) clearEvents() {
	p := &in.pending
	p.wheelX, p.wheelY, p.chars, p.clicks, p.touchStarts = 0, 0, p.chars[:0], p.clicks[:0], p.touchStarts[:0]
	p.touchPlaces = slices.DeleteFunc(p.touchPlaces, func(touch touchPoint) bool { return !in.Touches.Down(touch.id) })
}

type change[B comparable] struct {
	button B
	down   bool
}

// A tracker turns the buttons that are down in each frame into changes.
type tracker[B comparable] struct {
	before  []B // down in the last frame
	passed  []B // of those, the ones whose press the ticks were given
	changes []change[B]
}

// push queues a frame's changes, and returns them. A fresh button was pressed in
// this frame, though it may also have been down in the last. With captured, presses
// are left out, and so in time are their releases.
func (t *tracker[B]) push(to *input.Buttons[B], down, fresh []B, captured bool) []change[B] {
	t.changes = t.changes[:0]
	t.passed = slices.DeleteFunc(t.passed, func(button B) bool {
		released := !slices.Contains(down, button) || slices.Contains(fresh, button)
		t.changes = appendIf(released, t.changes, change[B]{button, false})
		return released
	})
	for _, button := range down {
		if !captured && (!slices.Contains(t.before, button) || slices.Contains(fresh, button)) {
			t.passed, t.changes = append(t.passed, button), append(t.changes, change[B]{button, true})
		}
	}
	for _, c := range t.changes {
		to.PushNext(c.button, c.down)
	}
	t.before = append(t.before[:0], down...)
	return t.changes
}
