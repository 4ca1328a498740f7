package portable

import "math"

// IEEE 754 fixes the result of +, -, *, / and the square root. Only a product that is fused with an addition is
// rounded differently by different builds, and a conversion forbids that. So every product here goes through mul.

func mul(a, b float64) float64 { return float64(a * b) }

// A pair is a number with about twice the precision of a float64: the sum of its parts, of which low is far smaller.
type pair struct{ high, low float64 }

// sum adds without losing anything, if a is zero or has no smaller an exponent than b.
func sum(a, b float64) pair {
	high := a + b
	return pair{high, (a - high) + b}
}

// split returns x as two parts, of which the first has 26 bits, so that the product of two such is exact.
func split(x float64) (head, tail float64) {
	head = math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1))
	return head, x - head
}

func (p pair) times(q pair) pair {
	pHead, pTail := split(p.high)
	qHead, qTail := split(q.high)
	return sum(mul(pHead, qHead), mul(pHead, qTail+q.low)+mul(pTail+p.low, q.high))
}

func (p pair) negated() pair { return pair{-p.high, -p.low} }

func (p pair) rounded() float64 { return p.high + p.low }

// nearest rounds an x of under 2³¹ to an integer. Adding the shift pushes the fraction out of the mantissa.
func nearest(x float64) (whole float64, n int) {
	const shift = 3 << 51
	shifted := x + shift
	return shifted - shift, int(int32(math.Float64bits(shifted)))
}

// powerOfTwo is for the exponents of normal numbers.
func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// polynomial evaluates six coefficients, from the constant up, in pairs that a CPU can work on at once.
func polynomial(x float64, c *[6]float64) float64 {
	square := mul(x, x)
	upper := (c[2] + mul(x, c[3])) + mul(square, c[4]+mul(x, c[5]))
	return (c[0] + mul(x, c[1])) + mul(square, upper)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// special passes on a result of package math that is exact by definition. CPUs differ in the bits of a NaN.
func special(result float64) float64 {
	if math.IsNaN(result) {
		return math.NaN()
	}
	return result
}
