// Package physics stands for a game's dependency.
package physics

import "math"

type Body struct{ X, V float64 }

var steps int

func (b *Body) Step(dt float64) {
	steps++
	b.X += b.V * dt
	b.V -= math.Sin(b.X) * dt
}

func Scaled(x, by float64) float64 { return x * by }
