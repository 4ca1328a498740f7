package rollback

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// firstAutoDelay suits a round trip of about 130 ms, until one is measured.
const firstAutoDelay = 2

// autoDelay hides half of the way from the furthest peer, or more if the rest would come close to the window. A frame
// of several ticks makes that way longer. It keeps the present delay until that is well off, as a player feels each change.
func autoDelay(present int, roundTrip, frame, step time.Duration, window int) int {
	way, bunched := float64(roundTrip)/2/float64(step), max(float64(frame)/float64(step)-1, 0)
	if best := min(max(way/2, way+bunched-0.75*float64(window)), mostDelay); math.Abs(best-float64(present)) > 0.75 {
		return int(math.Round(best))
	}
	return present
}

// A stick's noise may never stand still, so a delay that has been too short for so many ticks grows all the same.
const mostTicksShort = 8

// A local feeds this machine's players into their queues, some ticks ahead.
type local[I any] struct {
	players []int
	wanted  int // the delay
	taken   []slot[I]
	starved bool // the game has been held since the delay was last right
	short   int  // the ticks since then
}

func (l *local[I]) delay(q *queues[I], next int64) int {
	return int(q.players[l.players[0]].known - next)
}

// add takes the inputs that were read for a tick. The delay changes by adding a tick of predicted input or by leaving
// out a tick's inputs, when they are steady, so no press is doubled or lost.
func (l *local[I]) add(q *queues[I], tick int64, inputs []I) error {
	lack, steady := l.wanted-l.delay(q, tick), true
	for i, player := range l.players {
		if err := q.fill(&l.taken[i], inputs[i]); err != nil {
			return fmt.Errorf("%w; ButtonsOf makes a small input of keys", err)
		}
		steady = steady && (lack == 0 || q.steady(&q.players[player], &l.taken[i]))
	}
	l.starved = l.starved && lack > 0
	if l.starved {
		l.short++
	}
	if lack < 0 && steady {
		return nil
	}
	grows := lack > 0 && (steady || l.short >= mostTicksShort && l.canPredict(q))
	for i, player := range l.players {
		p := &q.players[player]
		q.add(p, &l.taken[i])
		if grows {
			if err := q.guess(&q.scratch, &l.taken[i]); err != nil {
				return err
			}
			q.add(p, &q.scratch)
			l.short = 0
		}
	}
	return nil
}

// canPredict reports whether it is known what follows the inputs that were just taken. A tick that is added
// becomes true input, so a wrong guess there would let go of a held button, and press it again.
func (l *local[I]) canPredict(q *queues[I]) bool {
	return q.presses == nil || !slices.ContainsFunc(l.taken, func(in slot[I]) bool { return q.presses.isUnsure(in.value) })
}

// idleUntil gives the local players no input up to a tick, as at the start.
func (l *local[I]) idleUntil(q *queues[I], tick int64) {
	for _, player := range l.players {
		for p := &q.players[player]; p.known < tick; {
			q.add(p, &q.zero)
		}
	}
}
