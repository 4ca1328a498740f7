package estimate

import (
	"slices"
	"time"
)

// loadSamples is more than a hitch lasts, and few enough to act before the sound runs dry.
const loadSamples = 8

// A Load has what the last few ticks cost, to tell a machine that cannot keep up from one that hitched. It
// knows within a few frames. A loop's own meter.Shortfall needs no timing of ticks, but takes seconds, as it
// waits for time to be dropped. The zero value has ticks that cost nothing.
type Load struct {
	costs [loadSamples]time.Duration
	next  int
}

// Add takes the cost of a tick.
func (l *Load) Add(cost time.Duration) {
	l.costs[l.next] = cost
	l.next = (l.next + 1) % loadSamples
}

// Cost returns a quantile of the costs. A machine cannot keep up if even Cost(0) is more than a tick lasts.
func (l *Load) Cost(share float64) time.Duration {
	sorted := l.costs
	slices.Sort(sorted[:])
	return Quantile(sorted[:], share)
}
