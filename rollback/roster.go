package rollback

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// A set is of players, or of peers.
type set uint8

func only(i int) set { return 1 << i }

func (s set) has(i int) bool { return s&only(i) != 0 }
func (s set) size() int      { return bits.OnesCount8(uint8(s)) }

// lowest returns 8 for an empty set.
func (s set) lowest() int { return bits.TrailingZeros8(uint8(s)) }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(rest.lowest()); {
			rest &= rest - 1
		}
	}
}

// A roster says who is in the match. Each packet has its sender's, and the newer entry for each peer wins.
type roster [mostPlayers]standing

// A standing is one peer's entry.
type standing struct {
	changes int64 // how often it has gone or come back, so odd while it is gone
	parting parting

	// Its last absence that is agreed: the first tick without its input, and the first with it again.
	end, start int64
	nonce      uint32 // of the session that came back
}

// A parting is why a peer is gone. Where peers have heard different ones, the greater is right.
type parting uint8

const (
	timedOut parting = iota
	quit
	rematching
)

func (s *standing) gone() bool { return s.changes%2 == 1 }

func (r *roster) gone() (gone set) {
	for peer := range r {
		if r[peer].gone() {
			gone |= only(peer)
		}
	}
	return gone
}

// appendTo leaves out the peers that have been there all along.
func (r *roster) appendTo(data []byte) []byte {
	listed := len(data)
	data = append(data, 0)
	for peer, s := range r {
		if s.changes > 0 {
			data[listed] |= byte(only(peer))
			data = binary.LittleEndian.AppendUint32(appendNumbers(data, s.changes, int64(s.parting), s.end, s.start), s.nonce)
		}
	}
	return data
}

func (r *reader) roster() (all roster) {
	for peer := range set(r.byte()).all() {
		all[peer] = standing{r.tick(), parting(r.upTo(int64(rematching))), r.tick(), r.tick(), r.uint32()}
	}
	return all
}
