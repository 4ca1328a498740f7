package rollback

import (
	"time"

	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

// A mesh is the protocol between peers, each of which talks to every other. It reads no clock.
//
// When a peer goes, the rest may have different amounts of its input. So each stops hearing it, says so, and passes on
// what it has. Once all who remain have said the same, none can ever learn more, and that is the tick at which it left.
// A tick is final only when all peers have its inputs, so no such agreement can end before a tick that one has confirmed.
//
// Only the lowest peer lets another back in, at a tick for which it has yet to send its own input. Nobody can settle
// that tick without a packet that has the news.
type mesh[I any] struct {
	inputs *queues[I]
	ledger *ledger
	owners []int
	me     int
	peers  []peer // this machine's own is unused
	roster roster
	gone   set // as in the roster
	left   set // of those, the ones whose last tick is agreed

	sums [4 * mostSums]byte // scratch
}

type peer struct {
	link
	door    seat               // for a new session of that peer, while it is gone or silent
	former  link               // of the match before, until it comes to the rematch
	known   [mostPlayers]int64 // the first tick of each player that it lacks
	roster  roster             // as it has it
	health  health
	inquiry inquiry

	unaware  bool          // it is gone, and has played on since it was last told
	arriving bool          // it has been let back in, and has yet to play
	refusal  offer         // of a place for this machine, or toPlay
	refused  time.Duration // for so long
	away     time.Duration // since it went
	disowned time.Duration // since it said that this machine was dropped, or zero
	without  set           // the peers that it plays on without

	sent               [mostPlayers]int64
	resentAt, probedAt time.Duration
	crowded            bool // what it lacks takes many packets
}

func (m *mesh[I]) everyone() set { return set(1<<len(m.peers) - 1) }

// others returns the peers that are still heard.
func (m *mesh[I]) others() set { return m.everyone() &^ m.gone &^ only(m.me) }

func (m *mesh[I]) playersOf(peers set) (players set) {
	for player, owner := range m.owners {
		if peers.has(owner) {
			players |= only(player)
		}
	}
	return players
}

// known returns the first tick of a player that this machine lacks.
func (m *mesh[I]) known(player int) int64 {
	return min(m.inputs.players[player].known, m.inputs.players[player].end)
}

// knownOf returns the first tick that lacks an input of some peers' players, or never if all have left.
func (m *mesh[I]) knownOf(peers set) int64 {
	least := int64(never)
	for player := range m.playersOf(peers &^ m.left).all() {
		least = min(least, m.known(player))
	}
	return least
}

// acknowledged returns the first tick of which another peer lacks an input.
func (m *mesh[I]) acknowledged() int64 {
	least := int64(never)
	for i := range m.others().all() {
		for player := range m.owners {
			if known := m.peers[i].known[player]; known < m.inputs.players[player].end {
				least = min(least, known)
			}
		}
	}
	return least
}

// receive takes a packet of a peer that plays, and reports whether its stamp is one to use.
func (m *mesh[I]) receive(from int, p *packet) (stamped, ok bool) {
	peer, leaves := &m.peers[from], p.roster[from].gone()
	if mine := p.roster[m.me]; mine.gone() && mine.changes > m.roster[m.me].changes && !leaves {
		peer.disowned, peer.without = max(peer.disowned, 1), p.roster.gone()
		return false, true
	}
	if m.gone.has(from) || m.gone.has(m.me) {
		peer.unaware = !leaves
		m.roster[from].parting = max(m.roster[from].parting, p.roster[from].parting)
		return false, true
	}
	for i := range m.peers {
		if i != m.me && i != from && !leaves { // One that leaves has no say in who else does.
			m.learn(i, p.roster[i])
		}
	}
	r := reader{data: p.runs}
	for len(r.data) > 0 && !r.failed {
		m.inputs.readRuns(&r, m.playersOf((p.roster.gone()|only(from))&^only(m.me)), m.ledger.confirmed+furthestAhead)
	}
	for player := range m.playersOf(only(m.me)).all() {
		r.failed = r.failed || p.ticks[player] > m.known(player)
	}
	if r.failed {
		return false, false
	}
	for i := range m.peers {
		if p.roster[i].changes > peer.roster[i].changes {
			peer.roster[i] = p.roster[i]
		}
	}
	for player := range m.owners {
		peer.known[player] = max(peer.known[player], p.ticks[player])
	}
	if peer.arriving {
		peer.door.free()
	}
	peer.silence, peer.arriving, peer.health = 0, false, p.health
	if leaves {
		m.drop(from, p.roster[from].parting)
	} else {
		peer.inquiry.hear(p, m.ledger)
	}
	m.agree()
	return !leaves, true
}

// learn takes another's entry for a peer.
func (m *mesh[I]) learn(i int, theirs standing) {
	ours := &m.roster[i]
	if ours.gone() && theirs.changes > ours.changes && theirs.changes <= ours.changes+2 {
		m.admit(i, theirs.end, theirs.start, theirs.nonce)
	}
	if theirs.gone() && theirs.changes >= ours.changes && theirs.changes <= ours.changes+1 {
		m.drop(i, theirs.parting)
	}
}

// drop stops hearing a peer.
func (m *mesh[I]) drop(i int, why parting) {
	if s := &m.roster[i]; s.gone() {
		s.parting = max(s.parting, why)
	} else {
		s.changes, s.parting, m.gone, m.peers[i].away = s.changes+1, why, m.gone|only(i), 0
	}
}

// agreed reports whether all who remain have the same roster, and the same input of those who are gone.
func (m *mesh[I]) agreed() bool {
	for i := range m.others().all() {
		for j := range m.peers {
			if m.peers[i].roster[j].changes != m.roster[j].changes {
				return false
			}
		}
		for player := range m.playersOf(m.gone &^ m.left).all() {
			if m.peers[i].known[player] != m.known(player) {
				return false
			}
		}
	}
	return true
}

// agree ends the input of those who are gone, if their last tick is now agreed. All players of a peer end together.
func (m *mesh[I]) agree() {
	if m.gone != m.left && !m.gone.has(m.me) && m.agreed() {
		for i := range (m.gone &^ m.left).all() {
			m.end(i, m.knownOf(only(i)))
		}
	}
}

func (m *mesh[I]) end(i int, tick int64) {
	for player := range m.playersOf(only(i)).all() {
		m.inputs.leave(&m.inputs.players[player], tick)
	}
	m.roster[i].end, m.left = tick, m.left|only(i)
}

// admit lets a peer that is gone back in.
func (m *mesh[I]) admit(i int, end, start int64, nonce uint32) {
	isSane := end <= start && start <= m.ledger.confirmed+furthestAhead && start >= m.ledger.confirmed
	if !isSane || !m.left.has(i) && (end < m.ledger.confirmed || end > m.knownOf(only(i))) {
		return
	}
	if !m.left.has(i) {
		m.end(i, end)
	}
	m.roster[i] = standing{changes: m.roster[i].changes + 1, end: end, start: start, nonce: nonce}
	m.gone, m.left = m.gone&^only(i), m.left&^only(i)
	for player := range m.playersOf(only(i)).all() {
		m.inputs.comeBack(&m.inputs.players[player], start)
	}
	p := &m.peers[i]
	if p.door.theirs != nonce {
		p.door.free()
		p.door.theirs = nonce
	}
	*p = peer{link: p.door.link, door: p.door, inquiry: newInquiry(), arriving: true}
}

// lastChange returns the latest tick at which a peer's input ends or starts again.
func (m *mesh[I]) lastChange() (tick int64) {
	for _, s := range m.roster {
		tick = max(tick, s.end, s.start)
	}
	return tick
}

const (
	// All that a peer lacks is sent each time if that takes at most so many packets, and otherwise only now and then.
	fewPackets  = 4
	resendEvery = 50 * time.Millisecond
)

// write sends a peer the news, and the inputs that it lacks.
func (m *mesh[I]) write(out *outbox, to int, stamp peerclock.Stamp, state health, now time.Duration) {
	peer, p := &m.peers[to], packet{roster: m.roster, stamp: stamp, health: state}
	for player := range m.owners {
		p.ticks[player] = m.known(player)
	}
	peer.inquiry.write(&p, m.ledger, m.sums[:])
	var spans [mostPlayers]span
	resends := !peer.crowded || now-peer.resentAt >= resendEvery
	for player := range m.playersOf(m.gone | only(m.me)).all() {
		if !m.gone.has(to) && !peer.arriving {
			spans[player] = span{max(peer.known[player], m.known(player)-ringTicks+1), m.known(player)}
		}
		if !resends {
			spans[player].from = max(spans[player].from, peer.sent[player])
		}
		peer.sent[player] = spans[player].to
	}
	count := 0
	for more := true; more; count++ {
		var data []byte
		data, more = m.inputs.appendSpans(p.appendTo(begin(out.scratch), len(m.owners)), &spans)
		out.add(to, peer.seal(data))
		p.sums, p.stamp.Ping = nil, peerclock.Ping{}
	}
	if resends {
		peer.resentAt, peer.crowded = now, count > fewPackets
	}
}
