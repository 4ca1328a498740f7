package rollback

import (
	"time"

	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

// A mesh is the protocol between peers, each of which talks to every other. It reads no clock.
//
// When a peer goes, the rest may have different amounts of its input, and one may have confirmed what
// another lacks. So each stops hearing it, says so, and passes on what it has. Once all who remain
// have said the same, none can ever learn more, and that is the tick at which it left.
type mesh[I any] struct {
	inputs queues[I]
	ledger ledger
	owners []int
	me     int
	peers  []peer // this machine's own is unused
	gone   set
	left   set // of those gone, the ones whose last tick is agreed

	sums [4 * mostSums]byte // scratch
}

type peer struct {
	link
	known   [mostPlayers]int64 // the first tick of each player that it lacks
	gone    set                // as it has them
	asking  bool               // it is gone, and has sent a packet since it was last told
	inquiry inquiry
}

// present reports whether a peer is another, and still heard.
func (m *mesh[I]) present(peer int) bool { return peer != m.me && !m.gone.has(peer) }

func (m *mesh[I]) playersOf(peers set) (players set) {
	for player, owner := range m.owners {
		if peers.has(owner) {
			players |= 1 << player
		}
	}
	return players
}

// known returns the first tick of a player that this machine lacks.
func (m *mesh[I]) known(player int) int64 {
	return min(m.inputs.players[player].known, m.inputs.players[player].end)
}

// knownOf returns the first tick that lacks an input of a peer's players, or never once it has left.
func (m *mesh[I]) knownOf(peer int) int64 {
	least := int64(never)
	for player, owner := range m.owners {
		if owner == peer && !m.left.has(peer) {
			least = min(least, m.known(player))
		}
	}
	return least
}

// receive takes a peer's packet, and returns its stamp if it has one to use.
func (m *mesh[I]) receive(from int, data []byte) (stamp peerclock.Stamp, stamped, ok bool) {
	peer := &m.peers[from]
	body, ok := peer.open(data)
	if body == nil {
		peer.asking = peer.asking || ok && (m.gone.has(from) || m.gone.has(m.me)) // It has yet to hear that the match went on.
		return stamp, false, ok
	}
	p, ok := parsePacket(body, len(m.owners))
	leaves := p.gone.has(from)
	if !ok || m.gone.has(from) || m.gone.has(m.me) {
		peer.asking = peer.asking || ok && !leaves
		return stamp, false, ok
	}
	if leaves || p.gone.has(m.me) {
		p.gone = 1 << from // It has no say in who else is gone.
	}
	p.gone &= 1<<len(m.peers) - 1
	r := reader{data: p.runs}
	for len(r.data) > 0 && !r.failed {
		m.inputs.readRuns(&r, m.playersOf(p.gone|1<<from), m.ledger.confirmed+furthestAhead)
	}
	for player, owner := range m.owners {
		r.failed = r.failed || owner == m.me && p.ticks[player] > m.known(player)
	}
	if r.failed {
		return stamp, false, false
	}
	for player := range m.owners {
		peer.known[player] = max(peer.known[player], p.ticks[player])
	}
	peer.gone |= p.gone
	if !leaves { // It may have dropped this machine, and played on without it.
		peer.inquiry.hear(&p, &m.ledger)
	}
	m.drop(p.gone)
	return p.stamp, !p.part.present, true
}

// drop stops hearing some peers, and ends the players of any whose last tick is now agreed.
func (m *mesh[I]) drop(peers set) {
	if m.gone |= peers; m.gone == m.left {
		return
	}
	players := m.playersOf(m.gone)
	for i := range m.peers {
		for player := range m.owners {
			if m.present(i) && (m.peers[i].gone != m.gone || players.has(player) && m.peers[i].known[player] != m.known(player)) {
				return
			}
		}
	}
	for player, owner := range m.owners {
		if players.has(player) && !m.left.has(owner) {
			m.inputs.leave(&m.inputs.players[player])
		}
	}
	m.left = m.gone
}

// dropSilent drops peers after a timeout. Those half as silent go with them: this machine may be the
// one that is deaf, and must not talk the others into dropping each other.
func (m *mesh[I]) dropSilent(timeout time.Duration) {
	var silent, fading set
	for i := range m.peers {
		if p := &m.peers[i]; m.present(i) && p.met && p.silence >= timeout/2 {
			if fading |= 1 << i; p.silence >= timeout {
				silent |= 1 << i
			}
		}
	}
	if silent != 0 {
		m.drop(fading)
	}
}

// write returns the packet for a peer.
func (m *mesh[I]) write(data []byte, to int, stamp peerclock.Stamp) []byte {
	peer, p := &m.peers[to], packet{gone: m.gone, stamp: stamp}
	if peer.asking = false; m.gone.has(to) || m.gone.has(m.me) {
		p.gone = 1 << m.me // For one that has been dropped, it is this machine that leaves.
	}
	for player := range m.owners {
		p.ticks[player] = m.known(player)
	}
	peer.inquiry.write(&p, &m.ledger, m.sums[:])
	var spans [mostPlayers]span
	for player, owner := range m.owners {
		if (owner == m.me || p.gone.has(owner)) && !m.gone.has(to) {
			spans[player] = span{peer.known[player], m.known(player)}
		}
	}
	return peer.seal(m.inputs.appendSpans(p.appendTo(begin(data), len(m.owners)), &spans))
}

// endOf returns the first tick without any player of a peer that has left.
func (m *mesh[I]) endOf(peer int) (end int64) {
	for player, owner := range m.owners {
		if owner == peer {
			end = max(end, m.inputs.players[player].end)
		}
	}
	return end
}
