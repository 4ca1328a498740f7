package portable

import "math"

const (
	expSteps = 64  // in each doubling
	logSteps = 128 // in 1

	// The exponential of anything larger is infinite or zero.
	hugeExponent = 750
)

// Exp returns e to the power of x.
func Exp(x float64) float64 { return exponential(pair{x, 0}) }

// Exp2 returns 2 to the power of x.
func Exp2(x float64) float64 { return power(ln2, x) }

// Pow returns x to the power of y.
func Pow(x, y float64) float64 {
	switch {
	case x == 0, y == 0, x == 1, !isFinite(x), !isFinite(y):
		return special(math.Pow(x, y))
	case x > 0:
		return power(logarithm(x), y)
	case y != math.Trunc(y):
		return math.NaN()
	case math.Abs(y) < 1<<53 && int64(y)&1 == 1:
		return -power(logarithm(-x), y)
	}
	return power(logarithm(-x), y)
}

func power(log pair, y float64) float64 {
	if rough := mul(log.high, y); !(math.Abs(rough) < hugeExponent) {
		return Exp(rough)
	}
	return exponential(log.times(pair{y, 0}))
}

// exponential is a power of two, times a step from the table, times a series for what is left.
func exponential(x pair) float64 {
	if !(math.Abs(x.high) < hugeExponent) {
		return special(max(mul(x.high, math.MaxFloat64), 0))
	}
	whole, steps := nearest(mul(x.high, expSteps/math.Ln2))
	left := (x.high - mul(whole, expStep.high)) + (x.low - mul(whole, expStep.low))
	rest := left + mul(mul(left, left), polynomial(left, &expTerms))
	step := doublings[steps&(expSteps-1)]
	result := step.high + (step.low + mul(step.high, rest))

	// Scaling by halves of the exponent reaches the subnormal numbers and infinity.
	exponent := steps >> 6
	return mul(mul(result, powerOfTwo(exponent>>1)), powerOfTwo(exponent-exponent>>1))
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if x <= 0 || !isFinite(x) {
		return special(math.Log(x))
	}
	return logarithm(x).high
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 { return logTimes(x, log2E) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return logTimes(x, log10E) }

func logTimes(x float64, factor pair) float64 {
	if x <= 0 || !isFinite(x) {
		return Log(x)
	}
	return logarithm(x).times(factor).high
}

// A logStep has a number of ten bits that brings a mantissa close to 1, and the logarithm of its inverse.
type logStep struct {
	factor float64
	log    pair
}

// firstLogStep is at √½, so that numbers near 1 have no exponent to cancel.
const firstLogStep = 90

// logarithm is for a positive, finite x. Pow multiplies its error by up to 750, so it needs 63 good bits.
func logarithm(x float64) pair {
	exponent := 0
	if x < 0x1p-1022 {
		x, exponent = mul(x, 0x1p54), -54
	}
	shift := int64(math.Float64bits(x)-math.Float64bits(math.Sqrt2/2)) >> 52
	mantissa := math.Float64frombits(math.Float64bits(x) - uint64(shift)<<52)
	twos := float64(exponent + int(shift))

	_, index := nearest(mul(mantissa, logSteps))
	step := &logs[index-firstLogStep]
	head, tail := split(mantissa)
	left := sum(mul(head, step.factor)-1, mul(tail, step.factor)) // x is 2^twos * (1 + left) / factor

	// The high parts of the logarithms are short, so their sum is exact. So is the square of a head.
	head, tail = split(left.high)
	first := sum(mul(twos, shortLn2.high)+step.log.high, left.high)
	second := sum(first.high, mul(mul(head, head), -0.5))
	small := (mul(twos, shortLn2.low) + step.log.low) + (left.low - mul(mul(tail, 0.5), left.high+head))
	series := mul(mul(mul(left.high, left.high), left.high), polynomial(left.high, &logTerms))
	return sum(second.high, (small+series)+(first.low+second.low))
}
