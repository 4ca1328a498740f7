// Package quantile has the one definition of a percentile that the commands print.
package quantile

// Of interpolates linearly at p(n-1) in sorted values, for p from 0 to 1. It
// returns zero if there are none.
func Of(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	at := p * float64(len(sorted)-1)
	i := int(at)
	if i >= len(sorted)-1 {
		return sorted[len(sorted)-1]
	}
	return sorted[i] + (sorted[i+1]-sorted[i])*(at-float64(i))
}
