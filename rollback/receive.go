package rollback

// Receive takes a packet from a peer or a spectator, and does not keep it. Call it as the packet arrives,
// as that moment keeps the clocks level. One that is damaged, foreign or too large is counted in [Stats].
func (s *Session[I, S]) Receive(from int, packet []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var ok bool
	switch seat := from - len(s.mesh.peers); {
	case seat >= 0 && seat < len(s.seats):
		ok = s.receiveAt(&s.seats[seat], packet)
	case seat < 0 && from >= 0 && from != s.config.Peer:
		ok = s.receiveFrom(from, packet)
		s.moveHold()
	}
	if !ok {
		s.stats.Refused++
	}
}

func (s *Session[I, S]) receiveAt(seat *seat, data []byte) (ok bool) {
	if p, ok := seat.open(data, s.config.Players); ok {
		seat.take(&p)
		return true
	}
	g, ok := s.me.read(data)
	return ok && seat.greeted(&g)
}

func (s *Session[I, S]) receiveFrom(from int, data []byte) (ok bool) {
	peer := &s.mesh.peers[from]
	p, ok := peer.open(data, s.config.Players)
	switch {
	case !ok:
		if g, ok := s.me.read(data); ok {
			return s.greeted(from, &g)
		}
		return s.receiveFormer(from, data) || s.receiveAt(&peer.door, data)
	case s.joiner != nil && !s.joiner.admitted:
		if peer.silence = 0; p.role == streaming {
			s.joiner.hear(&peer.link, &p)
		}
	case p.role == playing:
		stamped, ok := s.mesh.receive(from, &p)
		if stamped {
			s.clock.Receive(from, p.stamp)
		}
		return ok
	case p.role != streaming:
		s.receiveAt(&peer.door, data)
	case len(p.sums) == 0: // One with a sum is the last of the stream by which this machine joined.
		peer.inquiry.take(p.part)
	}
	return true
}

// receiveFormer takes a packet of a peer that is still in the match before, and so may yet come or leave.
func (s *Session[I, S]) receiveFormer(from int, data []byte) (ok bool) {
	peer := &s.mesh.peers[from]
	if !peer.former.met {
		return false
	}
	p, ok := peer.former.open(data, s.config.Players)
	if ok && peer.theirs == 0 {
		if peer.silence = 0; p.roster[from].gone() && p.roster[from].parting == quit {
			s.mesh.drop(from, quit)
		}
	}
	return ok
}

// greeted takes a peer's greeting, which may be of the session that this one plays with or of a new one.
func (s *Session[I, S]) greeted(from int, g *greeting) (ok bool) {
	m, peer := &s.mesh, &s.mesh.peers[from]
	isOutside := !s.started && (s.joiner == nil || !s.joiner.admitted)
	switch {
	case g.match > s.me.match && s.joiner != nil:
		s.laterMatch = g.match
		return true
	case g.match > s.me.match && s.started:
		if !m.gone.has(from) || g.nonce != peer.theirs && m.peers[from].away < s.config.Timeout {
			m.drop(from, rematching)
			m.agree()
		}
		return true
	case g.match < s.me.match:
		return peer.door.greeted(g)
	case g.offer >= noPlace:
		if g.echo == s.me.nonce && isOutside {
			peer.refusal = g.offer
		}
		return true
	}
	s.me.match, peer.refusal = g.match, toPlay
	if s.joiner != nil && isOutside && peer.interrupted && g.nonce != peer.theirs {
		peer.link = newLink(&s.me, from)
	}
	if !m.gone.has(from) && peer.hear(g) {
		if peer.arriving {
			peer.door.hear(g)
		}
		if g.offer == toFollow && g.echo == s.me.nonce && peer.ready() && isOutside && s.joiner == nil {
			s.joiner = newJoiner(&s.replica)
		}
		return true
	}
	return (m.gone.has(from) || peer.interrupted) && peer.door.greeted(g) || g.nonce == peer.theirs
}
