package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

// A Session is one machine's part in a match. Any goroutine may call Receive, Stats and SetDelay.
// The one that drives the loop calls the rest, and only that one calls the game and the callbacks.
type Session[I, S any] struct {
	loop    *gameloop.Loop
	party   *gameloop.Party
	clock   *peerclock.Clock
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

	mu     sync.Mutex
	mesh   mesh[I]
	local  local[I]
	auto   bool  // the delay
	stopAt int64 // the first tick that may not run, whatever input comes
	seats  []seat
	stats  Stats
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
	s := &Session[I, S]{
		loop: loop, party: loop.Party("a rollback session"), config: config, sentAt: loop.Now() - time.Hour,
		// A rollback needs one window of states. The rest are for a desync, which takes a while to be seen.
		history: newHistory(game, loop.TickRate(), config.Players, 3*config.Window+2*max(config.Delay, 4)+2),
		mesh:    mesh[I]{inputs: inputs, owners: config.Owners, me: config.Peer},
	}
	s.party.KeepAlive()
	s.party.HoldBefore(0)
	s.clock = peerclock.New(loop, s.party, config.peers(), config.Peer)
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

// Receive takes a packet from a peer or a spectator, and does not keep it. Call it as the packet arrives,
// as that moment keeps the clocks level. One that is damaged, foreign or too large is counted in [Stats].
func (s *Session[I, S]) Receive(from int, packet []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var stamp peerclock.Stamp
	var stamped, ok bool
	switch seat := from - len(s.mesh.peers); {
	case seat >= 0 && seat < len(s.seats):
		ok = s.seats[seat].receive(packet, s.config.Players)
	case seat < 0 && from >= 0 && from != s.config.Peer:
		stamp, stamped, ok = s.mesh.receive(from, packet)
		s.moveHold()
	}
	if stamped {
		s.clock.Receive(from, stamp)
	}
	if !ok {
		s.stats.Refused++
	}
}

// moveHold holds the loop at the end of the window.
func (s *Session[I, S]) moveHold() {
	known := never - int64(s.config.Window)
	for peer := range s.mesh.peers {
		if peer != s.config.Peer {
			known = min(known, s.mesh.knownOf(peer))
			s.clock.SetAbsent(peer, s.mesh.left.has(peer))
		}
	}
	s.party.HoldBefore(min(known+int64(s.config.Window), s.stopAt))
}

// keepLoop tells the loop that the session is still called. If it had not been for a while, the loop has run
// free, and goes back to the next tick of the match, unless the game itself has moved it since.
func keepLoop(loop *gameloop.Loop, party *gameloop.Party, at, next int64, sought bool) (moved bool) {
	if !party.KeepAlive() || at == next || sought {
		return false
	}
	return loop.SeekTick(next) == nil
}

// Update corrects the game for the input that has come, and keeps the match alive. Call it in every frame,
// before the ticks, also while the loop is held or paused. An error ends the match and frees the loop: it names
// what a peer disagrees on, or is a [*DesyncError].
func (s *Session[I, S]) Update(frame gameloop.Frame) error {
	if s.err == nil {
		keepLoop(s.loop, s.party, s.loop.NextTick(), s.history.next, frame.Sought)
	}
	if frame.Sought {
		s.fail(s.checkTick(s.loop.NextTick(), s.history.rate.Period()))
	}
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
	case s.err != nil, keepLoop(s.loop, s.party, tick.Index, s.history.next, false):
	case len(local) != len(s.local.players):
		s.fail(fmt.Errorf("rollback: Tick needs an input for each of %d local players, not %d", len(s.local.players), len(local)))
	default:
		s.fail(s.tick(tick, local))
	}
	return s.err
}

func (s *Session[I, S]) checkTick(index int64, delta time.Duration) error {
	if index == s.history.next && delta == s.history.rate.Period() {
		return nil
	}
	return fmt.Errorf(
		"rollback: tick %d at a rate of %v was expected; pass on every tick, and neither seek nor change the rate in a match",
		s.history.next, s.history.rate)
}

func (s *Session[I, S]) tick(tick gameloop.Tick, local []I) error {
	index := tick.Index
	if err := s.checkTick(index, tick.Delta); err != nil {
		return err
	}
	if err := s.settle(); err != nil {
		return err
	}
	s.mu.Lock()
	err := s.local.add(&s.mesh.inputs, index, local)
	if index >= s.mesh.ledger.confirmed+int64(s.config.Window) {
		err = errors.New("the loop ran past the session's hold; call Update in every frame")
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

// fail ends the match with the first error, and lets the loop run free.
func (s *Session[I, S]) fail(err error) {
	if s.err == nil && err != nil {
		s.err = err
		s.party.Close()
		s.clock.Close()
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
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	s.fail(ErrLeft)
}
