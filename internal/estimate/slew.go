package estimate

import "math"

// Within limits the size of value to that of limit.
func Within(value, limit float64) float64 { return min(max(value, -math.Abs(limit)), math.Abs(limit)) }

// A Slew runs one clock a little fast or slow, until it has reached another. The zero value corrects nothing.
type Slew struct {
	Behind float64 // the other clock; negative if ahead of it
	Rate   float64 // 0.01 is 1% fast
}

// NewSlew closes an error with a time constant, in the same unit, and at no more than the most rate.
func NewSlew(behind, timeConstant, most float64) Slew {
	return Slew{behind, Within(behind/timeConstant, most)}
}

// Correction returns what the slew adds to a stretch of time. It never overshoots.
func (s Slew) Correction(passed float64) float64 { return Within(passed*s.Rate, s.Behind) }
