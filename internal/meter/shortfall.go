package meter

import "time"

const (
	// A loop cannot keep its rate once it has dropped time so often, each within longestDropGap of the last.
	steadyDrops    = 3
	longestDropGap = 2 * time.Second
)

// A Shortfall follows the share of real time that a loop keeps, when it drops some again and again.
// One stall says nothing of what comes next.
type Shortfall struct {
	since, gap time.Duration // from the last drop, and between the last two
	frame      time.Duration // the length of the last that dropped
	lost       float32
	drops      uint8
}

// Counting reports whether the loop has dropped time of late. Until it does, Add may be left out.
func (s *Shortfall) Counting() bool { return s.drops > 0 }

// Add takes the length of a frame, and how much of that was dropped.
func (s *Shortfall) Add(elapsed, dropped time.Duration) {
	switch {
	case dropped == 0:
		s.since += elapsed
		if s.since > min(3*s.gap, longestDropGap) || elapsed < s.frame/4 {
			*s = Shortfall{}
		}
	case s.drops == 0 || elapsed > longestDropGap:
		*s = Shortfall{drops: 1, gap: longestDropGap}
	default:
		s.gap, s.since, s.drops = max(s.since+elapsed, dropped), 0, min(s.drops+1, 2*steadyDrops)
		s.frame = elapsed
		s.lost += (float32(dropped)/float32(s.gap) - s.lost) / float32(s.drops-1)
	}
}

// Kept returns the share, which is 1 for a loop that keeps up.
func (s *Shortfall) Kept() float64 {
	if s.drops < steadyDrops {
		return 1
	}
	return 1 - float64(s.lost)
}
