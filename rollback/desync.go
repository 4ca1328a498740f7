package rollback

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop/internal/graph"
)

const (
	// mostSums is more than the ticks that can be confirmed between two comparisons.
	mostSums = 4 * widestWindow

	// An inquiry ends after so long without progress, whatever is missing.
	inquiryPatience = 2 * time.Second

	// The match is over, so its states may take the whole link.
	inquiryRate = 4 << 20
)

// A DesyncError says that two peers ran the same inputs and came to different states. The match cannot go on.
// Its message has the first fields that differ, with the value here and the peer's, and the likely cause.
type DesyncError[S any] struct {
	_ struct{}

	Tick int64 // the first that came out differently
	Peer int

	// The states after that tick, here and at the peer. Theirs is nil unless S can be stored as package
	// replay stores an input, in 1 MiB. Either is nil in the rare case that it was no longer kept.
	Ours, Theirs *S

	fields, advice string
}

func (e *DesyncError[S]) Error() string {
	return fmt.Sprintf("rollback: tick %d came out differently here and at peer %d%s; %s", e.Tick, e.Peer, e.fields, e.advice)
}

// An inquiry compares the ledger with one peer's. After a difference, the two trade sums until they
// have the first, and then their states.
type inquiry struct {
	agreed, differs int64 // the last sum that was the same, and the first that was not, or never
	ours            *upload
	theirs          *download
	stalled         time.Duration
}

func newInquiry() inquiry { return inquiry{differs: never} }

func (q *inquiry) open() bool  { return q.differs != never }
func (q *inquiry) found() bool { return q.differs == q.agreed+1 }

func (q *inquiry) hasTheirs() bool { return q.theirs != nil && q.theirs.headShare() == 1 }

func (q *inquiry) over() bool {
	return q.stalled >= inquiryPatience || q.hasTheirs() && q.ours != nil && q.ours.got >= int64(len(q.ours.head))
}

// write writes the newest sum, or all since the last that was the same.
func (q *inquiry) write(p *packet, l *ledger, data []byte) {
	if p.sumsFrom, p.sums = l.confirmed, data[:0]; q.open() {
		p.sumsFrom = max(q.agreed, l.oldest())
	}
	for before := p.sumsFrom; before <= min(l.confirmed, p.sumsFrom+mostSums-1); before++ {
		p.sums = binary.LittleEndian.AppendUint32(p.sums, l.sum(before))
	}
	if q.theirs != nil {
		p.receipt = q.theirs.receipt()
	}
}

func (q *inquiry) hear(p *packet, l *ledger) {
	for i := range int64(len(p.sums) / 4) {
		switch before := p.sumsFrom + i; {
		case before > l.confirmed || before < l.oldest() || before <= q.agreed || before >= q.differs:
		case binary.LittleEndian.Uint32(p.sums[4*i:]) == l.sum(before):
			q.agreed = before
		default:
			q.differs = before
		}
	}
	if q.ours.hear(p.receipt) {
		q.stalled = 0
	}
}

// take takes a part of the peer's state.
func (q *inquiry) take(p part) {
	if q.theirs == nil {
		q.theirs = &download{stream: p.stream}
	}
	if q.theirs.used == 0 && q.theirs.take(p) {
		q.stalled = 0
	}
}

// inquire holds the game at a desync, and returns the error once the peers have traded what they know.
func (s *Session[I, S]) inquire(passed time.Duration) error {
	var first *inquiry
	peer, over := 0, true
	for i := range s.mesh.peers {
		q := &s.mesh.peers[i].inquiry
		if !q.open() {
			continue
		}
		s.stopAt = min(s.stopAt, s.history.next)
		if q.stalled += min(passed, longestFrame); q.found() && q.ours == nil {
			q.ours = newUpload(s.describe(s.history.stateBefore(q.differs)))
		}
		if over = over && q.over(); first == nil || q.differs < first.differs {
			first, peer = q, i
		}
	}
	if first == nil || !over {
		return nil
	}
	desync := &DesyncError[S]{Tick: first.differs - 1, Peer: peer, Ours: s.history.stateBefore(first.differs), advice: s.mesh.peers[peer].blame()}
	if first.hasTheirs() {
		s.compare(desync, first.theirs.takeHead())
	}
	return desync
}

// describe returns a state for a peer, or a listing of its fields if it cannot be sent.
func (s *Session[I, S]) describe(state *S) []byte {
	if state == nil {
		return nil
	}
	if head, err := appendState([]byte{stateHead}, state); err == nil {
		return head
	}
	listing, err := graph.ListState(s.history.game, state)
	if err != nil {
		return nil
	}
	return append([]byte{listingHead}, listing.Pack(mostStateBytes)...)
}

// compare adds what it can of the peer's state. Without that, the error is still worth having.
func (s *Session[I, S]) compare(desync *DesyncError[S], head []byte) {
	var theirs *graph.Listing
	switch r := (reader{data: head}); r.byte() {
	case stateHead:
		if desync.Theirs, _ = s.history.readState(r.data); desync.Theirs != nil {
			theirs, _ = graph.ListState(s.history.game, desync.Theirs)
		}
	case listingHead:
		theirs, _ = graph.Unpack(r.data)
	}
	if theirs == nil || desync.Ours == nil {
		return
	}
	if ours, err := graph.ListState(s.history.game, desync.Ours); err == nil {
		desync.fields = ", in nothing that the game saves"
		if differences := graph.Diff(ours, theirs, graph.MostDifferences); len(differences) > 0 {
			desync.fields = ": " + graph.Join(differences)
		}
	}
}
