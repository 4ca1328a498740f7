package rollback

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/gameloop-go/gameloop/internal/arithmetic"
)

// A packet begins with its kind and a CRC. That of a greeting starts from greetingSeed. That of any
// other starts from both ends' nonces, so one from another match is refused.
const (
	greetingKind = 'G'
	playKind     = 'P'
	headBytes    = 5
	greetingSeed = 0x67616d65

	interruptedAfter = 500 * time.Millisecond

	// No frame counts for more silence than this, as the machine that stalled may be this one.
	longestFrame = 250 * time.Millisecond
)

// A link is the greeting and the seal between this machine and one other. It reads no clock.
type link struct {
	me   *identity
	them byte // a peer, or aSpectator

	theirs     uint32 // their nonce, or zero until it is told
	arithmetic uint32 // their fingerprint
	mismatch   error  // of their greeting
	met        bool   // they have shown that they know our nonce, so theirs is of this match
	playing    bool   // and they need no more greetings
	asking     bool   // they need one more

	silence     time.Duration
	steady      time.Duration // since it was last interrupted
	interrupted bool
}

func newLink(me *identity, them int) link { return link{me: me, them: byte(them)} }

func (l *link) ready() bool { return l.met && l.mismatch == nil }

// failure returns why the two cannot play, if that is certain.
func (l *link) failure() error {
	if !l.met {
		return nil
	}
	return l.mismatch
}

// blame returns what to add to the report of a desync.
func (l *link) blame() string {
	if l.arithmetic != arithmetic.Fingerprint() {
		return arithmetic.Advice
	}
	return `look for the cause with "gameloop check" and looptest.CheckDeterminism`
}

// wait lets time pass, and says if that changes whether the link is interrupted.
func (l *link) wait(d time.Duration) (news EventKind, changed bool) {
	if l.theirs != 0 {
		l.silence, l.steady = l.silence+min(d, longestFrame), l.steady+min(d, longestFrame)
	}
	was := l.interrupted
	if l.interrupted = l.silence >= interruptedAfter; l.interrupted {
		l.steady = 0
		return Interrupted, !was
	}
	return Resumed, was
}

// hear takes a greeting, unless the link has met another.
func (l *link) hear(g *greeting) (ok bool) {
	if l.met {
		l.asking = l.asking || g.nonce == l.theirs && g.echo != l.me.nonce
		return g.nonce == l.theirs
	}
	l.theirs, l.arithmetic, l.mismatch, l.met, l.silence = g.nonce, g.arithmetic, g.mismatch, g.echo == l.me.nonce, 0
	// A spectator may watch through any peer.
	if l.mismatch == nil && g.who != l.them && (l.me.who != aSpectator || g.who == aSpectator) {
		l.mismatch = fmt.Errorf("rollback: %s answered where %s was expected", nameOf(g.who), nameOf(l.them))
	}
	return true
}

// greet puts a greeting in the outbox if the other needs one.
func (l *link) greet(out *outbox, to int, what offer) {
	if !l.playing || l.asking {
		l.asking = false
		out.add(to, l.me.greeting(out.scratch, l.theirs, what))
	}
}

// begin begins a packet, for seal.
func begin(data []byte) []byte { return append(data[:0], playKind, 0, 0, 0, 0) }

func (l *link) seal(data []byte) []byte { return sealed(data, l.me.nonce-3*l.theirs) }

func sealed(data []byte, seed uint32) []byte {
	binary.LittleEndian.PutUint32(data[1:], crc32.Update(seed, crc32.IEEETable, data[headBytes:]))
	return data
}

// unsealed returns the body of a packet, or nil if that is not of a kind and a seal.
func unsealed(data []byte, kind byte, seed uint32) []byte {
	if len(data) <= headBytes || len(data) > MaxPacket || data[0] != kind ||
		binary.LittleEndian.Uint32(data[1:]) != crc32.Update(seed, crc32.IEEETable, data[headBytes:]) {
		return nil
	}
	return data[headBytes:]
}

// open returns a packet that was sealed for this link.
func (l *link) open(data []byte, players int) (p packet, ok bool) {
	body := unsealed(data, playKind, l.theirs-3*l.me.nonce)
	if body == nil || l.theirs == 0 || l.mismatch != nil {
		return p, false
	}
	l.met, l.playing = true, true
	return parsePacket(body, players)
}

// An outbox keeps packets until the lock is let go, as Send may call another session's Receive.
type outbox struct {
	players       int
	data, scratch []byte
	packets       []addressed
}

type addressed struct{ to, end int }

func (o *outbox) add(to int, packet []byte) {
	o.data, o.scratch = append(o.data, packet...), packet
	o.packets = append(o.packets, addressed{to, len(o.data)})
}

func (o *outbox) addSealed(to int, l *link, p *packet) {
	o.add(to, l.seal(p.appendTo(begin(o.scratch), o.players)))
}

func (o *outbox) flush(send func(to int, packet []byte)) {
	start := 0
	for _, p := range o.packets {
		send(p.to, o.data[start:p.end:p.end])
		start = p.end
	}
	o.data, o.packets = o.data[:0], o.packets[:0]
}
