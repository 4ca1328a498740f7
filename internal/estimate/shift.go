package estimate

import "math"

// A Shift notices that a level has moved: it counts the samples in a row that lie to one side of it, which
// noise does not do for long. The zero value has seen none.
type Shift struct {
	streak int16 // negative below the level
}

// Add takes whether a sample was too far above the level to be ordinary, or too far below.
func (s *Shift) Add(above, below bool) {
	switch {
	case above:
		s.streak = min(max(s.streak, 0), math.MaxInt16-1) + 1
	case below:
		s.streak = max(min(s.streak, 0), 1-math.MaxInt16) - 1
	default:
		s.streak = 0
	}
}

// Length returns how many samples in a row have been to the same side.
func (s *Shift) Length() int { return int(max(s.streak, -s.streak)) }
