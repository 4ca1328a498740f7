package replay

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
)

const (
	lastFlag = 1 << iota
	plainSumsFlag
)

// A packer turns blocks into the data of chunks.
type packer struct {
	data     bytes.Buffer
	deflater *flate.Writer
}

func newPacker(level int) *packer {
	deflater, _ := flate.NewWriter(nil, level) // The level is valid.
	return &packer{deflater: deflater}
}

// pack returns bytes that are good until the next call.
func (p *packer) pack(b *block) []byte {
	p.data.Reset()
	head := p.data.AvailableBuffer()
	for _, field := range [...]int64{b.ticks, b.undone, int64(len(b.sums) / 2), int64(len(b.load))} {
		head = binary.AppendUvarint(head, uint64(field))
	}
	// Checksums do not compress, and would spoil the codes of the rest. Blanks do.
	plain := b.sums
	if bytes.Count(b.sums, []byte{0}) > len(b.sums)/4 {
		plain = nil
	}
	var flags byte
	if b.last {
		flags |= lastFlag
	}
	if plain != nil {
		flags |= plainSumsFlag
	}
	head = append(head, flags)
	// Writing to memory cannot fail.
	p.data.Write(head)
	p.data.Write(b.load)
	p.data.Write(plain)
	p.deflater.Reset(&p.data)
	_, _ = p.deflater.Write(b.sums[len(plain):])
	_, _ = p.deflater.Write(b.changes)
	_ = p.deflater.Close()
	return p.data.Bytes()
}

// readHead returns a block without what is deflated, that part, and how much of it is checksums.
func readHead(data []byte) (b block, deflated []byte, sumBytes int64, err error) {
	var sums, loadBytes, flags, plainBytes int64
	for _, field := range [...]*int64{&b.ticks, &b.undone, &sums, &loadBytes, &flags} {
		value, width := binary.Uvarint(data)
		if width <= 0 || value > mostTicks {
			return b, nil, 0, errDamaged
		}
		*field, data = int64(value), data[width:]
	}
	if flags&plainSumsFlag != 0 {
		plainBytes = 2 * sums
	}
	if loadBytes+plainBytes > int64(len(data)) {
		return b, nil, 0, errDamaged
	}
	b.load, b.sums, b.last = data[:loadBytes], data[loadBytes:][:plainBytes], flags&lastFlag != 0
	return b, data[loadBytes+plainBytes:], 2*sums - plainBytes, nil
}

// An unpacker reads whole blocks.
type unpacker struct {
	source   bytes.Reader
	inflater io.ReadCloser
	limited  io.LimitedReader
	data     bytes.Buffer
}

// unpack returns a block that is good until the next call.
func (u *unpacker) unpack(data []byte) (block, error) {
	b, deflated, sumBytes, err := readHead(data)
	if err != nil {
		return b, err
	}
	if u.source.Reset(deflated); u.inflater == nil {
		u.inflater = flate.NewReader(&u.source)
	}
	_ = u.inflater.(flate.Resetter).Reset(&u.source, nil) // It has no way to fail.
	u.data.Reset()
	u.limited = io.LimitedReader{R: u.inflater, N: mostBlockBytes}
	if n, err := u.data.ReadFrom(&u.limited); err != nil || n == mostBlockBytes || n < sumBytes {
		return b, errDamaged
	}
	if b.changes = u.data.Bytes()[sumBytes:]; sumBytes > 0 {
		b.sums = u.data.Bytes()[:sumBytes]
	}
	return b, nil
}
