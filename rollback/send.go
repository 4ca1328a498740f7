package rollback

import (
	"time"

	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

const (
	// longestQuiet keeps a match with a low tick rate from looking interrupted.
	longestQuiet = 100 * time.Millisecond

	// A peer that has timed out, or waits for a rematch, hears from this one so often.
	probeEvery = 200 * time.Millisecond
)

// write puts a packet for everyone in the outbox.
func (s *Session[I, S]) write() {
	now, before := s.loop.Now(), len(s.outgoing.data)
	if s.joiner != nil && !s.joiner.admitted {
		s.writeRequests()
	} else {
		s.writeToPeers(now)
		s.writeToSpectators()
	}
	s.sentAt, s.tally.bytes = now, s.tally.bytes+len(s.outgoing.data)-before
}

func (s *Session[I, S]) writeToPeers(now time.Duration) {
	m, out := &s.mesh, &s.outgoing
	state, hasLeft := m.health(s.config.Timeout), m.gone.has(m.me)
	state.paused = s.loop.Paused()
	for to := range (m.everyone() &^ only(m.me)).all() {
		peer := &m.peers[to]
		if !hasLeft {
			s.writeToDoor(to)
		}
		if m.gone.has(to) {
			if m.roster[to].parting == quit && !peer.unaware || now-peer.probedAt < probeEvery && !hasLeft || peer.theirs == 0 {
				continue
			}
			peer.probedAt, peer.unaware = now, false
		}
		if !peer.arriving {
			peer.greet(out, to, toPlay)
		}
		if !peer.ready() {
			continue
		}
		var stamp peerclock.Stamp
		if !hasLeft { // The loop may be in another match by now.
			stamp = s.clock.Stamp(to)
		}
		m.write(out, to, stamp, state, now)
		if peer.inquiry.ours != nil {
			peer.inquiry.ours.send(nil, now, inquiryRate, func(next part) {
				out.addSealed(to, &peer.link, &packet{role: streaming, part: next})
			})
		}
	}
}

// writeToDoor answers a new session of a peer, and sends it the match if this machine is the one to let it in.
func (s *Session[I, S]) writeToDoor(to int) {
	m, door, what := &s.mesh, &s.mesh.peers[to].door, toFollow
	switch {
	case s.config.Rejoin:
	case m.gone.has(to) && m.roster[to].parting != timedOut:
		what = untilNext
	default:
		what = noPlace
	}
	door.answer(&s.outgoing, to, what)
	if s.config.Rejoin && (s.isDoorkeeper() && m.gone.has(to) || door.welcome != roster{}) {
		s.feed(to, door)
	}
}

func (s *Session[I, S]) writeToSpectators() {
	m := &s.mesh
	for i := range s.seats {
		seat, to := &s.seats[i], len(m.peers)+i
		seat.answer(&s.outgoing, to, toFollow)
		s.feed(to, seat)
		if seat.ready() && m.gone.has(m.me) && m.roster[m.me].parting != rematching {
			s.outgoing.addSealed(to, &seat.link, &packet{role: goodbye})
		}
	}
}

// restartFeeds is for when the tape has begun again, so each follower needs a new stream.
func (s *Session[I, S]) restartFeeds() {
	for i := range s.seats {
		s.seats[i].feed = nil
	}
	for i := range s.mesh.peers {
		s.mesh.peers[i].door.feed = nil
	}
}

// isStreaming reports whether there is a large transfer, which needs a turn in every frame.
func (s *Session[I, S]) isStreaming() bool {
	for i := range s.mesh.peers {
		if s.mesh.peers[i].inquiry.open() {
			return true
		}
	}
	return s.joiner != nil
}
