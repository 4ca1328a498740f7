package input

// A State is the buttons of one tick as a plain value: it can be copied, compared
// with ==, and saved by encoding/json, encoding/gob or package replay. The zero State
// has no button down. Its fields are exported for encoders; use the methods.
type State[B comparable] struct {
	_ struct{}

	// Buttons has those that are down, in the order pressed, and then those released.
	Buttons [16]B

	// Flags has, for each of Buttons, 1 if it is down, 2 if pressed and 4 if released.
	Flags [16]uint8

	// Overflowed says that there were more than 16, and the rest are left out.
	Overflowed bool
}

const (
	downFlag uint8 = 1 << iota
	pressedFlag
	releasedFlag
)

// State returns this tick's buttons as a plain value.
func (b *Buttons[B]) State() State[B] {
	var s State[B]
	for _, h := range b.down {
		s.Hold(h.button)
	}
	for _, c := range b.changes {
		s.Change(c.button, c.down)
	}
	return s
}

// Hold marks a button as down, for a State made by hand.
func (s *State[B]) Hold(button B) { s.set(button, downFlag) }

// Change marks a button as pressed or released.
func (s *State[B]) Change(button B, down bool) {
	if down {
		s.set(button, pressedFlag)
	} else {
		s.set(button, releasedFlag)
	}
}

func (s *State[B]) set(button B, flag uint8) {
	for i := range s.Buttons {
		if s.Flags[i] == 0 || s.Buttons[i] == button {
			s.Buttons[i], s.Flags[i] = button, s.Flags[i]|flag
			return
		}
	}
	s.Overflowed = true
}

func (s State[B]) has(button B, flag uint8) bool {
	for i := range s.Buttons {
		if s.Flags[i]&flag != 0 && s.Buttons[i] == button {
			return true
		}
	}
	return false
}

// Down reports whether the button was held at the end of the tick.
func (s State[B]) Down(button B) bool { return s.has(button, downFlag) }

// Pressed reports whether the button went down in the tick.
func (s State[B]) Pressed(button B) bool { return s.has(button, pressedFlag) }

// Released reports whether the button went up in the tick.
func (s State[B]) Released(button B) bool { return s.has(button, releasedFlag) }
