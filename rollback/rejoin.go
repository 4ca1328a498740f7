package rollback

import "time"

// A peer comes back in three steps. It follows the match as a spectator does, until it has caught up. The lowest
// peer then lets it in at a tick a little ahead. It runs on to the present with no input of its own, and plays.

const (
	// A follower has caught up when it is within so long of the final tick.
	caughtUpWithin = 600 * time.Millisecond

	// It is let in so far ahead, which gives it two round trips to get there before anyone needs its input.
	admissionLead = 300 * time.Millisecond

	mostCatchUpTicks = furthestAhead / 4
)

// A joiner is a peer on its way into a match in progress.
type joiner[I, S any] struct {
	follower[I, S]
	welcome   roster // zero until it is let in
	welcomeAt int64  // the tick at which the stream ends
	admitted  bool   // it is part of the mesh
}

func newJoiner[I, S any](r *replica[I, S]) *joiner[I, S] {
	return &joiner[I, S]{follower: follower[I, S]{replica: r}}
}

func (j *joiner[I, S]) hear(from *link, p *packet) {
	j.follower.hear(from, p)
	if mine := p.roster[j.me.who]; mine.nonce == j.me.nonce && !mine.gone() && p.part.stream == j.download.stream {
		j.welcome, j.welcomeAt = p.roster, p.sumsFrom
	}
}

// Progress returns how far this machine has come in catching up with a match in progress, from 0 to 1.
// It is 1 at any other time.
func (s *Session[I, S]) Progress() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.joiner == nil {
		return 1
	}
	return min(s.joiner.progress(), 0.99)
}

// comeBack begins again as a new session would, after the others have dropped this one.
func (s *Session[I, S]) comeBack() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range (s.mesh.left &^ only(s.config.Peer)).all() {
		if s.mesh.peers[i].without != 0 { // What it confirmed without those who play on does not count.
			s.told = min(s.told, s.mesh.roster[i].end, s.mesh.peers[i].known[s.local.players[0]])
		}
	}
	s.beginRound([]int{s.config.Peer})
	s.note(Event{Kind: Dropped, Peer: s.config.Peer})
}

// writeRequests asks every peer for the match. Only the lowest sends it.
func (s *Session[I, S]) writeRequests() {
	p := s.joiner.request()
	if s.joiner.began {
		p.ticks[0] = s.ledger.confirmed + 1
	}
	for to := range (s.mesh.everyone() &^ only(s.config.Peer)).all() {
		peer := &s.mesh.peers[to]
		peer.asking = peer.asking || peer.interrupted
		if peer.greet(&s.outgoing, to, toPlay); peer.ready() {
			s.outgoing.addSealed(to, &peer.link, &p)
		}
	}
}

// join does a frame's share of catching up.
func (s *Session[I, S]) join(j *joiner[I, S]) error {
	endings := s.endings
	if !j.admitted {
		if err := j.begin(); err != nil {
			return err
		}
		if err := j.catchUp(never); err != nil || s.endings != endings {
			return err
		}
		s.enterMesh(j)
	}
	if j.admitted {
		if err := s.runToPresent(); err != nil || s.endings != endings {
			return err
		}
	}
	if s.loop.NextTick() == s.history.next {
		return nil
	}
	return s.loop.SeekTick(s.history.next)
}

// enterMesh makes this machine a peer like the others, once it has been let in and has run all of the stream.
func (s *Session[I, S]) enterMesh(j *joiner[I, S]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, mine := &s.mesh, j.welcome[s.config.Peer]
	if mine.nonce != s.me.nonce || !j.began || s.history.next != j.welcomeAt || mine.start < j.welcomeAt || mine.start > j.welcomeAt+furthestAhead {
		return
	}
	j.admitted, s.final, m.roster = true, j.welcomeAt, j.welcome
	m.gone, m.left = m.roster.gone()&m.everyone(), m.roster.gone()&m.everyone()
	for player := range m.playersOf(m.gone | only(m.me)).all() {
		s.inputs.players[player].end = min(m.roster[m.owners[player]].end, j.welcomeAt)
	}
	for _, player := range s.local.players {
		s.inputs.comeBack(&s.inputs.players[player], mine.start)
	}
	for i := range m.peers {
		p := &m.peers[i]
		p.silence, p.away, s.news.changes[i] = 0, s.config.Wait, m.roster[i].changes
		for _, player := range s.local.players {
			p.known[player] = mine.start
		}
		if m.gone.has(i) { // It may be joining too.
			p.door.link, p.link = p.link, newLink(&s.me, i)
		}
	}
	s.note(Event{Kind: Started, Peer: m.me})
	s.note(Event{Kind: Joined, Peer: m.me, Tick: mine.start})
}

// runToPresent runs the ticks that the others have sent input for, and gives the loop the match once it is there.
func (s *Session[I, S]) runToPresent() error {
	defer s.countAsTicks(s.loop.Now())
	defer s.history.watchers.Skipped()
	for b, endings := s.newBudget(), s.endings; b.allowsTick(); {
		if err := s.settle(); err != nil || s.endings != endings {
			return err
		}
		if goesOn, err := s.approach(); !goesOn {
			return err
		}
		if err := s.run(s.history.next); err != nil {
			return err
		}
	}
	return nil
}

// approach reports whether there is another tick to run on the way to the present.
func (s *Session[I, S]) approach() (goesOn bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, next, delay := &s.mesh, s.history.next, int64(s.local.wanted)
	if m.others() == 0 { // They may have confirmed ticks that this machine never got.
		return false, ErrHostLeft
	}
	s.local.idleUntil(&s.inputs, next+delay)
	known := m.knownOf(^only(m.me))
	if next >= max(known-delay, m.roster[m.me].start) {
		s.joiner, s.started, s.stopAt = nil, true, never
		s.moveHold()
		return false, nil
	}
	if next >= known || next >= s.final+int64(len(s.history.saves))-2 {
		return false, nil
	}
	s.local.idleUntil(&s.inputs, next+1)
	return true, nil
}

// isDoorkeeper reports whether this machine is the one that lets others back in.
func (s *Session[I, S]) isDoorkeeper() bool {
	return s.started && (s.mesh.everyone()&^s.mesh.gone).lowest() == s.config.Peer
}

// keepDoors drops a silent peer that has come back as a new session, and lets in one that has caught up.
func (s *Session[I, S]) keepDoors() {
	m := &s.mesh
	for i := range m.others().all() {
		if p := &m.peers[i]; s.config.Rejoin && p.interrupted && p.door.ready() && p.door.theirs != p.theirs {
			m.drop(i, timedOut)
		}
	}
	for i := range m.gone.all() {
		door := &m.peers[i].door
		if door.atTick == 0 || door.atTick <= s.final-s.ticksIn(caughtUpWithin) || !s.canAdmit() {
			continue
		}
		start := m.knownOf(only(m.me))
		if !s.awaited().has(i) {
			start += s.ticksIn(admissionLead)
		}
		if m.admit(i, m.roster[i].end, max(start, m.roster[i].end), door.theirs); !m.gone.has(i) {
			door.welcome = m.roster
		}
	}
}

// canAdmit reports whether all earlier comings and goings are final, so that the stream has told the newcomer of them.
func (s *Session[I, S]) canAdmit() bool {
	m := &s.mesh
	return s.isDoorkeeper() && m.gone == m.left && m.agreed() && m.lastChange() <= s.final
}

func (s *Session[I, S]) ticksIn(d time.Duration) int64 {
	return min(int64(d/s.history.rate.Period())+1, mostCatchUpTicks)
}
