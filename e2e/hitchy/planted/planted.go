// Package planted is what hitchy tells the tests.
package planted

import "time"

// A Run is what was planted, and what it cost.
type Run struct {
	Functions   map[int64]string // by tick
	P99         time.Duration    // of the frames' error
	Growth      time.Duration    // the p90 of how much longer than planned a hitch took
	CPU         float64          // percent of a core
	Allocations uint64
}
