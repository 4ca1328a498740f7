package gameloop

import (
	"math"

	"github.com/gameloop-go/gameloop/internal/floats"
)

// Floats are the types that a [Motion] can hold: a number, or a vector of your own.
type Floats interface {
	~float64 | ~[2]float64 | ~[3]float64 | ~[4]float64 | ~struct{ X, Y float64 } | ~struct{ X, Y, Z float64 } |
		~float32 | ~[2]float32 | ~[3]float32 | ~[4]float32 | ~struct{ X, Y float32 } | ~struct{ X, Y, Z float32 }
}

// A Motion is a value, such as a position, that ticks set and frames draw between its last two states.
// In a tick that does not set it, it stands still. It is plain data, and the zero value rests at zero.
type Motion[V Floats] struct {
	_ struct{}

	Previous, Current V
	NextTick          int64 // the one after the tick that set it
}

// Set records the value at the end of a tick. It may be called any number of times in one.
func (m *Motion[V]) Set(tick Tick, value V) {
	if m.NextTick != tick.Index+1 {
		m.Previous, m.NextTick = m.Current, tick.Index+1
	}
	m.Current = value
}

// Teleport jumps to value, so that nothing is drawn on the way there.
func (m *Motion[V]) Teleport(value V) { m.Previous, m.Current = value, value }

// At returns the value to draw in a frame.
func (m *Motion[V]) At(frame Frame) V {
	if m.NextTick != frame.NextTick {
		return m.Current
	}
	return floats.Combine(m.Previous, m.Current, func(from, to float64) float64 { return from + (to-from)*frame.Alpha })
}

// AngleAt is At for an angle in radians: it turns the short way round.
func (m *Motion[V]) AngleAt(frame Frame) V {
	if m.NextTick != frame.NextTick {
		return m.Current
	}
	return floats.Combine(m.Previous, m.Current, func(from, to float64) float64 {
		return to - math.Remainder(to-from, 2*math.Pi)*(1-frame.Alpha)
	})
}
