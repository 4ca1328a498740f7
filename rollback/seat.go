package rollback

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

const (
	// A match that is shorter than this is sent from its first tick, so that a spectator sees all of it.
	shortMatch = 700

	// A follower gets up to so many bytes a second, which leaves a home's uplink room for the match itself.
	feedRate = 1 << 20
)

// A seat is a peer's record of one follower: a spectator, or a peer that wants to join.
type seat struct {
	link
	feed        *upload // or nil
	tapeFrom    int     // where in the tape it goes on after its head
	hasState    bool    // in its head
	follows     bool    // it has asked for a feed
	wantsInputs bool
	atTick      int64  // the first that it has not run
	welcome     roster // as when it was let into the match, or zero
}

func newSeat(me *identity, them int) seat { return seat{link: newLink(me, them)} }

func (s *seat) free() { *s = newSeat(s.me, int(s.them)) }

// greeted takes a greeting. Another machine gets the seat once the one that has it falls silent.
func (s *seat) greeted(g *greeting) (ok bool) {
	if g.match < s.me.match {
		s.asking = true // The answer tells it of the rematch.
		return true
	}
	if s.interrupted && g.nonce != s.theirs {
		s.free()
	}
	return g.match == s.me.match && s.hear(g)
}

func (s *seat) take(p *packet) {
	switch s.silence = 0; p.role {
	case goodbye:
		s.free()
	case following, followingInput:
		s.follows, s.wantsInputs, s.atTick = true, s.wantsInputs || p.role == followingInput, max(s.atTick, p.ticks[0])
		if s.feed.hear(p.receipt); s.wantsInputs && s.hasState {
			s.feed, s.hasState = nil, false
		}
	default:
	}
}

func (s *seat) wait(passed, timeout time.Duration) {
	if s.link.wait(passed); s.silence >= timeout {
		s.free()
	}
}

// answer greets one who has greeted.
func (s *seat) answer(out *outbox, to int, what offer) {
	if s.theirs != 0 || s.asking {
		s.greet(out, to, what)
	}
}

// feed sends a follower the match, as far as it is final.
func (s *Session[I, S]) feed(to int, seat *seat) {
	if !seat.follows {
		return
	}
	if seat.feed == nil {
		s.beginFeed(seat)
	}
	var sum [4]byte
	binary.LittleEndian.PutUint32(sum[:], s.ledger.sum(s.final))
	p := packet{role: streaming, roster: seat.welcome, sumsFrom: s.final, sums: sum[:], part: part{stream: seat.feed.stream}}
	before := len(s.outgoing.packets)
	seat.feed.send(s.tape.data[seat.tapeFrom:], s.loop.Now(), feedRate, func(next part) {
		p.part = next
		s.outgoing.addSealed(to, &seat.link, &p)
	})
	if len(s.outgoing.packets) == before {
		s.outgoing.addSealed(to, &seat.link, &p)
	}
}

// beginFeed starts from a state if that saves time and can be sent, and otherwise from the first tick.
func (s *Session[I, S]) beginFeed(seat *seat) {
	err := errFollowerRefusedState
	if isWhole := s.tape.from == 0; !seat.wantsInputs && (s.final >= shortMatch || !isWhole) {
		now := s.history.before(s.final)
		head := appendNumbers([]byte{stateHead}, s.final)
		for _, word := range []uint32{uint32(now.checksum >> 32), uint32(now.checksum), s.ledger.sum(s.final)} {
			head = binary.LittleEndian.AppendUint32(head, word)
		}
		if head, err = appendState(s.inputs.appendLast(head, s.final), &now.state); err == nil {
			seat.feed, seat.tapeFrom, seat.hasState = newUpload(head), len(s.tape.data), true
			return
		}
	}
	if s.tape.from == 0 {
		seat.feed, seat.tapeFrom = newUpload([]byte{inputsHead}), 0
	} else {
		seat.feed, seat.tapeFrom = newUpload(fmt.Append([]byte{refusalHead}, err)), len(s.tape.data)
	}
}

var errFollowerRefusedState = errors.New("the state came out differently once it was loaded")
