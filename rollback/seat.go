package rollback

import (
	"encoding/binary"
	"slices"
	"time"
)

// A spectator that lacks a tick older than this is sent a state instead.
const furthestBehind = ringTicks - furthestAhead - 2

// A seat is a peer's record of one spectator.
type seat struct {
	link
	known [mostPlayers]int64
	state upload
}

func (s *seat) receive(data []byte, players int) bool {
	body, ok := s.open(data)
	if body == nil {
		return ok
	}
	p, ok := parsePacket(body, players)
	if !ok {
		return false
	}
	for player := range players {
		s.known[player] = max(s.known[player], p.ticks[player])
	}
	if s.state.hear(p.got); p.gone != 0 {
		s.free()
	}
	return true
}

func (s *seat) wait(passed, timeout time.Duration) {
	if s.link.wait(passed); s.silence >= timeout {
		s.free()
	}
}

func (s *seat) free() { *s = seat{link: newLink(s.terms, int(s.us), aSpectator)} }

// writeToSeat sends the confirmed inputs that a spectator lacks, or a state if those are no longer kept.
func (s *Session[I, S]) writeToSeat(to int, seat *seat) {
	m, out, players := &s.mesh, &s.outgoing, s.config.Players
	if seat.theirs != 0 && !seat.playing {
		out.add(to, seat.greeting(out.scratch))
	}
	if !seat.ready() {
		return
	}
	confirmed, lacks := m.ledger.confirmed, slices.Min(seat.known[:players])
	if max(lacks, seat.state.before-1) < confirmed-furthestBehind {
		seat.state = newUpload(confirmed, s.history.stateBefore(confirmed))
	}
	out.addParts(to, &seat.link, &seat.state, players)

	p := packet{gone: m.gone & (1 << m.me), sumsFrom: confirmed}
	p.sums = binary.LittleEndian.AppendUint32(m.sums[:0], stir(s.history.before(confirmed).checksum, 0))
	var spans [mostPlayers]span
	for player := range players {
		if end := m.inputs.players[player].end; end != never {
			p.ticks[player] = end + 1
		}
		if lacks >= confirmed-furthestBehind {
			spans[player] = span{seat.known[player], confirmed}
		}
	}
	out.add(to, seat.seal(m.inputs.appendSpans(p.appendTo(begin(out.scratch), players), &spans)))
}
