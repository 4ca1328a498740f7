package rollback

import (
	"encoding/binary"

	"github.com/gameloop-go/gameloop/internal/codec"
)

// mostTapeBytes bounds a tape. It is days of buttons, or ten minutes of eight players' largest inputs, all changing.
const mostTapeBytes = 32 << 20

// A tape has the final inputs of a match, for those who join it. Each tick is the length of its change from the tick
// before, which is zero if there is none. A change has the players who have Left, those whose input is new, and how it differs.
type tape struct {
	data    []byte
	from    int64 // its first tick; above zero if it has been full, or this machine joined from a state
	scratch []byte
}

// record adds the next tick to a tape. It reports whether that was full, and has begun again after the tick.
func (q *queues[I]) record(t *tape, tick int64) (full bool) {
	t.scratch = append(t.scratch[:0], 0, 0)
	change, differs := t.scratch, false
	for player := range q.players {
		now, before := q.players[player].at(tick), q.players[player].at(tick-1)
		if now.left {
			change[0] |= byte(only(player))
		}
		if !now.equal(before) {
			change[1] |= byte(only(player))
			change, differs = codec.AppendChange(change, before.data, now.data), true
		}
	}
	if t.scratch = change; !differs {
		change = nil
	}
	if t.data = appendText(t.data, change); len(t.data) > mostTapeBytes {
		t.data, t.from = t.data[:0], tick+1
		return true
	}
	return false
}

// play adds the tick at the start of some bytes of a tape. It returns its size, which is zero if it is not all there.
func (q *queues[I]) play(data []byte) (size int, ok bool) {
	length, width := binary.Uvarint(data)
	if width <= 0 || length > uint64(len(data)-width) {
		return 0, width >= 0 && length <= 2*MaxPacket
	}
	r, left, changed := reader{data: data[width:][:length]}, set(0), set(0)
	if length > 0 {
		left, changed = set(r.byte()), set(r.byte())
	}
	for player := range q.players {
		p := &q.players[player]
		in := p.at(p.known - 1)
		if changed.has(player) {
			q.scratch.data, r.data, ok = codec.ApplyChange(q.scratch.data[:0], in.data, r.data, mostInputBytes)
			if in, q.scratch.left = &q.scratch, left.has(player); !ok || q.codec.Decode(in.data, &in.value) != nil {
				return 0, false
			}
		}
		q.add(p, in)
	}
	return width + int(length), true
}

// appendLast appends what a tape that begins at a tick needs to know of the one before.
func (q *queues[I]) appendLast(data []byte, tick int64) []byte {
	for player := range q.players {
		p := &q.players[player]
		data = appendText(appendNumbers(data, int64(byteOf(p.at(tick-1).left)), p.leftAt), p.at(tick-1).data)
	}
	return data
}

// readLast undoes appendLast.
func (q *queues[I]) readLast(r *reader, tick int64) {
	q.startAt(tick)
	for player := range q.players {
		p := &q.players[player]
		last := p.at(tick - 1)
		last.left, p.leftAt, last.data = r.upTo(1) == 1, r.tick(), append(last.data[:0], r.text()...)
		r.failed = r.failed || q.codec.Decode(last.data, &last.value) != nil
	}
}
