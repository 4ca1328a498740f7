package ebitenloop

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"
)

type standardButton = PadButton[ebiten.StandardGamepadButton]

// freshButtons are down in the next frame even if they have been let go, beside those of a reading.
type freshButtons struct {
	letGo      []ebiten.Key // modifiers
	touches    []ebiten.TouchID
	padButtons []standardButton
}

// Press puts keys down, until [Driver.Release].
func (d *Driver) Press(keys ...ebiten.Key) { press(&d.next.keys, &d.next.freshKeys, keys) }

// Release lets keys go. As in a window, a modifier such as Shift is down for one frame more.
func (d *Driver) Release(keys ...ebiten.Key) {
	for _, key := range keys {
		lingers := slices.Contains(modifiers, key) && slices.Contains(d.next.keys, key)
		d.fresh.letGo = appendIf(lingers, d.fresh.letGo, key)
	}
	release(&d.next.keys, keys)
}

// Tap presses and releases keys, and runs one frame.
func (d *Driver) Tap(keys ...ebiten.Key) error {
	d.Press(keys...)
	d.Release(keys...)
	return d.Run(0)
}

// PressMouse puts mouse buttons down, until [Driver.ReleaseMouse].
func (d *Driver) PressMouse(buttons ...ebiten.MouseButton) {
	press(&d.next.mouse, &d.next.freshMouse, buttons)
}

// ReleaseMouse lets mouse buttons go.
func (d *Driver) ReleaseMouse(buttons ...ebiten.MouseButton) { release(&d.next.mouse, buttons) }

// MoveCursor puts the cursor at a point of the game's screen.
func (d *Driver) MoveCursor(x, y int) { d.next.cursor = point{x, y} }

// Type enters text. It presses no keys, and as in a window, characters that do not print are dropped.
func (d *Driver) Type(text string) {
	for _, char := range text {
		d.next.chars = appendIf(unicode.IsPrint(char), d.next.chars, char)
	}
}

// Touch puts a finger down at a point of the game's screen, or moves it there.
func (d *Driver) Touch(id ebiten.TouchID, x, y int) {
	press(&d.next.touches, &d.fresh.touches, []ebiten.TouchID{id})
	d.next.touchPoints = slices.DeleteFunc(d.next.touchPoints, func(t touchPoint) bool { return t.id == id })
	d.next.touchPoints = append(d.next.touchPoints, touchPoint{id, point{x, y}})
}

// Lift ends a touch.
func (d *Driver) Lift(id ebiten.TouchID) { release(&d.next.touches, []ebiten.TouchID{id}) }

// ConnectPad plugs in a gamepad with the standard layout, and no raw buttons. Pressing its buttons or tilting a stick does so too.
func (d *Driver) ConnectPad(pad ebiten.GamepadID) {
	d.next.pads = appendIf(!slices.Contains(d.next.pads, pad), d.next.pads, pad)
}

// DisconnectPad unplugs a gamepad, which lets go of its buttons and sticks.
func (d *Driver) DisconnectPad(pad ebiten.GamepadID) {
	n, onPad := &d.next, func(b standardButton) bool { return b.Pad == pad }
	release(&n.pads, []ebiten.GamepadID{pad})
	n.padButtons = slices.DeleteFunc(n.padButtons, onPad)
	d.fresh.padButtons = slices.DeleteFunc(d.fresh.padButtons, onPad)
	n.analogs = slices.DeleteFunc(n.analogs, func(a analog) bool { return a.pad == pad })
}

// PressPad puts a gamepad's button down, until [Driver.ReleasePad].
func (d *Driver) PressPad(pad ebiten.GamepadID, button ebiten.StandardGamepadButton) {
	d.ConnectPad(pad)
	press(&d.next.padButtons, &d.fresh.padButtons, []standardButton{{pad, button}})
}

// ReleasePad lets a gamepad's button go.
func (d *Driver) ReleasePad(pad ebiten.GamepadID, button ebiten.StandardGamepadButton) {
	release(&d.next.padButtons, []standardButton{{pad, button}})
}

// Tilt holds a gamepad's stick at a value, which is clamped to between -1 and 1.
func (d *Driver) Tilt(pad ebiten.GamepadID, axis ebiten.StandardGamepadAxis, value float64) {
	d.ConnectPad(pad)
	id := analogID{pad, standardAxis, int(axis)}
	d.next.analogs = slices.DeleteFunc(d.next.analogs, func(a analog) bool { return a.analogID == id })
	d.next.analogs = appendIf(value != 0, d.next.analogs, analog{id, min(max(value, -1), 1)})
}

// Close asks to close the window, for a game that handles that itself.
func (d *Driver) Close() { d.next.closing = true }

func press[B comparable](down, fresh *[]B, buttons []B) {
	for _, button := range buttons {
		if !slices.Contains(*down, button) {
			*down, *fresh = append(*down, button), append(*fresh, button)
		}
	}
}

func release[B comparable](down *[]B, buttons []B) {
	*down = slices.DeleteFunc(*down, func(button B) bool { return slices.Contains(buttons, button) })
}

// union returns the buttons of both lists, in order, in the storage of into.
func union[B comparable](into, a, b []B, compare func(B, B) int) []B {
	into = append(append(into[:0], a...), b...)
	slices.SortFunc(into, compare)
	return slices.Compact(into)
}

// read is as Ebitengine's: buttons come in order, one that was tapped is down for a frame, and
// either Shift key is also KeyShift.
func (h headless) read(r *reading) {
	n, fresh := &h.next, &h.fresh
	r.freshKeys, r.freshMouse = append(r.freshKeys[:0], n.freshKeys...), append(r.freshMouse[:0], n.freshMouse...)
	extra := append(fresh.letGo, n.freshKeys...) //nolint:gocritic // It is scratch from here on.
	for family := range slices.Chunk(modifiers, 3) {
		isOfFamily := func(key ebiten.Key) bool { return slices.Contains(family, key) }
		extra = appendIf(slices.ContainsFunc(n.keys, isOfFamily) || slices.ContainsFunc(extra, isOfFamily), extra, family[0])
	}
	r.keys = union(r.keys, n.keys, extra, cmp.Compare)
	r.mouse = union(r.mouse, n.mouse, n.freshMouse, cmp.Compare)
	r.cursor, r.chars, r.closing = n.cursor, append(r.chars[:0], n.chars...), n.closing

	r.touches = union(r.touches, n.touches, fresh.touches, cmp.Compare)
	n.touchPoints = slices.DeleteFunc(n.touchPoints, func(t touchPoint) bool { return !slices.Contains(r.touches, t.id) })
	r.touchPoints = append(r.touchPoints[:0], n.touchPoints...)

	r.pads = union(r.pads, n.pads, nil, cmp.Compare)
	r.padButtons = union(r.padButtons, n.padButtons, fresh.padButtons, func(a, b standardButton) int {
		return cmp.Or(cmp.Compare(a.Pad, b.Pad), cmp.Compare(a.Button, b.Button))
	})
	r.freshTouches = append(r.freshTouches[:0], fresh.touches...)
	r.freshPadButtons = append(r.freshPadButtons[:0], fresh.padButtons...)
	r.analogs = append(r.analogs[:0], n.analogs...)
	for _, b := range r.padButtons {
		r.analogs = append(r.analogs, analog{analogID{b.Pad, buttonValue, int(b.Button)}, 1})
	}

	n.freshKeys, n.freshMouse, n.chars, n.closing = n.freshKeys[:0], n.freshMouse[:0], n.chars[:0], false
	fresh.letGo, fresh.touches, fresh.padButtons = extra[:0], fresh.touches[:0], fresh.padButtons[:0]
}
