package rollback

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/estimate"
	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

// A Session is one machine's part in a match. Any goroutine may call Receive, Stats, Waiting, Progress and SetDelay.
// The one that drives the loop calls the rest, and only that one calls the game and the callbacks.
type Session[I, S any] struct {
	replica[I, S]

	// The driver's.
	frames estimate.Load // their lengths
	held   time.Duration
	tally  tally

	// Under the lock.
	round[I, S]
	local local[I]
	auto  bool // the delay
	seats []seat
	stats Stats
}

// A round is what a session forgets at a rematch, and when it is dropped.
type round[I, S any] struct {
	mesh       mesh[I]
	clock      *peerclock.Clock
	joiner     *joiner[I, S] // while this machine is coming into a match in progress
	laterMatch int64         // that others have gone on to meanwhile
	started    bool
	final      int64 // the first tick that some peer may lack an input of
	stopAt     int64 // the first tick that may not run, whatever input comes
	hold       int64 // as the loop was last told
	isHeld     bool
	news       news

	failure  error // that the others have yet to hear of
	failedAt time.Duration
}

// New begins a match, with the game in its first state. It moves the loop to tick 0, and holds it there until
// every peer has answered. If they are already playing, it joins them: see [Config].Rejoin.
func New[I, S any](loop *gameloop.Loop, game gameloop.Simulation[Inputs[I], S], config Config[I, S]) (*Session[I, S], error) {
	s := new(Session[I, S])
	if err := s.setUp(loop, game, config, config.Peer, "a rollback session"); err != nil {
		return nil, err
	}
	if s.config.Spectators > 0 || s.config.Rejoin {
		s.tape = &tape{data: make([]byte, 0, 1<<18)}
	}
	s.seats = make([]seat, s.config.Spectators)
	for player, owner := range s.config.Owners {
		if owner == config.Peer {
			s.local.players, s.local.taken = append(s.local.players, player), append(s.local.taken, slot[I]{})
		}
	}
	s.local.wanted = firstAutoDelay
	_ = s.SetDelay(config.Delay) // It has been checked.
	s.beginRound(s.config.Absent)
	return s, nil
}

// beginRound enters a match anew, with the game in its first state.
func (s *Session[I, S]) beginRound(absent []int) {
	me, peers := s.config.Peer, s.config.peers()
	if s.clock != nil {
		s.clock.Close()
	}
	s.me.nonce = newNonce()
	s.startAt(0, 0)
	s.round = round[I, S]{
		mesh:  mesh[I]{inputs: &s.inputs, ledger: &s.ledger, owners: s.config.Owners, me: me},
		clock: peerclock.New(s.loop, s.party, peers, me),
	}
	for i := range peers {
		s.mesh.peers = append(s.mesh.peers, peer{link: newLink(&s.me, i), door: newSeat(&s.me, i), inquiry: newInquiry()})
	}
	for i := range s.seats {
		wasTaken := s.seats[i].met
		s.seats[i] = newSeat(&s.me, aSpectator)
		s.seats[i].asking = wasTaken // A greeting tells its spectator of the change.
	}
	s.party.HoldBefore(0)
	if slices.Contains(absent, me) {
		s.joiner = newJoiner(&s.replica)
		return
	}
	for _, i := range absent {
		s.mesh.drop(i, quit)
		s.mesh.end(i, 0)
		s.news.changes[i] = s.mesh.roster[i].changes
	}
	s.local.idleUntil(&s.inputs, int64(s.local.wanted))
}

// Update corrects the game for the input that has come, and keeps the match alive. Call it in every frame,
// before the ticks, also while the loop is held or paused. An error ends the match and frees the loop: it names
// what a peer disagrees on, or is [ErrDropped] or a [*DesyncError].
func (s *Session[I, S]) Update(frame gameloop.Frame) error {
	if s.err == nil {
		s.keepLoop(s.loop.NextTick(), frame.Sought)
		s.fail(s.advance(frame))
	}
	s.mu.Lock()
	isDropped := s.err == nil && s.upkeep(frame)
	if s.err != nil && !s.isStreaming() && s.failure == nil {
		s.mesh.drop(s.config.Peer, quit) // The others would not learn of this error, and would wait for ever.
	}
	// Ticks send as they run. This is for when none does.
	if s.loop.Now()-s.sentAt >= min(s.history.rate.Period()*5/4, longestQuiet) || s.err != nil || s.isStreaming() {
		s.write()
	}
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	if isDropped {
		s.comeBack()
	}
	s.tell()
	return s.err
}

func (s *Session[I, S]) advance(frame gameloop.Frame) error {
	s.mu.Lock()
	joiner, mustRerun, isOver := s.joiner, s.inputs.wrong < s.history.next, s.laterMatch > s.me.match
	if isOver {
		s.me.match = s.laterMatch
		s.beginRound(nil)
	}
	s.mu.Unlock()
	if isOver {
		return s.rewindToStart()
	}
	if joiner != nil {
		return s.join(joiner)
	}
	if frame.Sought {
		if err := s.checkTick(s.loop.NextTick(), s.history.rate.Period()); err != nil {
			return err
		}
	}
	if mustRerun {
		defer s.countAsTicks(s.loop.Now())
	}
	return s.settle()
}

// Tick runs a tick of the loop, with one input for each local player, in their order.
func (s *Session[I, S]) Tick(tick gameloop.Tick, local ...I) error {
	switch {
	case s.err != nil, s.keepLoop(tick.Index, false):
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
	index, endings := tick.Index, s.endings
	if err := s.checkTick(index, tick.Delta); err != nil {
		return err
	}
	if err := s.settle(); err != nil || s.endings != endings {
		return err
	}
	s.mu.Lock()
	err := s.local.add(&s.inputs, index, local)
	if index >= s.ledger.confirmed+int64(s.config.Window) {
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
		wrong := s.inputs.wrong
		for settled := min(s.inputs.settled(), s.history.next); s.ledger.confirmed < settled; {
			s.ledger.confirm(s.history.before(s.ledger.confirmed + 1).checksum)
		}
		s.inputs.wrong = never
		confirmable := s.finalize()
		s.mu.Unlock()
		if !s.confirmUpTo(confirmable) || wrong >= s.history.next {
			return nil
		}
		if err := s.rollBack(wrong); err != nil {
			return err
		}
	}
}

// finalize moves on to the ticks that all peers have the inputs of, and returns how far the game may be told.
func (s *Session[I, S]) finalize() (confirmable int64) {
	for end := min(s.ledger.confirmed, s.mesh.acknowledged()); s.final < end; s.final++ {
		if s.tape != nil && s.inputs.record(s.tape, s.final) {
			s.restartFeeds()
		}
	}
	if s.moveHold(); s.awaited() != 0 {
		return s.told // This machine may turn out to be the one that was cut off.
	}
	return s.final
}

func (s *Session[I, S]) rollBack(to int64) error {
	h := &s.history
	s.tally.rollbacks, s.tally.reruns = s.tally.rollbacks+1, s.tally.reruns+int(h.next-to)
	h.watchers.Rewinding(to)
	defer h.watchers.Rewound()
	h.game.Restore(&h.before(to).state)
	for tick := to; tick < h.next; tick++ {
		if err := s.run(tick); err != nil {
			return err
		}
	}
	return nil
}

// SetDelay changes [Config].Delay. The change is made a tick at a time, at moments when the input stands
// still, so no press is lost or doubled. If the game is held for want of delay, a predicted input is put in instead.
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

// Leave tells the others, so that they need not wait for a timeout, and lets the loop run free.
// The session makes no further call of the game or of a callback, even if Leave is called from one.
func (s *Session[I, S]) Leave() {
	s.sayGoodbye(quit)
	s.fail(ErrLeft)
}

// Rematch ends the match, puts the game back in its first state, and begins another with the peers that are still
// there. That starts when each has called Rematch too; until then they get the event WantsRematch. Spectators come along.
// It may be called from a callback, but not from the game's Update. It returns the error of a session that has ended.
func (s *Session[I, S]) Rematch() error {
	if s.err != nil {
		return s.err
	}
	s.sayGoodbye(rematching)
	s.mu.Lock()
	s.me.match++
	before, was := s.mesh, s.me
	s.beginRound(nil)
	for i := range (before.everyone() &^ only(before.me)).all() {
		p := &s.mesh.peers[i]
		p.former, p.former.me = before.peers[i].link, &was
		if before.gone.has(i) && before.roster[i].parting != rematching {
			s.mesh.drop(i, quit) // Where it ends is agreed as for any other, as some peer may still take it to be there.
			s.news.changes[i] = s.mesh.roster[i].changes
		}
	}
	s.mu.Unlock()
	return s.rewindToStart()
}

func (s *Session[I, S]) rewindToStart() error {
	s.told = 0
	s.history.startAt(0, &s.history.first)
	return s.loop.SeekTick(0)
}

// copiesOfLastWords makes up for loss, where nothing more will be sent.
const copiesOfLastWords = 3

func (s *Session[I, S]) sayGoodbye(why parting) {
	s.mu.Lock()
	s.mesh.drop(s.config.Peer, why)
	for range copiesOfLastWords {
		s.write()
	}
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	s.endings, s.events = s.endings+1, s.events[:0]
}
