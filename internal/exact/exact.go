// Package exact has durations that can be summed for centuries without drift.
package exact

import (
	"math"
	"math/bits"
	"time"
)

// Longest is the end of a time.Duration's range, about 292 years.
const Longest = time.Duration(math.MaxInt64)

// A Duration has 64 binary places below the nanosecond: 1/60 s is 16,666,666 ns
// and two thirds of one. Its arithmetic wraps, so callers keep values in range.
type Duration struct {
	Whole    time.Duration // rounded down, also when negative
	Fraction uint64        // of a nanosecond, in units of 2^-64
}

// Of returns d with no fraction.
func Of(d time.Duration) Duration { return Duration{Whole: d} }

// OfFloat converts nanoseconds that are well inside the range of a Duration.
func OfFloat(nanoseconds float64) Duration {
	whole := math.Floor(nanoseconds)
	return Duration{time.Duration(whole), uint64(int64((nanoseconds-whole)*0x1p62)) << 2}
}

// Float returns the nanoseconds.
func (a Duration) Float() float64 { return float64(a.Whole) + float64(int64(a.Fraction>>11))*0x1p-53 }

// Less reports whether a is shorter than b.
func (a Duration) Less(b Duration) bool { return a.Sub(b).Whole < 0 }

// Add returns a + b.
func (a Duration) Add(b Duration) Duration {
	fraction, carry := bits.Add64(a.Fraction, b.Fraction, 0)
	whole, _ := bits.Add64(uint64(a.Whole), uint64(b.Whole), carry)
	return Duration{time.Duration(whole), fraction}
}

// Sub returns a - b.
func (a Duration) Sub(b Duration) Duration {
	fraction, borrow := bits.Sub64(a.Fraction, b.Fraction, 0)
	whole, _ := bits.Sub64(uint64(a.Whole), uint64(b.Whole), borrow)
	return Duration{time.Duration(whole), fraction}
}

// Times multiplies by a count. Neither may be negative.
func (a Duration) Times(n int64) Duration {
	carry, fraction := bits.Mul64(a.Fraction, uint64(n))
	return Duration{a.Whole*time.Duration(n) + time.Duration(carry), fraction}
}

// Scale multiplies by a factor. Neither may be negative.
func (a Duration) Scale(factor float64) Duration {
	f := OfFloat(factor)
	whole, fraction := bits.Mul64(uint64(a.Whole), f.Fraction)
	tiny, _ := bits.Mul64(a.Fraction, f.Fraction)
	return a.Times(int64(f.Whole)).Add(Duration{time.Duration(whole), fraction}).Add(Duration{Fraction: tiny})
}

// Clamped converts nanoseconds, to at most half the range either way.
func Clamped(nanoseconds float64) time.Duration {
	return time.Duration(min(max(nanoseconds, -0x1p62), 0x1p62))
}

// AddClamped returns a + b, or the nearest end of the range.
func AddClamped(a, b time.Duration) time.Duration { return saturate(a, b, a+b) }

// SubClamped returns a - b, or the nearest end of the range.
func SubClamped(a, b time.Duration) time.Duration { return saturate(a, ^b, a-b) }

// saturate returns sum, unless its sign shows that adding a and b wrapped.
func saturate(a, b, sum time.Duration) time.Duration {
	if (a^sum)&(b^sum) < 0 {
		return Longest ^ a>>63
	}
	return sum
}
