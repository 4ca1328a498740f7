package ebitenloop

import (
	"iter"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop/input"
)

// A Button is anything that goes down and up.
type Button interface {
	ebiten.Key | ebiten.MouseButton | ebiten.TouchID | ebiten.GamepadID |
		PadButton[ebiten.StandardGamepadButton] | PadButton[ebiten.GamepadButton]
}

// Buttons are those of one kind in one tick, as a plain value.
type Buttons[B Button] struct {
	lists packed[[46]byte] // those held, each with its ticks, and then the changes
}

// Down is as ebiten.IsKeyPressed: the button is held at the end of this tick, or was tapped in it.
func (b *Buttons[B]) Down(button B) bool { return b.HeldTicks(button) > 0 }

// Pressed reports whether the button went down in this tick.
func (b *Buttons[B]) Pressed(button B) bool { return b.changed(change[B]{button, true}) }

// Released reports whether the button went up in this tick.
func (b *Buttons[B]) Released(button B) bool { return b.changed(change[B]{button, false}) }

// HeldTicks returns for how many ticks the button has been down: 1 in the tick of
// its press, and 0 while it is up.
func (b *Buttons[B]) HeldTicks(button B) int {
	for list := b.lists.list(); list.next(); {
		if held, ticks := readButton[B](&list); held == button {
			return ticks
		}
	}
	return 0
}

// Repeated is Pressed with key repeat: while the button is held, it is true again
// delay ticks after the press, and then every interval ticks.
func (b *Buttons[B]) Repeated(button B, delay, interval int) bool {
	beyond := b.HeldTicks(button) - 1 - max(delay, 0)
	return b.Pressed(button) || beyond >= 0 && beyond%max(interval, 1) == 0
}

// Held yields the buttons that are down, in the order pressed.
func (b *Buttons[B]) Held() iter.Seq[B] {
	return func(yield func(B) bool) {
		for list := b.lists.list(); list.next(); {
			if button, _ := readButton[B](&list); !yield(button) {
				return
			}
		}
	}
}

// Changes yields every press (true) and release (false) of this tick, in order.
func (b *Buttons[B]) Changes() iter.Seq2[B, bool] {
	return func(yield func(B, bool) bool) {
		for list := b.changes(); list.next(); {
			if button, down := readButton[B](&list); !yield(button, down == 1) {
				return
			}
		}
	}
}

// State returns the buttons in the form that package input has for any host.
func (b *Buttons[B]) State() (s input.State[B]) {
	for list := b.lists.list(); list.next(); {
		button, _ := readButton[B](&list)
		s.Hold(button)
	}
	for list := b.changes(); list.next(); {
		button, down := readButton[B](&list)
		s.Change(button, down == 1)
	}
	return s
}

func (b *Buttons[B]) changes() list {
	list := b.lists.list()
	for list.next() {
		readButton[B](&list)
	}
	list.begin()
	return list
}

func (b *Buttons[B]) changed(c change[B]) bool {
	for list := b.changes(); list.next(); {
		if button, down := readButton[B](&list); (change[B]{button, down == 1}) == c {
			return true
		}
	}
	return false
}

// numbers returns where a button keeps its pad, if it has one, and its own number.
func numbers[B Button](button *B) (pad, number *int) {
	switch b := any(button).(type) {
	case *ebiten.Key:
		number = (*int)(b)
	case *ebiten.MouseButton:
		number = (*int)(b)
	case *ebiten.TouchID:
		number = (*int)(b)
	case *ebiten.GamepadID:
		number = (*int)(b)
	case *PadButton[ebiten.StandardGamepadButton]:
		pad, number = (*int)(&b.Pad), (*int)(&b.Button)
	case *PadButton[ebiten.GamepadButton]:
		pad, number = (*int)(&b.Pad), (*int)(&b.Button)
	}
	return pad, number
}

// readButton reads a button, and the number that goes with it.
func readButton[B Button](l *list) (button B, value int) {
	pad, number := numbers(&button)
	if pad != nil {
		*pad = l.int()
	}
	*number = l.int()
	return button, l.int()
}

func appendButton[B Button](data []byte, button B, value int) []byte {
	pad, number := numbers(&button)
	if pad != nil {
		data = appendInts(data, *pad)
	}
	return appendInts(data, *number, value)
}
