package latency

import "time"

const (
	// leastMargin is about what a driver needs, and the usual lateness of its return.
	leastMargin = 1500 * time.Microsecond

	// The margin shrinks by one part in so many each frame: quickly until the first miss.
	firstShrink, laterShrink = 16, 256

	// After a miss the margin rests for so many frames. Each try that ends at the same place doubles that.
	shortestRest, longestRest = 300, 9600

	// While it holds still, misses are put down to others until so many come within loneMiss frames of each other.
	loneMiss      = 30
	missesToBlame = 3
)

// A margin is the time that the host needs between the end of the game's work and a refresh:
// its own flush, the GPU and a compositor. It begins as a whole refresh.
type margin struct {
	size      time.Duration
	rest      int // the length of the last; zero before the first miss
	resting   int // frames left of it
	sinceMiss int
	misses    int           // that have come close together
	needed    time.Duration // when it last had to grow, in case the same work comes back
}

func (m *margin) shrink(period time.Duration) {
	m.sinceMiss++
	switch {
	case m.size == 0:
		m.size = period
	case m.resting > 0:
		m.resting--
	case m.size == leastMargin:
		m.rest = max(m.rest, shortestRest/2)
	case m.rest == 0:
		m.size = max(m.size-m.size/firstShrink, leastMargin)
	default:
		m.size = max(m.size-m.size/laterShrink, leastMargin)
	}
}

// above returns the next margin to try, after one that was too small.
func above(tooSmall, period time.Duration) time.Duration {
	return min(tooSmall*5/4+leastMargin/4, period)
}

// slip takes a host that has fallen behind its refreshes. Unlike one miss, that is seldom another's doing.
func (m *margin) slip(period time.Duration) {
	m.misses, m.sinceMiss = missesToBlame, 0
	m.miss(m.size, period)
}

// miss takes a frame that was late although it had so much time to spare.
func (m *margin) miss(spare, period time.Duration) {
	if spare < m.size*7/8 && m.sinceMiss > loneMiss || spare < m.size/2 {
		return // Its own work was to blame.
	}
	m.misses++
	if m.sinceMiss > loneMiss {
		m.misses = 1
	}
	m.sinceMiss = 0
	grown, isTrying := above(m.size, period), m.resting == 0 && m.size > leastMargin
	if m.misses >= missesToBlame {
		grown = above(max(m.size, spare), period) // The room left for long frames was not enough either.
	}
	switch {
	case m.needed > grown*9/8:
		m.size, m.needed, m.rest = m.needed, 0, shortestRest
	case isTrying && m.needed > grown*7/8:
		m.size, m.needed, m.rest = grown, grown, min(2*m.rest, longestRest)
	case isTrying, m.misses >= missesToBlame:
		m.size, m.needed, m.rest = grown, grown, max(m.rest, shortestRest)
	case m.resting == 0: // It may be just too small.
		m.size, m.rest = m.size+leastMargin/8, max(m.rest, shortestRest)
	default:
		return
	}
	m.resting = m.rest
}
