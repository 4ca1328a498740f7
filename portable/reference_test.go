package portable

import "math/big"

// A precise is a number of math/big, with enough bits to reduce the largest angle.
type precise struct{ *big.Float }

const (
	usualBits = 200
	mostBits  = 1400
)

func of(x float64) precise { return precise{new(big.Float).SetPrec(usualBits).SetFloat64(x)} }

func (a precise) with(bits uint) precise { return precise{new(big.Float).SetPrec(bits).Set(a.Float)} }
func (a precise) add(b precise) precise  { return precise{new(big.Float).Add(a.Float, b.Float)} }
func (a precise) sub(b precise) precise  { return precise{new(big.Float).Sub(a.Float, b.Float)} }
func (a precise) mul(b precise) precise  { return precise{new(big.Float).Mul(a.Float, b.Float)} }
func (a precise) div(b precise) precise  { return precise{new(big.Float).Quo(a.Float, b.Float)} }
func (a precise) sqrt() precise          { return precise{new(big.Float).Sqrt(a.Float)} }
func (a precise) scale(n int) precise    { return precise{new(big.Float).SetMantExp(a.Float, n)} }

func (a precise) float() float64 {
	x, _ := a.Float64()
	return x
}

func (a precise) whole() precise {
	n, _ := a.Int(nil)
	return precise{new(big.Float).SetPrec(a.Prec()).SetInt(n)}
}

// series adds up terms, each of which is the one before times x and a ratio of whole numbers.
func series(first, x precise, ratio func(n float64) (above, below float64)) precise {
	total := first
	for n, term := 1.0, first; term.Sign() != 0 && term.MantExp(nil) > total.MantExp(nil)-int(total.Prec()); n++ {
		above, below := ratio(n)
		term = term.mul(x).mul(of(above)).div(of(below))
		total = total.add(term)
	}
	return total
}

func trueAtan(x precise) precise {
	if x.MantExp(nil) > -2 && x.Sign() != 0 {
		return trueAtan(x.div(of(1).add(of(1).add(x.mul(x)).sqrt()))).scale(1)
	}
	return series(x, x.mul(x), func(n float64) (float64, float64) { return 1 - 2*n, 2*n + 1 })
}

var (
	truePi  = trueAtan(of(1).with(mostBits)).scale(2)
	trueLn2 = logNearOne(of(2))
)

func trueSin(x precise) precise {
	turn := truePi.scale(1)
	x = x.sub(x.div(turn).whole().mul(turn)).with(usualBits)
	return series(x, x.mul(x), func(n float64) (float64, float64) { return -1, 2 * n * (2*n + 1) })
}

func trueCos(x precise) precise { return trueSin(x.add(truePi.scale(-1))) }

func trueAtan2(y, x precise) precise {
	return trueAtan(y.with(mostBits).div(x.with(mostBits).mul(x).add(y.mul(y)).sqrt().add(x)).with(usualBits)).scale(1)
}

func trueAsin(x precise) precise {
	return trueAtan(x.div(of(1).add(of(1).sub(x.mul(x)).sqrt()))).scale(1)
}

func trueExp(x precise) precise {
	twos := x.div(trueLn2).whole()
	return series(of(1), x.sub(twos.mul(trueLn2)), func(n float64) (float64, float64) { return 1, n }).scale(int(twos.float()))
}

func logNearOne(x precise) precise {
	ratio := x.sub(of(1)).div(x.add(of(1)))
	return series(ratio, ratio.mul(ratio), func(n float64) (float64, float64) { return 2*n - 1, 2*n + 1 }).scale(1)
}

func trueLog(x precise) precise {
	twos := x.MantExp(nil)
	return logNearOne(x.scale(-twos)).add(of(float64(twos)).mul(trueLn2))
}
