package rollback

import (
	"fmt"
	"iter"
	"time"
)

// A Reason is why the game waits for a peer.
type Reason int

// The reasons.
const (
	NotHeard  Reason = iota // it has not answered yet, as when it is still loading
	InAnother               // it is in another match
	Silent                  // it has stopped answering
	OnPause                 // it has paused its loop
	Lagging                 // its input comes too late
	Away                    // it was dropped, and Config.Wait has not run out
)

var reasonNames = [...]string{"has not answered", "is in another match", "is silent", "has paused", "is lagging", "is away"}

// String returns the reason in words that follow a peer's name.
func (r Reason) String() string {
	if r < 0 || int(r) >= len(reasonNames) {
		return fmt.Sprintf("Reason(%d)", int(r))
	}
	return reasonNames[r]
}

// A Wait is one cause of a hold.
type Wait struct {
	_ struct{}

	Peer   int
	For    int // the peer that waits for it, which may be another than this one
	Reason Reason
}

// String returns a sentence such as "peer 1 is silent for peer 0".
func (w Wait) String() string { return fmt.Sprintf("peer %d %v for peer %d", w.Peer, w.Reason, w.For) }

// Waiting yields whom the game is held for, and why. It yields nothing while the game runs, or catches up.
func (s *Session[I, S]) Waiting() iter.Seq[Wait] {
	return func(yield func(Wait) bool) {
		var room [mostPlayers * mostPlayers]Wait
		s.mu.Lock()
		waits := s.appendWaits(room[:0])
		s.mu.Unlock()
		for i := 0; i < len(waits) && yield(waits[i]); {
			i++
		}
	}
}

func (s *Session[I, S]) appendWaits(waits []Wait) []Wait {
	m := &s.mesh
	if s.started && !s.isHeld || m.gone.has(m.me) || s.joiner != nil && s.joiner.host != nil {
		return waits
	}
	for i := range (m.others() | s.awaited()).all() {
		if reason, isKnown := s.reasonOf(i); isKnown {
			waits = append(waits, Wait{Peer: i, For: m.me, Reason: reason})
			continue
		}
		for j := range ((m.peers[i].health.unmet | m.peers[i].health.faint) &^ m.gone).all() {
			reason := Silent
			if m.peers[i].health.unmet.has(j) {
				reason = NotHeard
			}
			waits = append(waits, Wait{Peer: j, For: i, Reason: reason})
		}
	}
	if len(waits) > 0 || !s.started {
		return waits
	}
	for i := range (m.everyone() &^ m.left &^ only(m.me)).all() {
		if s.holdFor(only(i)) <= s.holdFor(^only(m.me)) {
			waits = append(waits, Wait{Peer: i, For: m.me, Reason: Lagging})
		}
	}
	return waits
}

func (s *Session[I, S]) reasonOf(i int) (reason Reason, isKnown bool) {
	switch p := &s.mesh.peers[i]; {
	case s.mesh.gone.has(i):
		return Away, true
	case p.refusal != toPlay:
		return InAnother, true
	case p.interrupted:
		return Silent, true
	case !p.met:
		return NotHeard, true
	default:
		return OnPause, p.health.paused
	}
}

// news is what the game has been told of the others.
type news struct {
	age             time.Duration      // of the round
	changes         [mostPlayers]int64 // as in the roster
	missing         [mostPlayers]set   // for each peer
	paused, rematch set
}

// missingAfter is longer than any usual greeting takes.
const missingAfter = time.Second

func (s *Session[I, S]) noteNews(passed time.Duration) {
	m, n := &s.mesh, &s.news
	n.age += min(passed, longestFrame)
	for i := range (m.everyone() &^ m.gone).all() {
		h := m.peers[i].health
		if i == m.me {
			h = m.health(s.config.Timeout)
		}
		if n.age >= missingAfter && (s.joiner == nil || s.joiner.host == nil) {
			for j := range (h.unmet &^ n.missing[i] &^ m.gone).all() {
				s.note(Event{Kind: Missing, Peer: j, For: i})
			}
			n.missing[i] |= h.unmet
		}
		if h.paused && !n.paused.has(i) {
			n.paused |= only(i)
			s.note(Event{Kind: Paused, Peer: i})
		} else if !h.paused && n.paused.has(i) {
			n.paused &^= only(i)
			s.note(Event{Kind: Resumed, Peer: i})
		}
	}
	for i := range (m.everyone() &^ only(m.me)).all() {
		s.noteStanding(i)
	}
}

func (s *Session[I, S]) noteStanding(i int) {
	n, standing := &s.news, s.mesh.roster[i]
	if standing.gone() && standing.parting == rematching && !n.rematch.has(i) {
		n.rematch |= only(i)
		s.note(Event{Kind: WantsRematch, Peer: i})
	}
	switch {
	case standing.changes == n.changes[i]:
	case !standing.gone():
		if left := s.inputs.leftFrom(standing.end); standing.changes > n.changes[i]+1 && left < standing.start {
			s.note(Event{Kind: Left, Peer: i, Tick: left})
		}
		n.changes[i] = standing.changes
		s.note(Event{Kind: Joined, Peer: i, Tick: standing.start})
	case s.mesh.left.has(i) && !s.awaited().has(i):
		n.changes[i] = standing.changes
		s.note(Event{Kind: Left, Peer: i, Tick: s.inputs.leftFrom(standing.end)})
	}
}
