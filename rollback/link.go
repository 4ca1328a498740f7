package rollback

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/gameloop-go/gameloop"
)

// A packet begins with its kind and a CRC. That of a greeting starts from greetingSeed. That of any
// other starts from a number that both ends chose for this match, so one from another match is refused.
const (
	greetingKind = 'G'
	playKind     = 'P'
	headBytes    = 5
	greetingSeed = 0x67616d65

	protocolVersion = 1
	aSpectator      = 255

	interruptedAfter = 500 * time.Millisecond

	// No frame counts for more silence than this, as the machine that stalled may be this one.
	longestFrame = 250 * time.Millisecond
)

// Terms are what two machines must agree on, in the order of termNames. A later version of the protocol
// must keep the greeting as far as its first term.
type terms [len(termNames)]string

var termNames = [...]string{"rollback protocol", "game version", "tick rate", "player count", "owners", "window", "input layout", "first state's checksum"}

func newTerms[I, S any](c *Config[I, S], rate gameloop.Rate, layout []string, checksum uint64) terms {
	const longestLayout = 600
	text := strings.Join(layout, ", ")
	if len(text) > longestLayout {
		text = fmt.Sprintf("%s... (%08x)", text[:longestLayout], crc32.ChecksumIEEE([]byte(text)))
	}
	return terms{
		strconv.Itoa(protocolVersion), c.Version, rate.String(), strconv.Itoa(c.Players), fmt.Sprint(c.Owners), strconv.Itoa(c.Window),
		text, strconv.FormatUint(checksum, 16),
	}
}

// A link is the greeting and the seal between this machine and one other. It reads no clock.
type link struct {
	terms    *terms
	us, them byte // peers, or aSpectator

	ours, theirs uint32 // chosen at random; theirs is zero until it is told
	mismatch     error  // of their greeting
	met          bool   // they have shown that they know ours, so theirs is of this match
	playing      bool   // and they need no more greetings
	silence      time.Duration
	interrupted  bool
}

func newLink(t *terms, us, them int) link {
	return link{terms: t, us: byte(us), them: byte(them), ours: max(rand.Uint32(), 1)}
}

func (l *link) ready() bool { return l.met && l.mismatch == nil }

// failure returns why the two cannot play, if that is certain.
func (l *link) failure() error {
	if !l.met {
		return nil
	}
	return l.mismatch
}

// wait lets time pass, and says if that changes whether the link is interrupted.
func (l *link) wait(d time.Duration) (news EventKind, changed bool) {
	if l.theirs != 0 {
		l.silence += min(d, longestFrame)
	}
	was := l.interrupted
	if l.interrupted = l.met && l.silence >= interruptedAfter; l.interrupted {
		return Interrupted, !was
	}
	return Resumed, was
}

func (l *link) greeting(data []byte) []byte {
	data = append(data[:0], greetingKind, 0, 0, 0, 0, l.us)
	data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, l.ours), l.theirs)
	for _, term := range l.terms {
		data = append(appendNumbers(data, int64(len(term))), term...)
	}
	return sealed(data, greetingSeed)
}

// begin begins a packet, for seal.
func begin(data []byte) []byte { return append(data[:0], playKind, 0, 0, 0, 0) }

func (l *link) seal(data []byte) []byte { return sealed(data, l.ours-3*l.theirs) }

func sealed(data []byte, seed uint32) []byte {
	binary.LittleEndian.PutUint32(data[1:], crc32.Update(seed, crc32.IEEETable, data[headBytes:]))
	return data
}

// open returns the body of a packet, or nil for a greeting, which it deals with.
func (l *link) open(data []byte) (body []byte, ok bool) {
	if len(data) <= headBytes || len(data) > MaxPacket {
		return nil, false
	}
	sealedWith := func(seed uint32) bool {
		return binary.LittleEndian.Uint32(data[1:]) == crc32.Update(seed, crc32.IEEETable, data[headBytes:])
	}
	switch {
	case data[0] == greetingKind && sealedWith(greetingSeed):
		return nil, l.hear(reader{data: data[headBytes:]})
	case data[0] == playKind && l.theirs != 0 && l.mismatch == nil && sealedWith(l.theirs-3*l.ours):
		l.met, l.playing, l.silence = true, true, 0
		return data[headBytes:], true
	}
	return nil, false
}

func (l *link) hear(r reader) bool {
	who, theirs, echo := r.byte(), r.uint32(), r.uint32()
	if l.met {
		return theirs == l.theirs
	}
	var mismatch error
	for i := 0; i < len(l.terms) && mismatch == nil; i++ {
		if term := r.bytes(r.upTo(MaxPacket)); string(term) != l.terms[i] {
			mismatch = fmt.Errorf("rollback: the %s is %q here, and %q at %s", termNames[i], l.terms[i], term, nameOf(who))
		}
	}
	if r.failed || theirs == 0 {
		return false
	}
	// A spectator may watch through any peer.
	if mismatch == nil && who != l.them && (l.us != aSpectator || who == aSpectator) {
		mismatch = fmt.Errorf("rollback: %s answered where %s was expected", nameOf(who), nameOf(l.them))
	}
	l.theirs, l.mismatch, l.met, l.silence = theirs, mismatch, echo == l.ours, 0
	return true
}

func nameOf(who byte) string {
	if who == aSpectator {
		return "a spectator"
	}
	return fmt.Sprint("peer ", who)
}
