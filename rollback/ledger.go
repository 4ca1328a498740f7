package rollback

// A ledger has a sum for the state before each tick that has run on true inputs. Each depends on all before it, so
// the newest alone shows whether anything has ever differed.
type ledger struct {
	sums            [ringTicks]uint32
	from, confirmed int64 // the first tick that it has, and the last
}

func (l *ledger) startAt(tick int64, sum uint32) {
	l.from, l.confirmed, l.sums[tick&(ringTicks-1)] = tick, tick, sum
}

func (l *ledger) sum(before int64) uint32 { return l.sums[before&(ringTicks-1)] }

func (l *ledger) oldest() int64 { return max(l.from, l.confirmed-ringTicks+1) }

func (l *ledger) confirm(checksum uint64) {
	l.sums[(l.confirmed+1)&(ringTicks-1)] = stir(checksum, l.sum(l.confirmed))
	l.confirmed++
}

func stir(checksum uint64, with uint32) uint32 {
	const golden = 0x9e3779b97f4a7c15 // Multiplying by it stirs every bit into the top ones.
	checksum *= golden
	return uint32((checksum^checksum>>32)*golden>>32) ^ with*0x01000193
}
