package input

import (
	"encoding/json"
	"iter"
	"math"
	"slices"
)

// inPlace is how many buttons, and how many changes, a State holds without More.
const inPlace = 16

// A State is the buttons of one tick as a plain value: it can be copied, compared with ==, and
// saved by encoding/json, encoding/gob or package replay. [Buttons] fills one for each tick, and the zero
// State has no button down. Its fields are exported for encoders; use the methods.
type State[B comparable] struct {
	_ struct{}

	// Buttons has those that are down, in the order pressed, and then the others that changed.
	Buttons [inPlace]B

	// Flags has, for each of Buttons, 1 if it is down, 2 if pressed and 4 if released.
	Flags [inPlace]uint8

	// Ticks has, for each of Buttons, how many ticks it has been down for, if that is counted.
	Ticks [inPlace]int32

	// Order has the changes: twice the button's place, counted from 1, plus 1 for a press.
	Order [inPlace]uint16

	// Overflowed says that there were more than 16 buttons or changes, and More has the rest. Other States
	// share More, so decode only into a zero State with encoding/gob. One from there or from a replay
	// has a More of its own, and is not == to the original.
	Overflowed bool
	More       *State[B]
}

const (
	downFlag uint8 = 1 << iota
	pressedFlag
	releasedFlag
)

// find returns where a button is, or nil.
func (s *State[B]) find(button B) (part *State[B], index int) {
	for ; s != nil; s = s.More {
		for i, flags := range s.Flags {
			if flags != 0 && s.Buttons[i] == button {
				return s, i
			}
		}
	}
	return nil, 0
}

func (s *State[B]) has(button B, flag uint8) bool {
	part, i := s.find(button)
	return part != nil && part.Flags[i]&flag != 0
}

// Down reports whether the button is held at the end of the tick, or was tapped in it. So no tap
// is too quick to be seen, as with ebiten.IsKeyPressed.
func (s State[B]) Down(button B) bool { return s.has(button, downFlag|pressedFlag) }

// Pressed reports whether the button went down in the tick.
func (s State[B]) Pressed(button B) bool { return s.has(button, pressedFlag) }

// Released reports whether the button went up in the tick.
func (s State[B]) Released(button B) bool { return s.has(button, releasedFlag) }

// HeldTicks returns for how many ticks the button has been down: 1 in the tick of
// its press, and 0 while it is up. It panics for a State that was made without those counts: see
// [Buttons.CountedState].
func (s State[B]) HeldTicks(button B) int {
	part, i := s.find(button)
	if part == nil {
		return 0
	}
	if part.Flags[i]&downFlag != 0 && part.Ticks[i] == 0 {
		panic("input: this State does not count held ticks; take it from Buttons.CountedState")
	}
	return int(part.Ticks[i])
}

// Repeated is Pressed with key repeat: while the button is held, it is true again
// delay ticks after the press, and then every interval ticks.
func (s State[B]) Repeated(button B, delay, interval int) bool {
	beyond := s.HeldTicks(button) - 1 - max(delay, 0)
	return s.Pressed(button) || beyond >= 0 && beyond%max(interval, 1) == 0
}

// Held yields the buttons that are down, in the order pressed.
func (s State[B]) Held() iter.Seq[B] {
	return func(yield func(B) bool) {
		for part := &s; part != nil; part = part.More {
			for i, flags := range part.Flags {
				if flags&downFlag != 0 && !yield(part.Buttons[i]) {
					return
				}
			}
		}
	}
}

// Changes yields every press (true) and release (false) of the tick, in order.
func (s State[B]) Changes() iter.Seq2[B, bool] {
	return func(yield func(B, bool) bool) {
		if s.Order[0] == 0 {
			s.orderByFlags()
		}
		for part := &s; part != nil; part = part.More {
			for _, change := range part.Order {
				if change < 2 || !yield(s.buttonAt(int(change/2-1)), change%2 == 1) {
					return
				}
			}
		}
	}
}

// orderByFlags gives an order to the changes of a State from a file that has none.
func (s *State[B]) orderByFlags() {
	for i, flags := range s.Flags {
		down := flags&downFlag != 0
		if flags&releasedFlag != 0 && down {
			s.Change(s.Buttons[i], false)
		}
		if flags&pressedFlag != 0 {
			s.Change(s.Buttons[i], true)
		}
		if flags&releasedFlag != 0 && !down {
			s.Change(s.Buttons[i], false)
		}
	}
}

// UnmarshalJSON implements [json.Unmarshaler]. It does not write through More, which other States share.
func (s *State[B]) UnmarshalJSON(data []byte) error {
	type fields State[B]
	var decoded fields
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	*s = State[B](decoded)
	s.ownParts()
	s.More = intern(s.More)
	return nil
}

func (s *State[B]) buttonAt(place int) B {
	for ; place >= inPlace && s.More != nil; place -= inPlace {
		s = s.More
	}
	return s.Buttons[place%inPlace]
}

// Hold marks a button as down, for a State made by hand. It is HoldFor one tick.
func (s *State[B]) Hold(button B) { s.HoldFor(button, 1) }

// HoldFor marks a button as having been down for so many ticks.
func (s *State[B]) HoldFor(button B, ticks int) {
	s.ownParts()
	part, place := s.mark(button, downFlag)
	part.Ticks[place%inPlace] = int32(min(max(ticks, 1), math.MaxInt32))
	s.More = intern(s.More)
}

// Change marks a button as pressed or released.
func (s *State[B]) Change(button B, down bool) {
	flag, press := releasedFlag, 0
	if down {
		flag, press = pressedFlag, 1
	}
	s.ownParts()
	_, place := s.mark(button, flag)
	part := s
	for part.Order[inPlace-1] != 0 {
		part = part.nextPart()
	}
	part.Order[slices.Index(part.Order[:], 0)] = uint16(2*(place+1) + press)
	s.More = intern(s.More)
}

// uncounted returns s without its Ticks.
func (s State[B]) uncounted() State[B] {
	s.ownParts()
	for part := &s; part != nil; part = part.More {
		part.Ticks = [inPlace]int32{}
	}
	s.More = intern(s.More)
	return s
}

// mark sets a flag of a button, and returns the part that has it, and its place among all.
func (s *State[B]) mark(button B, flag uint8) (part *State[B], place int) {
	for part = s; ; part = part.nextPart() {
		for i, flags := range part.Flags {
			if flags == 0 || part.Buttons[i] == button {
				part.Buttons[i], part.Flags[i] = button, flags|flag
				return part, place + i
			}
		}
		place += inPlace
	}
}

func (s *State[B]) nextPart() *State[B] {
	if s.More == nil {
		s.Overflowed, s.More = true, new(State[B])
	}
	return s.More
}

// ownParts copies the parts in More, which other States share, so that they may be changed.
func (s *State[B]) ownParts() {
	for ; s.More != nil; s = s.More {
		s.More = new(*s.More)
	}
}
