package netcode

import (
	"cmp"
	"slices"

	"github.com/gameloop-go/gameloop"
)

// mostSnapshots is over a second of them, at one in every tick of 240.
const mostSnapshots = 256

// Snapshots keeps the server's snapshots, and gives the two to draw between. Any goroutine may use it.
type Snapshots[S any] struct {
	playout *Playout
	kept    []snapshot[S] // in order, under the playout's lock
}

type snapshot[S any] struct {
	tick  int64
	state S
}

// NewSnapshots returns a buffer with a [Playout] of its own.
func NewSnapshots[S any](loop *gameloop.Loop) *Snapshots[S] {
	return &Snapshots[S]{playout: NewPlayout(loop), kept: make([]snapshot[S], 0, mostSnapshots)}
}

// Put takes the state after a tick, as it arrives, and keeps it.
func (s *Snapshots[S]) Put(tick int64, state S) {
	p := s.playout
	p.mu.Lock()
	defer p.mu.Unlock()
	starts := p.starts
	if p.receive(tick); p.starts != starts {
		s.kept = slices.Delete(s.kept, 0, len(s.kept))
	}
	if len(s.kept) == mostSnapshots {
		s.kept = slices.Delete(s.kept, 0, 1)
	}
	if i, found := s.search(tick); !found && p.starts > 0 && tick <= p.newest && (i > 0 || len(s.kept) == 0) {
		s.kept = slices.Insert(s.kept, i, snapshot[S]{tick, state})
	}
	s.kept = slices.Delete(s.kept, 0, s.before(p.course.from))
}

func (s *Snapshots[S]) search(tick int64) (int, bool) {
	return slices.BinarySearchFunc(s.kept, tick, func(k snapshot[S], tick int64) int { return cmp.Compare(k.tick, tick) })
}

// before returns the last snapshot that a position has reached, or else the first.
func (s *Snapshots[S]) before(position float64) int {
	i, _ := s.search(int64(position))
	return max(i-1, 0)
}

// Around returns the snapshots on either side of the playout's position now, and how far it is from one
// to the other. It returns false until there is one.
func (s *Snapshots[S]) Around() (from, to S, alpha float64, ok bool) {
	p := s.playout
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(s.kept) == 0 {
		return from, to, 0, false
	}
	position := p.course.position(p.loop.Now())
	i := s.before(position)
	a, b := &s.kept[i], &s.kept[min(i+1, len(s.kept)-1)]
	return a.state, b.state, min(max(position-float64(a.tick+1), 0)/float64(max(b.tick-a.tick, 1)), 1), true
}

// Position is the playout's.
func (s *Snapshots[S]) Position() float64 { return s.playout.Position() }
