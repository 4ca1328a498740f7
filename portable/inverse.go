package portable

import "math"

// Asin returns the arcsine of x, in radians.
func Asin(x float64) float64 {
	switch size := math.Abs(x); {
	case size <= 0.5:
		return math.Copysign(arcsine(size, mul(x, x)).rounded(), x)
	case size <= 1:
		return math.Copysign(quarterTurn.minus(arccosine(size)).rounded(), x)
	}
	return math.NaN()
}

// Acos returns the arccosine of x, in radians.
func Acos(x float64) float64 {
	switch size := math.Abs(x); {
	case size <= 0.5:
		return quarterTurn.minus(arcsine(x, mul(x, x))).rounded()
	case x > 0 && size <= 1:
		return arccosine(size).rounded()
	case size <= 1:
		return halfTurn.minus(arccosine(size)).rounded()
	}
	return math.NaN()
}

// arcsine is for an x of at most a half.
func arcsine(x, square float64) pair {
	cube := mul(square, mul(square, square))
	upper := polynomial(square, (*[6]float64)(arcsineTerms[6:])) + mul(mul(cube, cube), arcsineTerms[12])
	series := polynomial(square, (*[6]float64)(arcsineTerms[:])) + mul(mul(cube, cube), upper)
	return pair{x, mul(mul(x, square), series)}
}

// arccosine is for an x from a half to 1, and goes by the half angle.
func arccosine(x float64) pair {
	square := mul(1-x, 0.5)
	half := arcsine(math.Sqrt(square), square)
	return pair{half.high + half.high, half.low + half.low}
}

// minus is for a q that is no larger than p.
func (p pair) minus(q pair) pair {
	difference := sum(p.high, -q.high)
	return pair{difference.high, difference.low + (p.low - q.low)}
}

// Atan returns the arctangent of x, in radians.
func Atan(x float64) float64 {
	switch size := math.Abs(x); {
	case size <= 1:
		return math.Copysign(arctangent(size).rounded(), x)
	case size > 1:
		return math.Copysign(quarterTurn.minus(arctangent(1/size)).rounded(), x)
	}
	return math.NaN()
}

// Atan2 returns the angle of the point (x, y) from the x axis, in radians from -π to π.
func Atan2(y, x float64) float64 {
	if x == 0 || y == 0 || !isFinite(x) || !isFinite(y) {
		return special(math.Atan2(y, x))
	}
	var angle pair
	if across, up := math.Abs(x), math.Abs(y); up <= across {
		angle = arctangent(up / across)
	} else {
		angle = quarterTurn.minus(arctangent(across / up))
	}
	if x < 0 {
		angle = halfTurn.minus(angle)
	}
	return math.Copysign(angle.rounded(), y)
}

const (
	arctangentSteps = 32
	smallSlope      = 0.125 // Below it the series is enough, and a step would lose precision.
)

// arctangent is for an x from 0 to 1. It adds the angle of the nearest step and the small angle from there.
func arctangent(x float64) pair {
	if x < smallSlope {
		return pair{x, arctangentRest(x)}
	}
	whole, step := nearest(mul(x, arctangentSteps))
	slope := mul(whole, 1.0/arctangentSteps)
	x = (x - slope) / (1 + mul(x, slope))
	return pair{arctangents[step].high, (arctangents[step].low + x) + arctangentRest(x)}
}

func arctangentRest(x float64) float64 {
	square := mul(x, x)
	return mul(mul(x, square), polynomial(square, &arctangentTerms))
}

// Hypot returns Sqrt(p*p + q*q), with no needless overflow or underflow.
func Hypot(p, q float64) float64 {
	square := mul(p, p) + mul(q, q)
	if square > 0x1p-900 && square <= math.MaxFloat64 {
		return math.Sqrt(square)
	}
	if !isFinite(p) || !isFinite(q) {
		return special(math.Hypot(p, q))
	}
	scale := 0x1p-600
	if square < 1 {
		scale = 0x1p600
	}
	p, q = mul(p, scale), mul(q, scale)
	return math.Sqrt(mul(p, p)+mul(q, q)) / scale
}
