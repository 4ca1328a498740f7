package replay

import (
	"encoding/binary"
	"errors"
	"slices"
)

// mostInputBytes is the limit of one tick's encoded input.
const mostInputBytes = 1 << 16

var errDamaged = errors.New("the file is damaged")

// A track is the inputs of consecutive ticks. Each is a zero if it is the same as
// the last. Otherwise it is its length plus one, as a varint, and then its bytes less
// those of the last. That makes a counter, or a steady movement, compress to nothing.
type track struct{ last []byte }

// appendTo appends input to data.
func (t *track) appendTo(data, input []byte) []byte {
	if slices.Equal(input, t.last) {
		return append(data, 0)
	}
	data = binary.AppendUvarint(data, uint64(len(input))+1)
	t.resize(len(input))
	for i, b := range input {
		data, t.last[i] = append(data, b-t.last[i]), b
	}
	return data
}

// next reads an input from data into t.last, and returns the data after it.
func (t *track) next(data []byte) (rest []byte, changed bool, err error) {
	code, n := binary.Uvarint(data)
	if n <= 0 || code > uint64(min(len(data)-n, mostInputBytes))+1 {
		return nil, false, errDamaged
	}
	if code == 0 {
		return data[n:], false, nil
	}
	t.resize(int(code - 1))
	for i := range t.last {
		t.last[i] += data[n+i]
	}
	return data[n+len(t.last):], true, nil
}

// resize cuts the last input, or pads it with zeros.
func (t *track) resize(length int) {
	for len(t.last) < length {
		t.last = append(t.last, 0)
	}
	t.last = t.last[:length]
}

// fold makes a checksum two bytes, and never zero, which stands for none.
func fold(checksum uint64) uint16 {
	const golden = 0x9e3779b97f4a7c15 // Multiplying by it stirs every bit into the top ones.
	return max(uint16((checksum^checksum>>32)*golden>>48), 1)
}
