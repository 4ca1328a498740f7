package gameloop

import "math"

// An Interpolated is the last two states of a number, for code that has an Alpha but no [Tick], or
// for an angle. It knows nothing of ticks, so prefer a [Motion]. The zero value rests at 0.
type Interpolated struct {
	Previous, Current float64 // after the last two ticks
}

// Set records the value at the end of a tick. Call it once in every tick, even
// when the value is the same, or it will be drawn repeating its last move.
func (v *Interpolated) Set(value float64) { v.Previous, v.Current = v.Current, value }

// Teleport jumps to value, so that nothing is drawn on the way there.
func (v *Interpolated) Teleport(value float64) { v.Previous, v.Current = value, value }

// At returns the value to draw in a frame with the given Alpha.
func (v *Interpolated) At(alpha float64) float64 {
	return v.Previous + (v.Current-v.Previous)*alpha
}

// AngleAt is At for an angle in radians: it turns the short way round.
func (v *Interpolated) AngleAt(alpha float64) float64 {
	return v.Current - math.Remainder(v.Current-v.Previous, 2*math.Pi)*(1-alpha)
}
