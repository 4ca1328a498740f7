package meter

import "time"

const (
	// A loop cannot keep its rate once it has dropped time so often, each within longestDropGap of the last.
	steadyDrops    = 3
	longestDropGap = 2 * time.Second
)

// A Reach follows the share of real time that a loop keeps, when it drops some again and again.
// One stall says nothing of what comes next.
type Reach struct {
	since, gap time.Duration // from the last drop, and between the last two
	frame      time.Duration // the length of the last that dropped
	lost       float32
	drops      uint8
}

// Counting reports whether the loop has dropped time of late. Until it does, Add may be left out.
func (r *Reach) Counting() bool { return r.drops > 0 }

// Add takes the length of a frame, and how much of that was dropped.
func (r *Reach) Add(elapsed, dropped time.Duration) {
	switch {
	case dropped == 0:
		r.since += elapsed
		if r.since > min(3*r.gap, longestDropGap) || elapsed < r.frame/4 {
			*r = Reach{}
		}
	case r.drops == 0 || elapsed > longestDropGap:
		*r = Reach{drops: 1, gap: longestDropGap}
	default:
		r.gap, r.since, r.drops = max(r.since+elapsed, dropped), 0, min(r.drops+1, 2*steadyDrops)
		r.frame = elapsed
		r.lost += (float32(dropped)/float32(r.gap) - r.lost) / float32(r.drops-1)
	}
}

// Share returns 1 for a loop that keeps up.
func (r *Reach) Share() float64 {
	if r.drops < steadyDrops {
		return 1
	}
	return 1 - float64(r.lost)
}
