package gameloop

import "math"

// An Interpolated is a value, such as a coordinate, that ticks set and frames
// draw between its last two states. The zero value rests at 0.
type Interpolated struct{ previous, current float64 }

// Set records the value at the end of a tick. Call it once in every tick, even
// when the value is the same, or it will be drawn repeating its last move.
func (v *Interpolated) Set(value float64) { v.previous, v.current = v.current, value }

// Teleport jumps to value, so that nothing is drawn on the way there.
func (v *Interpolated) Teleport(value float64) { v.previous, v.current = value, value }

// Value returns the value after the last tick, for the simulation.
func (v *Interpolated) Value() float64 { return v.current }

// At returns the value to draw in a frame with the given Alpha.
func (v *Interpolated) At(alpha float64) float64 {
	return v.previous + (v.current-v.previous)*alpha
}

// AngleAt is At for an angle in radians: it turns the short way round.
func (v *Interpolated) AngleAt(alpha float64) float64 {
	return v.current - math.Remainder(v.current-v.previous, 2*math.Pi)*(1-alpha)
}
