package gameloop

import (
	"math"
	"math/bits"
	"time"
)

// fine is a duration with 64 binary places below the nanosecond, so that a
// period such as 1/60 s can be summed for centuries without drifting. Its
// arithmetic does not saturate: callers keep their values in range.
type fine struct {
	ns   time.Duration
	frac uint64
}

const (
	maxDuration = time.Duration(math.MaxInt64)

	// crumb is 1/256 ns: more than rounding adds up to in the 292 years that a
	// Duration spans.
	crumb = 1 << 56
)

func whole(d time.Duration) fine { return fine{ns: d} }

// fineOf converts a float well inside the range of a Duration.
func fineOf(x float64) fine {
	ns := math.Floor(x)
	return fine{time.Duration(ns), uint64(int64((x-ns)*0x1p62)) << 2}
}

func (a fine) float() float64 { return float64(a.ns) + float64(int64(a.frac>>11))*0x1p-53 }

func (a fine) less(b fine) bool { return a.sub(b).ns < 0 }

func (a fine) add(b fine) fine {
	frac, carry := bits.Add64(a.frac, b.frac, 0)
	ns, _ := bits.Add64(uint64(a.ns), uint64(b.ns), carry)
	return fine{time.Duration(ns), frac}
}

func (a fine) sub(b fine) fine {
	frac, borrow := bits.Sub64(a.frac, b.frac, 0)
	ns, _ := bits.Sub64(uint64(a.ns), uint64(b.ns), borrow)
	return fine{time.Duration(ns), frac}
}

// times multiplies by a count. Neither is negative, and the limits on rates,
// speed and MaxLag keep the product in range.
func (a fine) times(n int64) fine {
	carry, frac := bits.Mul64(a.frac, uint64(n))
	return fine{a.ns*time.Duration(n) + time.Duration(carry), frac}
}

// scale multiplies by a speed, under the same conditions as times.
func (a fine) scale(speed float64) fine {
	s := fineOf(speed)
	ns, frac := bits.Mul64(uint64(a.ns), s.frac)
	below, _ := bits.Mul64(a.frac, s.frac)
	return a.times(int64(s.ns)).add(fine{time.Duration(ns), frac}).add(fine{frac: below})
}

func addClamped(a, b time.Duration) time.Duration { return saturate(a, b, a+b) }

func subClamped(a, b time.Duration) time.Duration { return saturate(a, ^b, a-b) }

// saturate returns sum, or the nearest limit if adding a and b wrapped.
func saturate(a, b, sum time.Duration) time.Duration {
	if (a^sum)&(b^sum) < 0 {
		return maxDuration ^ a>>63
	}
	return sum
}
