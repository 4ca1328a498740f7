package replay

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"

	"github.com/gameloop-go/gameloop/internal/codec"
)

// The chunks of version 1 are one DEFLATE stream of blocks. Each has the lengths of its inputs and
// of its checksums, 4 bytes each, a byte that is 1 in the last, and then those two. A tick's checksum
// is two bytes. Its input is a zero if unchanged, and otherwise its length plus one, as a varint,
// and each of its bytes less that of the input before.
const (
	mostVersion1Bytes = 128 << 20

	// Past so many blocks, which is hours of play, they are made larger, to open in little time and memory.
	longFile      = 4096
	longFileScale = 32
)

var errVersion1TooLong = errors.New("the replay is longer than its version's limit of 128 MiB, uncompressed")

// decodeVersion1 reads an input as version 1 wrote it: by its own methods, or as JSON.
func decodeVersion1[I any](data []byte, in *I) error {
	var zero I
	*in = zero
	if own, ok := any(in).(codec.Binary); ok {
		return own.UnmarshalBinary(data)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(in)
}

// readVersion1 packs a file of version 1 into today's blocks.
func (t *tape) readVersion1(r io.Reader, lines []byte) error {
	var stream []byte
	chunks := newChain(lines)
	err := chunks.readChunks(r, mostVersion1Bytes, func(data []byte) error {
		if stream = append(stream, data...); len(stream) > mostVersion1Bytes {
			return errVersion1TooLong
		}
		return nil
	})
	if err != nil {
		return err
	}
	inputs := newColumn(stream, 0)
	m := migration{tape: t, packer: newPacker(flate.BestSpeed), inputs: bufio.NewReader(inputs), sums: bufio.NewReader(newColumn(stream, 1))}
	for err == nil {
		err = m.next()
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	m.draft.last = inputs.last
	return m.seal()
}

type migration struct {
	tape         *tape
	packer       *packer
	draft        draft
	inputs, sums *bufio.Reader // sums is nil once they have ended
	input        []byte
}

// next moves on by a tick, or by many if they are the same and have no checksums.
func (m *migration) next() error {
	ticks, err := m.readInput()
	if err != nil {
		return err
	}
	scale := 1
	if len(m.tape.spans) >= longFile {
		scale = longFileScale
	}
	if m.draft.full(scale) {
		if err := m.seal(); err != nil {
			return err
		}
	}
	if m.draft.add(m.input, ticks); m.sums == nil {
		return nil
	}
	sum, err := m.sums.Peek(2)
	if err != nil {
		m.sums = nil
		return unlessEOF(err)
	}
	m.draft.sum(binary.LittleEndian.Uint16(sum))
	_, err = m.sums.Discard(2)
	return err
}

func (m *migration) readInput() (ticks int64, err error) {
	code, err := binary.ReadUvarint(m.inputs)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, errVersion1TooLong):
		return 0, err
	case err != nil || code > mostInputBytes+1:
		return 0, errDamaged
	case code == 0 && m.sums == nil:
		ahead, _ := m.inputs.Peek(m.inputs.Buffered())
		same, _ := m.inputs.Discard(len(ahead) - len(bytes.TrimLeft(ahead, "\x00")))
		return 1 + int64(same), nil
	case code == 0:
		return 1, nil
	}
	for uint64(len(m.input)) < code-1 {
		m.input = append(m.input, 0)
	}
	m.input = m.input[:code-1]
	for i := range m.input {
		difference, err := m.inputs.ReadByte()
		if errors.Is(err, errVersion1TooLong) {
			return 0, err
		} else if err != nil {
			return 0, errDamaged
		}
		m.input[i] += difference
	}
	return 1, nil
}

func (m *migration) seal() error {
	defer m.draft.reset()
	return m.tape.add(bytes.Clone(m.packer.pack(&m.draft.block)))
}

// A column reads the inputs or the checksums of all blocks, joined.
type column struct {
	stream           *bufio.Reader
	part             int
	left, after, all int64 // of this block's part, of the block beyond that, and of the stream so far
	last             bool
}

func newColumn(deflated []byte, part int) *column {
	return &column{stream: bufio.NewReader(flate.NewReader(bytes.NewReader(deflated))), part: part}
}

func (c *column) Read(p []byte) (int, error) {
	for c.left == 0 {
		if err := c.nextBlock(); err != nil {
			return 0, err
		}
	}
	n, err := c.stream.Read(p[:min(int64(len(p)), c.left)])
	if c.left -= int64(n); err != nil {
		return n, errDamaged
	}
	return n, nil
}

func (c *column) nextBlock() error {
	const headSize = 9
	if c.last {
		return io.EOF
	}
	if _, err := c.stream.Discard(int(c.after)); err != nil {
		return errDamaged
	}
	head, err := c.stream.Peek(headSize)
	if c.after = 0; errors.Is(err, io.ErrUnexpectedEOF) {
		return io.EOF // The recorder was not closed.
	} else if err != nil {
		return errDamaged
	}
	inputs, sums := int64(binary.LittleEndian.Uint32(head)), int64(binary.LittleEndian.Uint32(head[4:]))
	if c.all += headSize + inputs + sums; c.all > mostVersion1Bytes+headSize {
		return errVersion1TooLong
	}
	skip := int64(headSize)
	if c.last, c.left, c.after = head[8] != 0, inputs, sums; c.part == 1 {
		skip, c.left, c.after = headSize+inputs, sums, 0
	}
	if _, err := c.stream.Discard(int(skip)); err != nil {
		return errDamaged
	}
	return nil
}
