package rollback

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

// lastTick keeps sums of ticks from wrapping.
const lastTick = 1 << 40

// A packet is what a machine says once it has been greeted. Each stands alone, and repeats all that the
// other has not acknowledged, so any that arrives makes up for those that did not.
type packet struct {
	gone  set // the peers that the sender no longer hears; itself, if it is leaving
	stamp peerclock.Stamp

	// To a peer, the first tick of each player that the sender lacks. To a spectator, one more than the
	// first that the player is not in, or zero.
	ticks [mostPlayers]int64

	// Checksums of 4 bytes, of the states before so many ticks.
	sumsFrom int64
	sums     []byte

	got  progress // of the state that is coming to the sender
	part part     // of a state

	runs []byte // of inputs, to the end
}

// The optional parts of a packet.
const (
	heardFlag = 1 << iota
	capacityFlag
	gotFlag
	partFlag
)

// appendTo leaves out the runs.
func (p *packet) appendTo(data []byte, players int) []byte {
	flags := len(data)
	data = append(data, 0, byte(p.gone))
	data = binary.AppendVarint(binary.AppendVarint(data, p.stamp.Time.Microseconds()), p.stamp.Advantage.Microseconds())
	data = appendNumbers(data, p.ticks[:players]...)
	data = append(appendNumbers(data, p.sumsFrom, int64(len(p.sums)/4)), p.sums...)
	if p.stamp.Heard {
		data[flags] |= heardFlag
	}
	if p.stamp.Capacity > 0 {
		data[flags] |= capacityFlag
		data = appendNumbers(data, int64(math.Ceil(p.stamp.Capacity*1e4)))
	}
	if p.got.came != nil {
		data[flags] |= gotFlag
		data = append(appendNumbers(data, p.got.before, int64(len(p.got.came))), p.got.came...)
	}
	if p.part.present {
		data[flags] |= partFlag
		data = append(appendNumbers(data, p.part.before, p.part.size, p.part.number), p.part.data...)
	}
	return data
}

func appendNumbers(data []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		data = binary.AppendUvarint(data, uint64(number))
	}
	return data
}

// parsePacket returns a packet that points into data.
func parsePacket(data []byte, players int) (p packet, ok bool) {
	r := reader{data: data}
	flags := r.byte()
	p.gone, p.stamp = set(r.byte()), peerclock.Stamp{Time: r.microseconds(), Advantage: r.microseconds(), Heard: flags&heardFlag != 0}
	for player := range players {
		p.ticks[player] = r.tick()
	}
	p.sumsFrom, p.sums = r.tick(), r.bytes(4*r.upTo(MaxPacket))
	if flags&capacityFlag != 0 {
		p.stamp.Capacity = float64(r.upTo(1e7)) / 1e4
	}
	if flags&gotFlag != 0 {
		p.got = progress{r.tick(), r.bytes(r.upTo(MaxPacket))}
	}
	if flags&partFlag != 0 {
		p.part = part{present: true, before: r.tick(), size: r.upTo(mostStateBytes)}
		p.part.number = r.upTo(partsOf(p.part.size) - 1)
		p.part.data = r.bytes(min(partBytes, p.part.size-p.part.number*partBytes))
	}
	p.runs = r.data
	return p, !r.failed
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
