package latency

import "time"

const (
	// leastMargin is about what a driver needs, and the usual lateness of its return.
	leastMargin = 1500 * time.Microsecond

	// The margin shrinks by one part in so many each frame: quickly until the first miss.
	firstShrink, laterShrink = 16, 256

	// After a miss the margin rests for so many frames. Each try that ends in a miss doubles that.
	shortestRest, longestRest = 300, 9600

	// While it rests, a miss with no other in so many frames is put down to chance.
	loneMiss = 60
)

// A margin is the time that the host needs between the end of the game's work and a refresh:
// its own flush, the GPU and a compositor. It begins as a whole refresh.
type margin struct {
	size      time.Duration
	rest      int // the length of the last; zero before the first miss
	resting   int // frames left of it
	sinceMiss int
}

func (m *margin) shrink(period time.Duration) {
	m.sinceMiss++
	switch {
	case m.size == 0:
		m.size = period
	case m.resting > 0:
		m.resting--
	case m.size == leastMargin:
		m.rest = shortestRest / 2
	case m.rest == 0:
		m.size = max(m.size-m.size/firstShrink, leastMargin)
	default:
		m.size = max(m.size-m.size/laterShrink, leastMargin)
	}
}

// miss takes a frame that was late although it had so much time to spare.
func (m *margin) miss(spare, period time.Duration) {
	if spare < m.size*7/8 && m.sinceMiss > loneMiss || spare < m.size/2 {
		return // Its own work was to blame.
	}
	lone := m.sinceMiss > loneMiss
	if m.sinceMiss = 0; m.resting == 0 {
		m.rest = min(max(2*m.rest, shortestRest), longestRest)
	} else if lone {
		return
	}
	m.size, m.resting = min(m.size*5/4+leastMargin/4, period), m.rest
}
