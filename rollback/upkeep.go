package rollback

import (
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

// This file has what a Session does in each frame beside running the game, all under its lock.

// longestQuiet keeps a match with a low tick rate from looking interrupted.
const longestQuiet = 100 * time.Millisecond

func (s *Session[I, S]) watchPeers(passed time.Duration) {
	m, ready := &s.mesh, true
	if m.gone.has(m.me) {
		return
	}
	for i := range m.peers {
		if !m.present(i) {
			continue
		}
		if news, changed := m.peers[i].wait(passed); changed {
			s.events = append(s.events, Event{Kind: news, Peer: i})
		}
		ready = ready && m.peers[i].ready()
	}
	m.dropSilent(s.config.Timeout)
	if ready && !s.started && s.err == nil {
		s.started, s.events = true, append(s.events, Event{Kind: Started, Peer: m.me})
		s.stopAt = never
	}
	s.moveHold()
	for i := range m.peers {
		if m.left.has(i) && !s.told.has(i) {
			s.told, s.events = s.told|1<<i, append(s.events, Event{Kind: Left, Peer: i, Tick: m.endOf(i)})
		}
	}
	for i := range s.seats {
		s.seats[i].wait(passed, s.config.Timeout)
	}
}

func (s *Session[I, S]) keepStats(frame gameloop.Frame) {
	stats, step := &s.stats, s.history.rate.Period()
	stats.RTT, stats.Spectators = 0, 0
	for peer := range s.mesh.peers {
		if s.mesh.present(peer) {
			stats.RTT = max(stats.RTT, s.clock.RoundTrip(peer))
		}
	}
	for i := range s.seats {
		if s.seats[i].ready() {
			stats.Spectators++
		}
	}
	if frame.Held && s.history.next > 0 {
		s.held += frame.RealDelta
	}
	stats.Delay, stats.Predicted = s.local.delay(&s.mesh.inputs, s.history.next), int(s.history.next-s.mesh.ledger.confirmed)
	stats.HeldTicks = int64(s.held / step)
	s.tally.pass(frame.RealDelta, stats)
	if s.auto && stats.RTT > 0 {
		s.local.wanted = autoDelay(s.local.wanted, stats.RTT, step, s.config.Window)
	}
}

func (s *Session[I, S]) mismatch() error {
	for i := range s.mesh.peers {
		if err := s.mesh.peers[i].failure(); err != nil {
			return err
		}
	}
	return nil
}

// inquire holds the game at a desync, and returns the error once the peers have traded what they know.
func (s *Session[I, S]) inquire(passed time.Duration) error {
	if s.err != nil {
		return s.err
	}
	var first *inquiry
	peer, over := 0, true
	for i := range s.mesh.peers {
		q := &s.mesh.peers[i].inquiry
		if !q.open() {
			continue
		}
		s.stopAt = s.history.next
		s.moveHold()
		if q.stalled += min(passed, longestFrame); q.found() && q.ours.data == nil {
			q.ours = newUpload(q.differs, s.history.stateBefore(q.differs))
		}
		if over = over && q.over(); first == nil || q.differs < first.differs {
			first, peer = q, i
		}
	}
	if first == nil || !over {
		return nil
	}
	desync := &DesyncError[S]{Tick: first.differs - 1, Peer: peer, Ours: s.history.stateBefore(first.differs)}
	if first.theirs.whole() {
		desync.Theirs, _ = decodeState[S](first.theirs.data) // Without it, the error is still worth having.
	}
	return desync
}

// write puts a packet for everyone in the outbox.
func (s *Session[I, S]) write() {
	m, out, before := &s.mesh, &s.outgoing, len(s.outgoing.data)
	for to := range m.peers {
		p := &m.peers[to]
		if !m.present(to) && !p.asking {
			continue
		}
		if !p.playing {
			out.add(to, p.greeting(out.scratch))
		}
		if p.ready() {
			out.add(to, m.write(out.scratch, to, s.stamp(to)))
			out.addParts(to, &p.link, &p.inquiry.ours, s.config.Players)
		}
	}
	for i := range s.seats {
		s.writeToSeat(len(m.peers)+i, &s.seats[i])
	}
	s.sentAt, s.tally.bytes = s.loop.Now(), s.tally.bytes+len(out.data)-before
}

func (s *Session[I, S]) stamp(to int) peerclock.Stamp {
	if s.mesh.gone.has(s.mesh.me) {
		return peerclock.Stamp{} // The loop may be in another match by now.
	}
	return s.clock.Stamp(to)
}

// An outbox keeps packets until the lock is let go, as Send may call another session's Receive.
type outbox struct {
	data, scratch []byte
	packets       []addressed
}

type addressed struct{ to, end int }

func (o *outbox) add(to int, packet []byte) {
	o.data, o.scratch = append(o.data, packet...), packet
	o.packets = append(o.packets, addressed{to, len(o.data)})
}

func (o *outbox) addParts(to int, l *link, u *upload, players int) {
	for range min(partsAtATime, u.missing()) {
		p := packet{part: u.nextPart()}
		o.add(to, l.seal(p.appendTo(begin(o.scratch), players)))
	}
}

func (o *outbox) flush(send func(to int, packet []byte)) {
	start := 0
	for _, p := range o.packets {
		send(p.to, o.data[start:p.end:p.end])
		start = p.end
	}
	o.data, o.packets = o.data[:0], o.packets[:0]
}
