package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"sort"

	"github.com/gameloop-go/gameloop/internal/codec"
)

const (
	mostInputBytes = 1 << 16
	mostStateBytes = 1 << 24

	// A block is full at so many changes, checksums or bytes of whole inputs. That is all that a
	// seek has to read.
	fullChanges = 256
	fullSums    = 1024
	fullBytes   = 1 << 16

	// mostBlockBytes is more than a block can hold, packed or unpacked, beside a state.
	mostBlockBytes = 2 * longFileScale * fullBytes
)

var errDamaged = errors.New("the file is damaged")

// A block is a stretch of ticks that can be read without those before it.
type block struct {
	ticks  int64
	undone int64 // ticks before it that a quick-load took back
	last   bool

	// The checksum of each tick's start, for as many as have one. That of the end of its last
	// tick may come after the block has gone to the disk, so it belongs to the next.
	sums []byte

	// Each change of input, and then for how many ticks it stood, unless it is the last.
	changes []byte

	load []byte // what RecordLoad stored, or nothing
}

// A draft is a block that ticks are being added to.
type draft struct {
	block
	input          []byte // the last
	stood          int64
	count, inBytes int // of the changes
}

// reset keeps the storage.
func (d *draft) reset() {
	*d = draft{block: block{sums: d.sums[:0], changes: d.changes[:0]}, input: d.input[:0]}
}

// full is asked with a scale of 1, except for a very long file of version 1.
func (d *draft) full(scale int) bool {
	return d.count >= scale*fullChanges || len(d.sums) >= scale*2*fullSums || d.inBytes >= scale*fullBytes
}

// add adds so many ticks of one input.
func (d *draft) add(input []byte, ticks int64) {
	if d.ticks == 0 || !bytes.Equal(input, d.input) {
		if d.ticks > 0 {
			d.changes = binary.AppendUvarint(d.changes, uint64(d.stood))
		}
		d.changes = codec.AppendChange(d.changes, d.input, input)
		d.input, d.stood, d.count, d.inBytes = append(d.input[:0], input...), 0, d.count+1, d.inBytes+len(input)
	}
	d.ticks, d.stood = d.ticks+ticks, d.stood+ticks
}

// sum sets the checksum of the start of the next tick.
func (d *draft) sum(folded uint16) {
	for int64(len(d.sums)) < 2*d.ticks {
		d.sums = append(d.sums, 0, 0)
	}
	d.sums = binary.LittleEndian.AppendUint16(d.sums, folded)
}

// fold makes a checksum two bytes, and never zero, which stands for none.
func fold(checksum uint64) uint16 {
	const golden = 0x9e3779b97f4a7c15 // Multiplying by it stirs every bit into the top ones.
	return max(uint16((checksum^checksum>>32)*golden>>48), 1)
}

// inputs are those of a block, each whole.
type inputs struct {
	data []byte
	runs []run
}

// A run is an input that stands from a tick of its block on.
type run struct {
	from       int64
	start, end int // in inputs.data
}

func (in *inputs) unpack(b *block) error {
	in.data, in.runs = in.data[:0], in.runs[:0]
	var last run
	for rest := b.changes; b.ticks > 0; {
		var ok bool
		start := len(in.data)
		in.data, rest, ok = codec.ApplyChange(in.data, in.data[last.start:], rest, mostInputBytes)
		if !ok || len(in.data) > mostBlockBytes || len(in.runs) > longFileScale*fullChanges {
			return errDamaged
		}
		last.start, last.end = start, len(in.data)
		if in.runs = append(in.runs, last); len(rest) == 0 {
			break
		}
		stood, width := binary.Uvarint(rest)
		if stood == 0 || stood >= uint64(b.ticks-last.from) {
			return errDamaged
		}
		last.from, rest = last.from+int64(stood), rest[width:]
	}
	return nil
}

// runAt returns the number of the run that has a tick of the block.
func (in *inputs) runAt(tick int64) int {
	return sort.Search(len(in.runs), func(i int) bool { return in.runs[i].from > tick }) - 1
}

func (in *inputs) bytes(run int) []byte { return in.data[in.runs[run].start:in.runs[run].end] }
