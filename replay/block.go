package replay

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

// mostBytes is the limit of a replay, compressed or not.
const mostBytes = 128 << 20

var errTooLong = errors.New("the replay is longer than the limit of 128 MiB, uncompressed")

// A block is what was recorded in a second or so. Joined, the inputs of all blocks
// are one track, and their checksums are two bytes for each tick.
type block struct {
	inputs, checksums []byte
	last              bool
}

// A blockHead goes before the inputs and checksums of a block.
type blockHead struct {
	InputBytes, ChecksumBytes uint32
	Last                      bool
}

// A chunkHead goes before a block's part of one DEFLATE stream. The length is there
// twice, so that damage to it cannot pass for a file cut short. The CRC is of the
// header's lines and every chunk so far.
type chunkHead struct{ Length, NotLength, CRC uint32 }

// A blockWriter writes each block with one call, as a chunk.
type blockWriter struct {
	w        io.Writer
	crc      uint32
	chunk    bytes.Buffer
	deflater *flate.Writer // writes to chunk
}

func newBlockWriter(w io.Writer, lines []byte) *blockWriter {
	b := &blockWriter{w: w, crc: crc32.ChecksumIEEE(lines)}
	b.deflater, _ = flate.NewWriter(&b.chunk, flate.DefaultCompression) // The level is valid.
	return b
}

func (w *blockWriter) write(b block) error {
	// Writing to memory cannot fail.
	w.chunk.Reset()
	_ = binary.Write(w.deflater, binary.LittleEndian, blockHead{uint32(len(b.inputs)), uint32(len(b.checksums)), b.last})
	_, _ = w.deflater.Write(b.inputs)
	_, _ = w.deflater.Write(b.checksums)
	_ = w.deflater.Flush()

	length := uint32(w.chunk.Len())
	w.crc = crc32.Update(w.crc, crc32.IEEETable, w.chunk.Bytes())
	head, _ := binary.Append(nil, binary.LittleEndian, chunkHead{length, ^length, w.crc})
	_, err := w.w.Write(append(head, w.chunk.Bytes()...))
	return err
}

// readBlocks joins the blocks that follow the header's lines, as far as they are whole.
func readBlocks(r *bufio.Reader, lines []byte) (all block, err error) {
	stream, err := readChunks(r, crc32.ChecksumIEEE(lines))
	if err != nil {
		return all, err
	}
	inflater := flate.NewReader(stream)
	var inputs, checksums bytes.Buffer
	for !all.last {
		var head blockHead
		if err := binary.Read(inflater, binary.LittleEndian, &head); errors.Is(err, io.ErrUnexpectedEOF) {
			break // The recorder was not closed.
		} else if err != nil {
			return all, errDamaged
		}
		if int64(inputs.Len()+checksums.Len())+int64(head.InputBytes)+int64(head.ChecksumBytes) > mostBytes {
			return all, errTooLong
		}
		_, inputErr := io.CopyN(&inputs, inflater, int64(head.InputBytes))
		_, checksumErr := io.CopyN(&checksums, inflater, int64(head.ChecksumBytes))
		// Only the last block may be empty, or endless empty ones could keep a reader busy.
		if inputErr != nil || checksumErr != nil || head == (blockHead{}) {
			return all, errDamaged
		}
		all = block{inputs.Bytes(), checksums.Bytes(), head.Last}
	}
	return all, nil
}

// readChunks returns the stream that the whole chunks hold.
func readChunks(r io.Reader, crc uint32) (*bytes.Buffer, error) {
	data, err := io.ReadAll(io.LimitReader(r, mostBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > mostBytes {
		return nil, errTooLong
	}
	// A crash can leave zeros at the end of a file. A chunk ends in 0xff.
	data = bytes.TrimRight(data, "\x00")
	stream := new(bytes.Buffer)
	for {
		var head chunkHead
		n, err := binary.Decode(data, binary.LittleEndian, &head)
		if err == nil && head.Length != ^head.NotLength {
			return nil, errDamaged
		}
		if err != nil || int64(head.Length) > int64(len(data)-n) {
			return stream, nil //nolint:nilerr // The file ends here.
		}
		chunk := data[n:][:head.Length]
		if crc = crc32.Update(crc, crc32.IEEETable, chunk); crc != head.CRC {
			return nil, errDamaged
		}
		stream.Write(chunk)
		data = data[n+len(chunk):]
	}
}
