package rollback

import (
	"encoding/binary"
	"time"
)

// lastTick keeps sums of ticks from wrapping.
const lastTick = 1 << 40

func appendNumbers(data []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		data = binary.AppendUvarint(data, uint64(number))
	}
	return data
}

func appendText(data, text []byte) []byte {
	return append(appendNumbers(data, int64(len(text))), text...)
}

// A reader gives zeros once it has failed.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) bytes(size int64) (data []byte) {
	if r.failed = r.failed || size > int64(len(r.data)); r.failed {
		return nil
	}
	data, r.data = r.data[:size], r.data[size:]
	return data
}

func (r *reader) byte() byte {
	if data := r.bytes(1); data != nil {
		return data[0]
	}
	return 0
}

func (r *reader) uint32() uint32 {
	if data := r.bytes(4); data != nil {
		return binary.LittleEndian.Uint32(data)
	}
	return 0
}

func (r *reader) upTo(most int64) int64 {
	number, width := binary.Uvarint(r.data)
	if r.failed = r.failed || width <= 0 || number > uint64(most); r.failed {
		return 0
	}
	r.data = r.data[width:]
	return int64(number)
}

func (r *reader) tick() int64 { return r.upTo(lastTick) }

func (r *reader) microseconds() time.Duration {
	zigzag := r.upTo(1 << 52)
	return time.Duration(zigzag>>1^-(zigzag&1)) * time.Microsecond
}

func (r *reader) text() []byte { return r.bytes(r.upTo(int64(len(r.data)))) }
