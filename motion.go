package gameloop

import (
	"math"
	"reflect"
	"unsafe"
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
	return combine(m.Previous, m.Current, func(from, to float64) float64 { return from + (to-from)*frame.Alpha })
}

// AngleAt is At for an angle in radians: it turns the short way round.
func (m *Motion[V]) AngleAt(frame Frame) V {
	if m.NextTick != frame.NextTick {
		return m.Current
	}
	return combine(m.Previous, m.Current, func(from, to float64) float64 {
		return to - math.Remainder(to-from, 2*math.Pi)*(1-frame.Alpha)
	})
}

// combine returns the vector of f of each number of a and the same one of b.
func combine[V Floats](a, b V, f func(a, b float64) float64) V {
	if holdsFloat32(&a) {
		combineAs[float32](&a, &b, f)
	} else {
		combineAs[float64](&a, &b, f)
	}
	return a
}

func holdsFloat32[V Floats](v *V) bool {
	first := reflect.ValueOf(v).Elem()
	switch first.Kind() {
	case reflect.Array:
		first = first.Index(0)
	case reflect.Struct:
		first = first.Field(0)
	}
	return first.Kind() == reflect.Float32
}

// combineAs writes the result to a. It is safe because each of Floats is nothing but numbers of one type.
func combineAs[F float32 | float64, V Floats](a, b *V, f func(a, b float64) float64) {
	count := unsafe.Sizeof(*a) / unsafe.Sizeof(F(0))
	as, bs := unsafe.Slice((*F)(unsafe.Pointer(a)), count), unsafe.Slice((*F)(unsafe.Pointer(b)), count)
	for i := range as {
		as[i] = F(f(float64(as[i]), float64(bs[i])))
	}
}
