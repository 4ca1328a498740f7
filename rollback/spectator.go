package rollback

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/netcode"
)

// A spectator keeps this much input in hand, beyond what its playout needs. Nobody feels its lag.
const spectatorReserve = 100 * time.Millisecond

// ErrHostLeft is what a spectator's Update returns when its host has left or timed out, and it has
// shown all that it got.
var ErrHostLeft = errors.New("rollback: the host has left the match")

// A Spectator watches a match through one peer, its host, and runs only confirmed ticks. Any goroutine
// may call Receive. The one that drives the loop calls the rest.
type Spectator[I, S any] struct {
	loop    *gameloop.Loop
	party   *gameloop.Party
	playout *netcode.Playout
	config  Config[I, S]
	history history[I, S]

	// The driver's.
	started  bool
	told     set // the peers whose leaving the game has heard of
	sentAt   time.Duration
	outgoing outbox
	err      error

	mu       sync.Mutex
	link     link
	inputs   queues[I]
	ends     [mostPlayers]int64 // as in a packet
	next     int64              // as in history
	state    download
	hostLeft bool
	checkAt  int64 // the tick before which the state has checkSum, or zero
	checkSum uint32
}

// NewSpectator watches a match, with the game in its first state. Config is the players', with Peer as the
// host. One who joins after the first 700 ticks is sent the game's state, which must then be one that package
// replay could store, in 1 MiB.
func NewSpectator[I, S any](loop *gameloop.Loop, game gameloop.Simulation[Inputs[I], S], config Config[I, S]) (*Spectator[I, S], error) {
	if err := config.complete(loop, game); err != nil {
		return nil, err
	}
	inputs, err := newQueues[I](config.Players, nil)
	if err != nil {
		return nil, fmt.Errorf("rollback: %w", err)
	}
	if err := loop.SeekTick(0); err != nil {
		return nil, err
	}
	terms := newTerms(&config, loop.TickRate(), inputs.codec.Layout(), game.Checksum())
	s := &Spectator[I, S]{
		loop: loop, party: loop.Party("a spectator"), playout: netcode.NewPlayout(loop), config: config, inputs: inputs,
		history: newHistory(game, loop.TickRate(), config.Players, 1), link: newLink(&terms, aSpectator, config.Peer), sentAt: loop.Now() - time.Hour,
	}
	s.party.KeepAlive()
	s.party.HoldBefore(0)
	return s, nil
}

// Receive takes a packet from the host, and does not keep it. It reports whether it was a good one.
func (s *Spectator[I, S]) Receive(packet []byte) (ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, ok := s.link.open(packet)
	if body == nil {
		return ok
	}
	p, ok := parsePacket(body, s.config.Players)
	if !ok {
		return false
	}
	s.state.take(p.part)
	for player := range s.inputs.players {
		s.ends[player] = max(s.ends[player], p.ticks[player])
	}
	r, before := reader{data: p.runs}, s.inputs.settled()
	for len(r.data) > 0 && !r.failed {
		s.inputs.readRuns(&r, ^set(0), s.next+ringTicks-1)
	}
	if known := s.inputs.settled(); known > before {
		s.playout.Receive(known - 1)
	}
	if s.checkAt <= s.next && len(p.sums) > 0 {
		s.checkAt, s.checkSum = p.sumsFrom, binary.LittleEndian.Uint32(p.sums)
	}
	s.hostLeft = s.hostLeft || p.gone != 0
	return !r.failed
}

// Update keeps the loop just behind the input that has come. Call it in every frame, before the ticks.
// An error ends the watching, and frees the loop.
func (s *Spectator[I, S]) Update(frame gameloop.Frame) error {
	defer s.letGoIfEnded()
	if s.err != nil {
		return s.err
	}
	keepLoop(s.loop, s.party, s.loop.NextTick(), s.history.next, frame.Sought)
	if s.err = s.load(); s.err != nil {
		return s.err
	}
	s.mu.Lock()
	news, changed := s.link.wait(frame.RealDelta)
	known, starts := s.inputs.settled(), s.link.ready() && !s.started
	over := s.hostLeft || s.link.met && s.link.silence >= s.config.Timeout
	if s.err = s.link.failure(); s.loop.Now()-s.sentAt >= longestQuiet/4 || s.err != nil {
		s.write(0)
	}
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)

	if starts {
		s.started = true
		s.tell(Event{Kind: Started, Peer: s.config.Peer})
	}
	if changed {
		s.tell(Event{Kind: news, Peer: s.config.Peer})
	}
	s.party.HoldBefore(known)
	if over {
		s.party.Unfollow()
		if s.history.next >= known {
			s.err = cmp.Or(s.err, ErrHostLeft)
		}
	} else if known > 0 {
		behind := time.Duration(s.playout.Position()*float64(s.history.rate.Period())) - spectatorReserve
		_ = s.party.Follow(gameloop.Target{GameTime: max(behind, 0), ClockTime: s.loop.Now(), JumpBeyond: time.Second}) // The loop's Err has any refusal.
	}
	return s.err
}

func (s *Spectator[I, S]) letGoIfEnded() {
	if s.err != nil {
		s.party.Close()
	}
}

func (s *Spectator[I, S]) tell(event Event) {
	if s.config.OnEvent != nil {
		s.config.OnEvent(event)
	}
}

// load puts the game in a state that the host has sent.
func (s *Spectator[I, S]) load() error {
	s.mu.Lock()
	before := s.state.before
	if !s.state.whole() || before <= s.next {
		s.mu.Unlock()
		return nil
	}
	state, err := decodeState[S](s.state.data)
	for player := range s.inputs.players {
		// The first tick needs the input before it too.
		p := &s.inputs.players[player]
		p.known, s.next = max(p.known, before-1), before
	}
	s.mu.Unlock()
	if err != nil {
		return fmt.Errorf("rollback: the match is under way, and the host cannot send its state: %w", err)
	}
	s.history.game.Restore(state)
	s.history.next = before
	return s.loop.SeekTick(before)
}

func (s *Spectator[I, S]) write(gone set) {
	out := &s.outgoing
	if s.sentAt = s.loop.Now(); !s.link.playing {
		out.add(s.config.Peer, s.link.greeting(out.scratch))
	}
	if s.link.ready() {
		p := packet{gone: gone, got: s.state.progress}
		for player := range s.inputs.players {
			p.ticks[player] = s.inputs.players[player].known
		}
		out.add(s.config.Peer, s.link.seal(p.appendTo(begin(out.scratch), s.config.Players)))
	}
}

// Tick runs the game up to the end of a tick of the loop. After the loop has jumped, that may take many
// of the game's ticks, or none.
func (s *Spectator[I, S]) Tick(tick gameloop.Tick) error {
	defer s.letGoIfEnded()
	for h := &s.history; s.err == nil && h.next <= tick.Index && s.fetch(); {
		index := h.next
		h.run(index)
		if s.config.OnConfirm != nil {
			s.config.OnConfirm(h.confirmed(index))
		}
		s.tellOfLeavers(index)
		s.mu.Lock()
		if s.next = h.next; s.checkAt == h.next && s.checkSum != stir(h.before(h.next).checksum, 0) {
			s.err = fmt.Errorf("rollback: by tick %d the game came out differently here and at the host", index)
		}
		s.mu.Unlock()
	}
	return s.err
}

// fetch gets the inputs of the next tick, if they have come.
func (s *Spectator[I, S]) fetch() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next >= s.inputs.settled() {
		return false
	}
	_ = s.inputs.give(s.next, s.history.row) // Only a prediction can fail.
	for player := range s.history.row {
		s.history.row[player].Left = s.ends[player] > 0 && s.next >= s.ends[player]-1
	}
	return true
}

func (s *Spectator[I, S]) tellOfLeavers(tick int64) {
	var playing set
	for player, owner := range s.config.Owners {
		if !s.history.row[player].Left {
			playing |= 1 << owner
		}
	}
	for peer := range s.config.peers() {
		if !playing.has(peer) && !s.told.has(peer) {
			s.told |= 1 << peer
			s.tell(Event{Kind: Left, Peer: peer, Tick: tick})
		}
	}
}

// Leave frees the spectator's seat at the host, and lets the loop run free.
func (s *Spectator[I, S]) Leave() {
	s.mu.Lock()
	s.write(1)
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	s.err = cmp.Or(s.err, ErrLeft)
	s.party.Close()
}
