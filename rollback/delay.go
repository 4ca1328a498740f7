package rollback

import (
	"math"
	"time"
)

// firstAutoDelay suits a round trip of about 130 ms, until one is measured.
const firstAutoDelay = 2

// autoDelay hides half of the way from the furthest peer, or more if the rest would come close to
// the window. It keeps the present delay until that is well off, as a player feels each change.
func autoDelay(present int, roundTrip, step time.Duration, window int) int {
	way := float64(roundTrip) / 2 / float64(step)
	if best := min(max(way/2, way-0.75*float64(window)), mostDelay); math.Abs(best-float64(present)) > 0.75 {
		return int(math.Round(best))
	}
	return present
}

// A local feeds this machine's players into their queues, some ticks ahead.
type local[I any] struct {
	players []int
	wanted  int // the delay
	taken   []slot[I]
}

func (l *local[I]) delay(q *queues[I], next int64) int {
	return int(q.players[l.players[0]].known - next)
}

// add takes the inputs that were read for a tick. The delay changes by doubling or leaving out a tick's
// inputs, but only steady ones, so no press is doubled or lost.
func (l *local[I]) add(q *queues[I], tick int64, inputs []I) error {
	copies := 1 + min(max(l.wanted-l.delay(q, tick), -1), 1)
	for i, player := range l.players {
		if err := q.fill(&l.taken[i], inputs[i]); err != nil {
			return err
		}
		if copies != 1 && !q.steady(&q.players[player], &l.taken[i]) {
			copies = 1
		}
	}
	for range copies {
		for i, player := range l.players {
			q.add(&q.players[player], &l.taken[i])
		}
	}
	return nil
}
