package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

const (
	mostFileBytes = 1 << 30
	headBytes     = 12
)

var errTooLong = errors.New("the replay is longer than the limit of 1 GiB")

// A chain frames chunks of data. Each has a head with its length, that inverted, so that damage
// to it cannot pass for a file cut short, and a CRC of the header's lines and all data so far.
type chain struct {
	crc   uint32
	bytes int64
}

func newChain(lines []byte) chain { return chain{crc32.ChecksumIEEE(lines), int64(len(lines))} }

func (c *chain) grow(length int64) error {
	if c.bytes += headBytes + length; c.bytes > mostFileBytes {
		return errTooLong
	}
	return nil
}

func (c *chain) appendChunk(out, data []byte) ([]byte, error) {
	if err := c.grow(int64(len(data))); err != nil {
		return out, err
	}
	c.crc = crc32.Update(c.crc, crc32.IEEETable, data)
	for _, field := range [...]uint32{uint32(len(data)), ^uint32(len(data)), c.crc} {
		out = binary.LittleEndian.AppendUint32(out, field)
	}
	return append(out, data...), nil
}

// readChunks gives use the data of each whole chunk, to keep. A chunk has at most longest bytes.
func (c *chain) readChunks(r io.Reader, longest int64, use func(data []byte) error) error {
	var buffer bytes.Buffer
	fill := func(size int64) error {
		buffer.Reset()
		_, err := io.CopyN(&buffer, r, size)
		return err
	}
	for {
		if err := fill(headBytes); err != nil {
			return unlessEOF(err)
		}
		head := buffer.Bytes()
		length, crc := binary.LittleEndian.Uint32(head), binary.LittleEndian.Uint32(head[8:])
		if length != ^binary.LittleEndian.Uint32(head[4:]) || length == 0 || int64(length) > longest {
			return unlessZerosFollow(head, r)
		}
		if err := c.grow(int64(length)); err != nil {
			return err
		}
		if err := fill(int64(length)); err != nil {
			return unlessEOF(err)
		}
		if c.crc = crc32.Update(c.crc, crc32.IEEETable, buffer.Bytes()); c.crc != crc {
			return unlessZerosFollow(buffer.Bytes(), r)
		}
		if err := use(bytes.Clone(buffer.Bytes())); err != nil {
			return err
		}
	}
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// unlessZerosFollow tells damage from a crash, which can leave a file that ends in zeros.
func unlessZerosFollow(damaged []byte, r io.Reader) error {
	rest := io.MultiReader(bytes.NewReader(damaged[len(damaged)-1:]), r)
	for buffer, seen := make([]byte, 1<<16), 0; seen <= mostFileBytes; {
		n, err := rest.Read(buffer)
		if seen += n; bytes.Count(buffer[:n], []byte{0}) < n {
			return errDamaged
		}
		if err != nil {
			return unlessEOF(err)
		}
	}
	return errTooLong
}
