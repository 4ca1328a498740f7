package ebitenloop

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop/input"
)

// A button is anything that goes down and up.
type button interface {
	ebiten.Key | ebiten.MouseButton | ebiten.TouchID | ebiten.GamepadID |
		PadButton[ebiten.StandardGamepadButton] | PadButton[ebiten.GamepadButton]
}

// numbers returns where a button keeps its pad, if it has one, and its own number.
func numbers[B button](button *B) (pad, number *int) {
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
func readButton[B button](l *list) (button B, value int) {
	pad, number := numbers(&button)
	if pad != nil {
		*pad = l.int()
	}
	*number = l.int()
	return button, l.int()
}

func appendButton[B button](data []byte, button B, value int) []byte {
	pad, number := numbers(&button)
	if pad != nil {
		data = appendInts(data, *pad)
	}
	return appendInts(data, *number, value)
}

// appendState appends two lists: the buttons that are held, each with its ticks, and then the changes.
func appendState[B button](data []byte, state *input.State[B]) []byte {
	held, changes, counted := 0, 0, state.Ticks != [len(state.Ticks)]int32{}
	for range state.Held() {
		held++
	}
	for range state.Changes() {
		changes++
	}
	data = appendInts(data, held)
	for button := range state.Held() {
		ticks := 1
		if counted {
			ticks = state.HeldTicks(button)
		}
		data = appendButton(data, button, ticks)
	}
	data = appendInts(data, changes)
	for button, down := range state.Changes() {
		data = appendButton(data, button, oneIf(down))
	}
	return data
}

func readState[B button](l *list, state *input.State[B]) {
	*state = input.State[B]{}
	for l.begin(); l.next(); {
		state.HoldFor(readButton[B](l))
	}
	for l.begin(); l.next(); {
		button, down := readButton[B](l)
		state.Change(button, down == 1)
	}
}
