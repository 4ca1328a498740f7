package vec

type Vec struct{ X, Y float64 }

func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

func (v Vec) Mul(k float64) Vec {
	return Vec{
		X: v.X * k, // want fused
		Y: v.Y * k, // want fused
	}
}

func (v *Vec) Damp(k float64) {
	v.X *= k - 1 // want fused
}

// Only the drawing adds this up.
func (v Vec) Zoomed(k float64) Vec { return Vec{v.X * k, v.Y * k} }

func Lerp[T ~float32 | ~float64](a, b, t T) T {
	return a + (b-a)*t // want fused
}
