package rollback

import (
	"encoding/binary"
	"math"

	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

// A packet is what a machine says once it has been greeted. It repeats what the other has not acknowledged,
// so any that arrives makes up for those that did not.
type packet struct {
	role   role
	roster roster
	stamp  peerclock.Stamp
	health health

	// The first tick of each player that the sender lacks.
	ticks [mostPlayers]int64

	// Checksums of 4 bytes, of the states before so many ticks.
	sumsFrom int64
	sums     []byte

	receipt receipt // for the stream that is coming to the sender
	part    part    // of a stream

	runs []byte // of inputs, to the end
}

// A role is what a packet is for.
type role uint8

const (
	playing        role = iota // from one peer of the match to another
	streaming                  // from a peer, with a part of a stream; to a follower it has the newest sum too
	following                  // from a spectator or a peer that is joining
	followingInput             // the same, from one that could not use a state
	goodbye                    // to or from a spectator
)

// health is how the sender finds the others, and itself.
type health struct {
	unmet, faint, lost set // never heard; not for half of the timeout; not for all of it
	paused             bool
}

// The optional parts of a packet.
const (
	heardFlag = 1 << iota
	capacityFlag
	pingFlag
	rosterFlag
	healthFlag
	receiptFlag
	partFlag
	roleFlag
)

// appendTo leaves out the runs.
func (p *packet) appendTo(data []byte, players int) []byte {
	flags := len(data)
	data = binary.AppendVarint(binary.AppendVarint(append(data, 0), p.stamp.Time.Microseconds()), p.stamp.Advantage.Microseconds())
	data = appendNumbers(data, p.ticks[:players]...)
	data = appendText(appendNumbers(data, p.sumsFrom), p.sums)
	has := func(flag byte, present bool) bool {
		if present {
			data[flags] |= flag
		}
		return present
	}
	has(heardFlag, p.stamp.Heard)
	if has(capacityFlag, p.stamp.Capacity > 0) {
		data = appendNumbers(data, int64(math.Ceil(p.stamp.Capacity*1e4)))
	}
	if has(pingFlag, p.stamp.Ping.Sent != 0) {
		data = binary.LittleEndian.AppendUint32(data, uint32(p.stamp.Ping.Sent)<<16|uint32(p.stamp.Ping.Echo))
	}
	if has(rosterFlag, p.roster != roster{}) {
		data = p.roster.appendTo(data)
	}
	if has(healthFlag, p.health != health{}) {
		data = append(data, byte(p.health.unmet), byte(p.health.faint), byte(p.health.lost), byteOf(p.health.paused))
	}
	if has(receiptFlag, p.receipt.stream != 0) {
		data = appendText(appendNumbers(data, int64(p.receipt.stream), p.receipt.got), p.receipt.beyond)
	}
	if has(partFlag, p.part.stream != 0) {
		data = appendText(appendNumbers(data, int64(p.part.stream), p.part.offset), p.part.data)
	}
	if has(roleFlag, p.role != playing) {
		data = append(data, byte(p.role))
	}
	return data
}

func byteOf(flag bool) byte {
	if flag {
		return 1
	}
	return 0
}

// parsePacket returns a packet that points into data.
func parsePacket(data []byte, players int) (p packet, ok bool) {
	r := reader{data: data}
	flags := r.byte()
	p.stamp = peerclock.Stamp{Time: r.microseconds(), Advantage: r.microseconds(), Heard: flags&heardFlag != 0}
	for player := range players {
		p.ticks[player] = r.tick()
	}
	p.sumsFrom, p.sums = r.tick(), r.text()
	if flags&capacityFlag != 0 {
		p.stamp.Capacity = float64(r.upTo(1e7)) / 1e4
	}
	if flags&pingFlag != 0 {
		both := r.uint32()
		p.stamp.Ping = peerclock.Ping{Sent: uint16(both >> 16), Echo: uint16(both)}
	}
	if flags&rosterFlag != 0 {
		p.roster = r.roster()
	}
	if flags&healthFlag != 0 {
		p.health = health{set(r.byte()), set(r.byte()), set(r.byte()), r.byte() != 0}
	}
	if flags&receiptFlag != 0 {
		p.receipt = receipt{uint32(r.upTo(math.MaxUint32)), r.tick(), r.text()}
	}
	if flags&partFlag != 0 {
		p.part = part{uint32(r.upTo(math.MaxUint32)), r.tick(), r.text()}
	}
	if flags&roleFlag != 0 {
		p.role = role(r.upTo(int64(goodbye)))
	}
	p.runs = r.data
	return p, !r.failed
}
