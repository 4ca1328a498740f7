package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/netcode"
)

const partyName = "rollback"

// A Session is one machine's part in a match. Any goroutine may call Receive, Stats and SetDelay.
// The one that drives the loop calls the rest, and only that one calls the game and the callbacks.
type Session[I, S any] struct {
	loop    *gameloop.Loop
	party   *gameloop.Party
	clock   *netcode.Peers
	config  Config[I, S]
	history history[I, S]

	// The driver's.
	started  bool
	told     set // the peers whose leaving the game has heard of
	sentAt   time.Duration
	held     time.Duration
	tally    tally
	outgoing outbox
	events   []Event
	err      error

	mu    sync.Mutex
	mesh  mesh[I]
	local local[I]
	auto  bool // the delay
	seats []seat
	stats Stats
}

// New begins a match, with the game in its first state. It moves the loop to tick 0, and holds it
// there until every peer has answered.
func New[I, S any](loop *gameloop.Loop, game gameloop.Simulation[Inputs[I], S], config Config[I, S]) (*Session[I, S], error) {
	if err := config.complete(loop, game); err != nil {
		return nil, err
	}
	inputs, err := newQueues(config.Players, config.Predict)
	if err != nil {
		return nil, fmt.Errorf("rollback: %w", err)
	}
	if err := loop.SeekTick(0); err != nil {
		return nil, err
	}
	loop.Unfollow() // of the match before
	s := &Session[I, S]{
		loop: loop, party: loop.Party(partyName), config: config, sentAt: loop.Now() - time.Hour,
		// A rollback needs one window of states. The rest are for a desync, which takes a while to be seen.
		history: newHistory(game, loop.TickRate(), config.Players, 3*config.Window+2*max(config.Delay, 4)+2),
		mesh:    mesh[I]{inputs: inputs, owners: config.Owners, me: config.Peer},
	}
	s.party.HoldBefore(0)
	if config.peers() > 1 {
		s.clock, _ = netcode.NewPeers(loop, netcode.PeersConfig{Others: config.peers() - 1, Window: config.Window}) // Both are in range.
	}
	terms := newTerms(&config, loop.TickRate(), inputs.codec.Layout(), game.Checksum())
	for i := range config.peers() {
		s.mesh.peers = append(s.mesh.peers, peer{link: newLink(&terms, config.Peer, i), inquiry: inquiry{differs: never}})
	}
	for range config.Spectators {
		s.seats = append(s.seats, seat{link: newLink(&terms, config.Peer, aSpectator)})
	}
	s.local.wanted = firstAutoDelay
	_ = s.SetDelay(config.Delay) // It has been checked.
	for player, owner := range config.Owners {
		if owner == config.Peer {
			s.local.players, s.local.taken = append(s.local.players, player), append(s.local.taken, slot[I]{})
			s.mesh.inputs.players[player].known = int64(s.local.wanted) // These first inputs are zero.
		}
	}
	return s, nil
}

// other returns the number that the clock has for a peer.
func (s *Session[I, S]) other(peer int) int {
	if peer > s.config.Peer {
		return peer - 1
	}
	return peer
}

// Receive takes a packet from a peer or a spectator, and does not keep it. Call it as the packet arrives,
// as that moment keeps the clocks level. One that is damaged, foreign or too large is counted in [Stats].
func (s *Session[I, S]) Receive(from int, packet []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var stamp netcode.PeerStamp
	var stamped, ok bool
	switch seat := from - len(s.mesh.peers); {
	case seat >= 0 && seat < len(s.seats):
		ok = s.seats[seat].receive(packet, s.config.Players)
	case seat < 0 && from >= 0 && from != s.config.Peer:
		stamp, stamped, ok = s.mesh.receive(from, packet)
		s.moveHold()
	}
	if stamped {
		s.clock.Receive(s.other(from), stamp)
	}
	if !ok {
		s.stats.Refused++
	}
}

func (s *Session[I, S]) moveHold() {
	for peer := range s.mesh.peers {
		if peer != s.config.Peer && !s.mesh.gone.has(s.config.Peer) {
			s.clock.Confirm(s.other(peer), s.mesh.knownOf(peer))
		}
	}
}

// Update corrects the game for the input that has come, and keeps the match alive. Call it in every frame,
// before the ticks, also while the loop is held or paused. An error ends the match: it names what
// a peer disagrees on, or is a [*DesyncError].
func (s *Session[I, S]) Update(frame gameloop.Frame) error {
	if s.err == nil {
		s.fail(s.settle())
	}
	s.mu.Lock()
	s.watchPeers(frame.RealDelta)
	s.keepStats(frame)
	s.fail(cmp.Or(s.mismatch(), s.inquire(frame.RealDelta)))
	// Ticks send as they run. This is for when none does.
	if s.loop.Now()-s.sentAt >= min(s.history.rate.Period()*5/4, longestQuiet) || s.err != nil {
		s.write()
	}
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	for _, event := range s.events {
		if s.config.OnEvent != nil {
			s.config.OnEvent(event)
		}
	}
	s.events = s.events[:0]
	return s.err
}

// Tick runs a tick of the loop, with one input for each local player, in their order.
func (s *Session[I, S]) Tick(tick gameloop.Tick, local ...I) error {
	switch {
	case s.err != nil:
	case len(local) != len(s.local.players):
		s.fail(fmt.Errorf("rollback: Tick needs an input for each of %d local players, not %d", len(s.local.players), len(local)))
	case tick.Index != s.history.next || tick.Delta != s.history.rate.Period():
		s.fail(fmt.Errorf("rollback: tick %d at a rate of %v was expected; pass on every tick, and neither seek nor change the rate in a match", s.history.next, s.history.rate))
	default:
		s.fail(s.tick(tick.Index, local))
	}
	return s.err
}

func (s *Session[I, S]) tick(index int64, local []I) error {
	if err := s.settle(); err != nil {
		return err
	}
	s.mu.Lock()
	err := s.local.add(&s.mesh.inputs, index, local)
	if index >= s.mesh.ledger.confirmed+int64(s.config.Window) {
		err = errors.New("the loop ran past the session's hold; do not call Unfollow in a match")
	}
	s.write() // first, so that the input does not wait for the tick
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	if err != nil {
		return fmt.Errorf("rollback: tick %d: %w", index, err)
	}
	if err := s.run(index); err != nil {
		return err
	}
	return s.settle()
}

// fail ends the match with the first error.
func (s *Session[I, S]) fail(err error) {
	if s.err == nil && err != nil {
		s.err = err
		s.party.HoldBefore(s.history.next)
	}
}

// settle goes back to the first wrong prediction, runs the ticks since, and confirms what it can.
func (s *Session[I, S]) settle() error {
	for {
		s.mu.Lock()
		wrong, from, to := s.mesh.inputs.wrong, s.mesh.ledger.confirmed, min(s.mesh.inputs.settled(), s.history.next)
		s.mesh.inputs.wrong = never
		for tick := from; tick < to; tick++ {
			s.mesh.ledger.confirm(s.history.before(tick + 1).checksum)
		}
		s.mu.Unlock()
		for tick := from; tick < to && s.config.OnConfirm != nil; tick++ {
			_ = s.fetch(tick) // Only a prediction can fail.
			s.config.OnConfirm(s.history.confirmed(tick))
		}
		if wrong >= s.history.next {
			return nil
		}
		s.tally.rollbacks, s.tally.reruns = s.tally.rollbacks+1, s.tally.reruns+int(s.history.next-wrong)
		s.history.game.Restore(&s.history.before(wrong).state)
		for tick := wrong; tick < s.history.next; tick++ {
			if err := s.run(tick); err != nil {
				return err
			}
		}
	}
}

func (s *Session[I, S]) fetch(tick int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mesh.inputs.give(tick, s.history.row)
}

func (s *Session[I, S]) run(tick int64) error {
	if err := s.fetch(tick); err != nil {
		return fmt.Errorf("rollback: the prediction for tick %d: %w", tick, err)
	}
	s.history.run(tick)
	return nil
}

// SetDelay changes [Config].Delay. The change is made a tick at a time, at moments when the input stands
// still, so no press is lost or doubled.
func (s *Session[I, S]) SetDelay(ticks int) error {
	if err := checkDelay(ticks); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.auto = ticks == AutoDelay; !s.auto {
		s.local.wanted = ticks
	}
	return nil
}

// Stats returns the session's figures, as of the last Update.
func (s *Session[I, S]) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

// ErrLeft is what a session's Update and Tick return after its Leave.
var ErrLeft = errors.New("rollback: this machine has left the match")

// Leave tells the others, so that they need not wait for a timeout, and lets the loop run free.
func (s *Session[I, S]) Leave() {
	const copies = 3 // against loss
	s.mu.Lock()
	s.mesh.gone |= 1 << s.config.Peer
	for range copies {
		s.write()
	}
	for other := range len(s.mesh.peers) - 1 {
		s.clock.Confirm(other, never)
	}
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	s.err = cmp.Or(s.err, ErrLeft)
	s.party.ReleaseHold()
}
