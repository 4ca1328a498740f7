package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop"
)

// This file has what a Session does in each frame beside running the game, all under its lock.

// ErrDropped is what Update returns, with more words, when the match goes on without this machine and
// [Config].Rejoin is not set.
var ErrDropped = errors.New("rollback: the others play on without this machine")

// A mismatch is reported after so long, in which the others hear of it too.
const mismatchLingers = 500 * time.Millisecond

// upkeep reports whether this machine has been dropped, and should try to come back.
func (s *Session[I, S]) upkeep(frame gameloop.Frame) (isDropped bool) {
	m, passed := &s.mesh, frame.RealDelta
	s.watchLinks(passed)
	if s.joiner != nil && !s.joiner.admitted {
		s.joiner.silence += min(passed, longestFrame)
	} else {
		isDropped = m.weighDisowning(passed)
		if !isDropped {
			m.dropLost(s.config.Timeout)
			s.start()
			s.keepDoors()
		}
	}
	s.noteNews(passed)
	s.keepStats(frame)
	err := cmp.Or(s.refusal(), s.inquire(passed))
	if isDropped && !s.config.Rejoin {
		isDropped, err = false, fmt.Errorf("%w, which they had not heard for too long", ErrDropped)
	}
	for i := 0; i < copiesOfLastWords && err != nil; i++ {
		s.write()
	}
	s.moveHold()
	s.fail(err)
	return isDropped && err == nil
}

func (s *Session[I, S]) watchLinks(passed time.Duration) {
	m := &s.mesh
	for i := range (m.everyone() &^ only(m.me)).all() {
		p := &m.peers[i]
		p.door.wait(passed, s.config.Timeout)
		if p.refused += min(passed, longestFrame); p.refusal != noPlace {
			p.refused = 0
		}
		if p.former.met && p.theirs == 0 {
			p.silence += min(passed, longestFrame)
		}
		if m.gone.has(i) {
			p.away += passed
		} else if news, changed := p.wait(passed); changed {
			s.note(Event{Kind: news, Peer: i})
		}
	}
	for i := range s.seats {
		s.seats[i].wait(passed, s.config.Timeout)
	}
}

func (s *Session[I, S]) start() {
	if s.started || s.joiner != nil {
		return
	}
	for i := range s.mesh.others().all() {
		if !s.mesh.peers[i].ready() {
			return
		}
	}
	s.started, s.stopAt = true, never
	s.note(Event{Kind: Started, Peer: s.config.Peer})
}

// refusal returns why this machine cannot play with the others.
func (s *Session[I, S]) refusal() error {
	for i := range s.mesh.others().all() {
		p := &s.mesh.peers[i]
		if s.failure == nil {
			s.failure, s.failedAt = p.failure(), s.loop.Now()
		}
		// One that has only just left its last match may yet come to the next.
		if p.refused >= s.config.Timeout {
			return fmt.Errorf("%w: peer %d is in a match that is under way, and Config.Rejoin is not set", ErrDropped, i)
		}
	}
	if j := s.joiner; j != nil && !j.admitted && j.host != nil && j.silence/3 >= s.config.Timeout {
		return ErrHostLeft
	}
	if s.loop.Now()-s.failedAt < mismatchLingers {
		return nil
	}
	return s.failure
}

// awaited returns the peers that are gone, and that the game is held for.
func (s *Session[I, S]) awaited() (peers set) {
	m := &s.mesh
	for i := range (m.gone &^ only(m.me)).all() {
		if m.roster[i].parting == timedOut && m.peers[i].away < s.config.Wait {
			peers |= only(i)
		}
	}
	return peers
}

// holdFor returns the first tick that may not run before some peers' input has come.
func (s *Session[I, S]) holdFor(peers set) int64 {
	return min(s.mesh.knownOf(peers), never-widestWindow) + int64(s.config.Window)
}

// moveHold holds the loop at the end of the window, and before it would lose a state that OnConfirm has yet to see.
func (s *Session[I, S]) moveHold() {
	m := &s.mesh
	for peer := range (m.everyone() &^ only(m.me)).all() {
		s.clock.SetAbsent(peer, m.left.has(peer))
	}
	hold := min(s.holdFor(^only(m.me)), s.stopAt, s.final+int64(len(s.history.saves))-2)
	if s.awaited()&m.left != 0 {
		hold = min(hold, m.lastChange())
	}
	if hold != s.hold {
		s.hold = hold
		s.party.HoldBefore(hold)
	}
}

func (s *Session[I, S]) keepStats(frame gameloop.Frame) {
	stats, step := &s.stats, s.history.rate.Period()
	stats.RTT, stats.Spectators = 0, 0
	for peer := range s.mesh.others().all() {
		stats.RTT = max(stats.RTT, s.clock.RoundTrip(peer))
	}
	for i := range s.seats {
		if s.seats[i].ready() {
			stats.Spectators++
		}
	}
	if s.isHeld = frame.Held; s.isHeld && s.started && s.history.next > 0 {
		s.held, s.local.starved = s.held+frame.RealDelta, true
	}
	stats.Delay, stats.Predicted = max(s.local.delay(&s.inputs, s.history.next), 0), int(s.history.next-s.ledger.confirmed)
	stats.HeldTicks = int64(s.held / step)
	s.tally.pass(frame.RealDelta, stats)
	if s.frames.Add(frame.RealDelta); s.auto && stats.RTT > 0 {
		s.local.wanted = autoDelay(s.local.wanted, stats.RTT, s.frames.Cost(0), step, s.config.Window)
	}
}
