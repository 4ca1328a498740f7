package meter

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/stage"
)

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

// Add takes a finished frame.
func (r *Reach) Add(f *stage.Frame) {
	switch {
	case r.drops == 0 && f.Dropped == 0:
	case f.Dropped == 0:
		if r.since += f.Elapsed; r.since > min(3*r.gap, longestDropGap) || f.Elapsed < r.frame/4 {
			*r = Reach{}
		}
	case r.drops == 0 || f.Elapsed > longestDropGap:
		*r = Reach{drops: 1, gap: longestDropGap}
	default:
		r.gap, r.since, r.drops = max(r.since+f.Elapsed, f.Dropped), 0, min(r.drops+1, 2*steadyDrops)
		r.frame = f.Elapsed
		r.lost += (float32(f.Dropped)/float32(r.gap) - r.lost) / float32(r.drops-1)
	}
}

// Share returns 1 for a loop that keeps up.
func (r *Reach) Share() float64 {
	if r.drops < steadyDrops {
		return 1
	}
	return 1 - float64(r.lost)
}
