package rollback

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/arithmetic"
)

const (
	protocolVersion = 2
	aSpectator      = 255
)

// Terms are what two machines must agree on, in the order of termNames. A later version of the protocol
// must keep the greeting as far as its first term, so that two releases can say that they differ.
type terms [len(termNames)]string

var termNames = [...]string{
	"rollback protocol", "game version", "tick rate", "player count", "owners", "window", "rule for rejoining",
	"input layout", "first state's checksum",
}

func newTerms[I, S any](c *Config[I, S], rate gameloop.Rate, layout []string, checksum uint64) terms {
	const longestLayout = 600
	text := strings.Join(layout, ", ")
	if len(text) > longestLayout {
		text = fmt.Sprintf("%s... (%08x)", text[:longestLayout], crc32.ChecksumIEEE([]byte(text)))
	}
	return terms{
		strconv.Itoa(protocolVersion), c.Version, rate.String(), strconv.Itoa(c.Players), fmt.Sprint(c.Owners), strconv.Itoa(c.Window),
		fmt.Sprintf("Rejoin %v, Wait %v, Absent %v", c.Rejoin, c.Wait, c.Absent), text, strconv.FormatUint(checksum, 16),
	}
}

// An identity is what a machine says of itself in a greeting.
type identity struct {
	terms terms
	who   byte   // a peer, or aSpectator
	nonce uint32 // chosen anew each time that it enters a match
	match int64  // counts rematches
}

func newNonce() uint32 { return max(rand.Uint32(), 1) }

// An offer is what a greeting's sender has for the other.
type offer uint8

const (
	toPlay    offer = iota // a place in a match that it takes to be new
	toFollow               // a stream of the match in progress
	noPlace                // nothing, as the match goes on and allows no rejoining
	untilNext              // the same, for one that chose to leave it and may be waiting for the next
)

type greeting struct {
	who         byte
	nonce, echo uint32
	mismatch    error

	// These are set only if the terms are the same.
	match      int64
	offer      offer
	arithmetic uint32
}

func (me *identity) greeting(data []byte, echo uint32, what offer) []byte {
	data = append(data[:0], greetingKind, 0, 0, 0, 0, me.who)
	data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, me.nonce), echo)
	for _, term := range me.terms {
		data = append(appendNumbers(data, int64(len(term))), term...)
	}
	return sealed(appendNumbers(data, me.match, int64(what), int64(arithmetic.Fingerprint())), greetingSeed)
}

// read returns false for a packet that is no greeting.
func (me *identity) read(packet []byte) (g greeting, ok bool) {
	body := unsealed(packet, greetingKind, greetingSeed)
	r := reader{data: body}
	g = greeting{who: r.byte(), nonce: r.uint32(), echo: r.uint32(), match: me.match}
	for i := 0; i < len(me.terms) && g.mismatch == nil && !r.failed; i++ {
		if term := r.text(); string(term) != me.terms[i] {
			g.mismatch = fmt.Errorf("rollback: the %s is %q here, and %q at %s", termNames[i], me.terms[i], term, nameOf(g.who))
		}
	}
	if g.mismatch == nil {
		g.match, g.offer, g.arithmetic = r.tick(), offer(r.upTo(int64(untilNext))), uint32(r.upTo(1<<32-1))
	}
	return g, !r.failed && g.nonce != 0
}

func nameOf(who byte) string {
	if who == aSpectator {
		return "a spectator"
	}
	return fmt.Sprint("peer ", who)
}
