package portable

import (
	"math"
	"math/bits"
)

// Sin returns the sine of x radians.
func Sin(x float64) float64 {
	if x == 0 || !isFinite(x) {
		return special(math.Sin(x))
	}
	return sineIn(reduce(x))
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	quarters, angle := reduce(x)
	return sineIn(quarters+1, angle)
}

// Sincos returns Sin(x) and Cos(x).
func Sincos(x float64) (sin, cos float64) {
	if x == 0 || !isFinite(x) {
		return Sin(x), Cos(x)
	}
	quarters, angle := reduce(x)
	return sineIn(quarters, angle), sineIn(quarters+1, angle)
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	if x == 0 || !isFinite(x) {
		return Sin(x)
	}
	quarters, angle := reduce(x)
	above, below := sine(angle), cosine(angle)
	if quarters&1 == 1 {
		above, below = below.negated(), above
	}
	quotient := above.high / below.high
	return quotient + (above.low-mul(quotient, below.low))/below.high
}

// sineIn returns the sine of so many quarter turns and an angle.
func sineIn(quarters int, angle pair) (result float64) {
	if quarters&1 == 0 {
		result = sine(angle).high
	} else {
		result = cosine(angle).high
	}
	return math.Float64frombits(math.Float64bits(result) ^ uint64(quarters&2)<<62)
}

// sine and cosine are for an angle of at most an eighth of a turn.
func sine(angle pair) pair {
	square := mul(angle.high, angle.high)
	return sum(angle.high, angle.low+mul(mul(square, angle.high), polynomial(square, &sineTerms)))
}

func cosine(angle pair) pair {
	square := mul(angle.high, angle.high)
	first := sum(1, mul(square, -0.5))
	rest := mul(mul(square, square), polynomial(square, &cosineTerms))
	return sum(first.high, (first.low-mul(angle.high, angle.low))+rest)
}

// reduce returns x as the nearest number of quarter turns, and the angle that is left.
func reduce(x float64) (quarters int, angle pair) {
	// The first two parts of a quarter turn have 33 bits, so their products with up to 2²⁰ are exact.
	if math.Abs(x) > 1<<20 {
		return reduceLarge(x)
	}
	whole, quarters := nearest(mul(x, 2/math.Pi))
	left := sum(x-mul(whole, quarterParts[0]), -mul(whole, quarterParts[1]))
	return quarters, sum(left.high, left.low-mul(whole, quarterParts[2]))
}

// reduceLarge multiplies x by only those bits of 1/2π that give neither whole turns nor too little to matter.
func reduceLarge(x float64) (quarters int, angle pair) {
	mantissa := math.Float64bits(x)&(1<<52-1) | 1<<52
	first := uint(math.Float64bits(x)>>52&0x7ff) - 1075 + 64 // The table begins with a word of zeros.
	word := func(i uint) uint64 {
		return turnsPerRadian[first/64+i]<<(first%64) | turnsPerRadian[first/64+i+1]>>(64-first%64)
	}
	high, middle := bits.Mul64(mantissa, word(1))
	low, _ := bits.Mul64(mantissa, word(2))
	low, carry := bits.Add64(middle, low, 0)
	high += mantissa*word(0) + carry // high and low are now a fraction of a turn

	quarters = int((high + 1<<61) >> 62)
	high, low = high<<2|low>>62, low<<2 // of a quarter turn, with a sign
	fraction := sum(mul(float64(int64(high)>>11), 0x1p-53), mul(float64(int64(high&(1<<11-1)<<42|low>>22)), 0x1p-106))
	fraction = sum(fraction.high, fraction.low+mul(float64(int64(low&(1<<22-1))), 0x1p-128))
	angle = fraction.times(quarterTurn)
	if x < 0 {
		return -quarters, angle.negated()
	}
	return quarters, angle
}
