package rollback

import (
	"encoding/binary"
	"fmt"
	"time"
)

const (
	// mostSums is more than the ticks that can be confirmed between two comparisons.
	mostSums = 4 * widestWindow

	// An inquiry ends after so long without progress, whatever is missing.
	inquiryPatience = 2 * time.Second
)

// A DesyncError says that two peers ran the same inputs and came to different states. The match cannot go on.
type DesyncError[S any] struct {
	_ struct{}

	Tick int64 // the first that came out differently
	Peer int

	// The states after that tick, here and at the peer. Theirs is nil unless S can be stored as package
	// replay stores an input, in 1 MiB. Either is nil in the rare case that it was no longer kept.
	Ours, Theirs *S
}

func (e *DesyncError[S]) Error() string {
	return fmt.Sprintf("rollback: tick %d came out differently here and at peer %d; look for the cause with looptest.CheckDeterminism", e.Tick, e.Peer)
}

// A ledger has a sum for the state before each confirmed tick. Each depends on all before it, so
// the newest alone shows whether anything has ever differed.
type ledger struct {
	sums      [ringTicks]uint32
	confirmed int64 // ticks
}

func (l *ledger) sum(before int64) uint32 { return l.sums[before&(ringTicks-1)] }

func (l *ledger) confirm(checksum uint64) {
	l.sums[(l.confirmed+1)&(ringTicks-1)] = stir(checksum, l.sum(l.confirmed))
	l.confirmed++
}

func stir(checksum uint64, with uint32) uint32 {
	const golden = 0x9e3779b97f4a7c15 // Multiplying by it stirs every bit into the top ones.
	checksum *= golden
	return uint32((checksum^checksum>>32)*golden>>32) ^ with*0x01000193
}

// An inquiry compares the ledger with one peer's. After a difference, the two trade sums until they
// have the first, and then their states.
type inquiry struct {
	agreed, differs int64 // the last sum that was the same, and the first that was not, or never
	ours            upload
	theirs          download
	stalled         time.Duration
}

func (q *inquiry) open() bool  { return q.differs != never }
func (q *inquiry) found() bool { return q.differs == q.agreed+1 }

func (q *inquiry) over() bool {
	return q.stalled >= inquiryPatience || q.theirs.whole() && q.ours.data != nil && q.ours.missing() == 0
}

// write writes the newest sum, or all since the last that was the same.
func (q *inquiry) write(p *packet, l *ledger, data []byte) {
	if p.sumsFrom, p.sums, p.got = l.confirmed, data[:0], q.theirs.progress; q.open() {
		p.sumsFrom = max(q.agreed, l.confirmed-ringTicks+1)
	}
	for before := p.sumsFrom; before <= min(l.confirmed, p.sumsFrom+mostSums-1); before++ {
		p.sums = binary.LittleEndian.AppendUint32(p.sums, l.sum(before))
	}
}

func (q *inquiry) hear(p *packet, l *ledger) {
	for i := range int64(len(p.sums) / 4) {
		switch before := p.sumsFrom + i; {
		case before > l.confirmed || before <= max(q.agreed, l.confirmed-ringTicks) || before >= q.differs:
		case binary.LittleEndian.Uint32(p.sums[4*i:]) == l.sum(before):
			q.agreed = before
		default:
			q.differs = before
		}
	}
	moved := q.theirs.count() + q.ours.count()
	if q.ours.hear(p.got); q.found() && p.part.before == q.differs {
		q.theirs.take(p.part)
	}
	if q.theirs.count()+q.ours.count() > moved {
		q.stalled = 0
	}
}
