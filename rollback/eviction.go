package rollback

import "time"

// This file decides who is dropped. No peer's word alone drops another, as the fault may be at its own end.

// health returns how this machine finds the others.
func (m *mesh[I]) health(timeout time.Duration) (h health) {
	for i := range m.others().all() {
		if p := &m.peers[i]; p.silence >= timeout {
			h.faint, h.lost = h.faint|only(i), h.lost|only(i)
		} else if p.silence >= timeout/2 {
			h.faint |= only(i)
		}
		if !m.peers[i].met {
			h.unmet |= only(i)
		}
	}
	return h
}

// dropLost drops the peers that have timed out.
func (m *mesh[I]) dropLost(timeout time.Duration) {
	mine := m.health(timeout)
	for i := range (m.lostToAll(mine) | m.betweenBrokenLinks(mine)).all() {
		m.drop(i, timedOut)
	}
	// Links that fail one way in a ring leave nobody who can judge.
	for i := range mine.lost.all() {
		if m.peers[i].silence/3 >= timeout {
			m.drop(i, timedOut)
		}
	}
	m.agree()
}

// lostToAll returns the lost peers that nobody else hears either. While another is silent, it is too early to say.
func (m *mesh[I]) lostToAll(mine health) set {
	lost := mine.lost
	for i := range (m.others() &^ mine.lost &^ mine.unmet).all() {
		if p := &m.peers[i]; p.interrupted {
			return 0
		}
		lost &= m.peers[i].health.faint | m.peers[i].health.unmet
	}
	return lost
}

// betweenBrokenLinks returns whom to drop where this machine hears two peers well, and one of them has lost the other.
func (m *mesh[I]) betweenBrokenLinks(mine health) (dropped set) {
	var steady, cut set
	var faint [mostPlayers]set
	for i := range m.others().all() {
		if m.peers[i].steady >= 2*interruptedAfter {
			steady, faint[i] = steady|only(i), m.peers[i].health.faint&^m.gone
		}
	}
	for i := range steady.all() {
		if lost := m.peers[i].health.lost & steady; lost != 0 {
			cut |= lost | only(i)
		}
	}
	if cut == 0 {
		return 0
	}
	faint[m.me] = mine.faint
	return smallestCover(&faint) & cut
}

// smallestCover returns the fewest peers without which all links are whole, and of such sets that of the highest numbers.
func smallestCover(broken *[mostPlayers]set) set {
	best := ^set(0)
	for cover := ^set(0); cover > 0; cover-- {
		isCover := true
		for i := range (^cover).all() {
			isCover = isCover && broken[i]&^cover == 0
		}
		if isCover && cover.size() < best.size() {
			best = cover
		}
	}
	return best
}

// weighDisowning decides between this machine and a peer that says that it was dropped, once there has been time to
// hear who is still with each. The larger side goes on. It reports whether that is the other.
func (m *mesh[I]) weighDisowning(passed time.Duration) (isDropped bool) {
	for i := range m.peers {
		p := &m.peers[i]
		if p.disowned == 0 {
			continue
		}
		if p.disowned += min(passed, longestFrame); p.disowned <= interruptedAfter+longestFrame {
			continue
		}
		theirs, ours := m.everyone()&^p.without, only(m.me)
		for j := range (m.others() & p.without).all() {
			if m.gone.has(i) || !m.peers[j].interrupted { // A side that has dropped the other has been settled.
				ours |= only(j)
			}
		}
		// Of two equal sides, one that has not dropped the other gives way, or else that without the lowest peer.
		if ours.size() < theirs.size() || ours.size() == theirs.size() && (!m.gone.has(i) || theirs.lowest() < ours.lowest()) {
			return true
		}
		p.disowned = 0
		m.drop(i, timedOut)
	}
	return false
}
