package rollback

import (
	"fmt"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

// Inputs are what the game gets in each tick. It must not change or keep them.
type Inputs[I any] struct {
	_ struct{}

	Players []Player[I]

	// Again says that this tick has run before, on other input. The state must not depend on it.
	// Another player's press is often first seen in such a tick.
	Again bool
}

// A Player is one player's part in a tick.
type Player[I any] struct {
	_ struct{}

	Now, Before I    // the input of this tick, and of the last
	Left        bool // the player is out of the match, and Now is zero; with Config.Rejoin it may come back
}

// Confirmed is a tick whose inputs every peer has, so that it is final: all who confirm it confirm the same.
type Confirmed[I, S any] struct {
	_ struct{}

	Tick   gameloop.Tick
	Inputs Inputs[I]

	// The state after the tick, as the game saved it, and its checksum. It must not be changed or kept.
	State    *S
	Checksum uint64
}

// Buttons is a compact set for the network: which of 64 buttons, numbered from 0, are down. It holds no
// presses: those come from comparing a tick with the one before.
// Its methods panic at any other number, such as a key's code.
type Buttons uint64

// ButtonsOf returns which of the listed buttons are down in a tick. Each is numbered by its place in the list.
func ButtonsOf[B comparable](state input.State[B], list ...B) (b Buttons) {
	for number, button := range list {
		b = b.With(number, state.Down(button))
	}
	return b
}

func bit(button int) Buttons {
	if button < 0 || button >= 64 {
		panic(fmt.Sprintf("rollback: buttons are numbered from 0 to 63, not %d; ButtonsOf numbers keys", button))
	}
	return 1 << button
}

// With returns b with a button down or up.
func (b Buttons) With(button int, down bool) Buttons {
	if down {
		return b | bit(button)
	}
	return b &^ bit(button)
}

// Down reports whether the button is down.
func (b Buttons) Down(button int) bool { return b&bit(button) != 0 }

// Pressed reports whether the button is down, and was not before.
func (b Buttons) Pressed(button int, before Buttons) bool { return (b &^ before).Down(button) }

// Released reports whether the button was down before, and is not now.
func (b Buttons) Released(button int, before Buttons) bool { return (before &^ b).Down(button) }
