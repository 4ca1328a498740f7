package replay

import (
	"encoding/binary"
	"io"
	"sort"
)

// mostTicks is two years at 60 TPS.
const mostTicks = 1 << 32

// A tape has a replay's blocks, packed, and unpacks the one that is asked for. Its ticks count from zero.
type tape struct {
	spans  []span
	loads  []load
	ticks  int64
	whole  bool // its recorder was closed
	undone bool // a quick-load took back some ticks

	unpacker unpacker
	open     int // the span that is unpacked, plus one
	sums     []byte
	inputs   inputs
}

// A span is a block, or as much of it as no quick-load took back.
type span struct {
	from, ticks int64
	packed      []byte
}

func (t *tape) read(r io.Reader, lines []byte) error {
	chunks := newChain(lines)
	return chunks.readChunks(r, mostBlockBytes+mostStateBytes+mostHeaderBytes, t.add)
}

// add takes a packed block, and keeps it.
func (t *tape) add(packed []byte) error {
	b, _, _, err := readHead(packed)
	if err != nil {
		return err
	}
	var floor int64
	if len(t.loads) > 0 {
		floor = t.loads[len(t.loads)-1].at
	}
	if t.whole || t.ticks-b.undone < floor || t.ticks+b.ticks > mostTicks {
		return errDamaged
	}
	if b.undone > 0 {
		t.cut(t.ticks - b.undone)
	}
	if len(b.load) > 0 {
		loaded, err := parseLoad(t.ticks, b.load)
		if err != nil {
			return err
		}
		t.loads = append(t.loads, loaded)
	}
	t.spans, t.ticks, t.whole = append(t.spans, span{t.ticks, b.ticks, packed}), t.ticks+b.ticks, b.last
	return nil
}

func (t *tape) cut(ticks int64) {
	t.spans = t.spans[:t.spanAt(ticks)+1]
	last := &t.spans[len(t.spans)-1]
	last.ticks, t.ticks, t.undone = ticks-last.from, ticks, true
}

func (t *tape) spanAt(tick int64) int {
	return sort.Search(len(t.spans), func(i int) bool { return t.spans[i].from > tick }) - 1
}

func (t *tape) unpack(span int) error {
	if t.open == span+1 {
		return nil
	}
	t.open = 0
	b, err := t.unpacker.unpack(t.spans[span].packed)
	if err != nil {
		return err
	}
	if err := t.inputs.unpack(&b); err != nil {
		return err
	}
	t.open, t.sums = span+1, b.sums
	return nil
}

// A place names one run of unchanged input. The zero place names none.
type place struct{ span, run int }

// input returns the bytes of a tick that the tape has, which are good until its next call.
func (t *tape) input(tick int64) ([]byte, place, error) {
	span := t.spanAt(tick)
	if err := t.unpack(span); err != nil {
		return nil, place{}, err
	}
	run := t.inputs.runAt(tick - t.spans[span].from)
	return t.inputs.bytes(run), place{span + 1, run}, nil
}

// sumAfter returns the checksum of the end of a tick that the tape has, or zero.
func (t *tape) sumAfter(tick int64) (uint16, error) {
	for span := t.spanAt(tick); span < len(t.spans) && t.spans[span].from <= tick+1; span++ {
		if err := t.unpack(span); err != nil {
			return 0, err
		}
		if at := 2 * (tick + 1 - t.spans[span].from); at < int64(len(t.sums)) {
			return binary.LittleEndian.Uint16(t.sums[at:]), nil
		}
	}
	return 0, nil
}
