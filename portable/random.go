package portable

import (
	"math"
	"math/rand/v2"
)

// The ziggurat method covers the bell curve with layers of equal area.
const layers = 128

// NormFloat64 returns a number from the normal distribution with mean 0 and standard deviation 1.
// The source may be a *rand.Rand of math/rand or of math/rand/v2.
func NormFloat64(source rand.Source) float64 {
	for {
		random := source.Uint64()
		layer := random % layers
		x := mul(mul(float64(int64(random)>>11), 0x1p-52), layerWidths[layer])
		switch {
		case math.Abs(x) < layerWidths[layer+1]:
			return x
		case layer == 0:
			return math.Copysign(tail(source), x)
		}
		bottom, top := bell(layerWidths[layer]), bell(layerWidths[layer+1])
		if bottom+mul(uniform(source), top-bottom) < bell(x) {
			return x
		}
	}
}

func bell(x float64) float64 { return Exp(mul(mul(x, x), -0.5)) }

// tail draws from the part of the curve that is beyond all layers.
func tail(source rand.Source) float64 {
	start := layerWidths[1]
	for {
		if x := -Log(uniform(source)) / start; mul(Log(uniform(source)), -2) > mul(x, x) {
			return start + x
		}
	}
}

// uniform is never 0, which has no logarithm.
func uniform(source rand.Source) float64 { return mul(float64(int64(source.Uint64()>>11+1)), 0x1p-53) }
