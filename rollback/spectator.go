package rollback

import (
	"cmp"
	"errors"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/netcode"
)

const (
	// A spectator keeps this much input in hand, beyond what its playout needs. Nobody feels its lag.
	spectatorReserve = 100 * time.Millisecond

	// One that is further behind than this skips ahead.
	furthestBehind = time.Second
)

// ErrHostLeft is what Update returns when the peer that was sending the match has left or timed out.
// A spectator first shows all that it got.
var ErrHostLeft = errors.New("rollback: the host has left the match")

// A Spectator watches a match through one peer, its host, and runs only confirmed ticks. Any goroutine
// may call Receive and Progress. The one that drives the loop calls the rest.
type Spectator[I, S any] struct {
	replica[I, S]
	playout *netcode.Playout

	// The driver's.
	started, missed bool
	unheard         time.Duration
	absent          set // the peers whose leaving the game has heard of

	// Under the lock.
	link       link
	follower   follower[I, S]
	hostLeft   bool
	rematch    int64 // the host's number of the match, once that is higher
	catchingUp bool
}

// NewSpectator watches a match, with the game in its first state. Config is the players', with Peer as the host.
// It may join at any time. It is sent the game's state if that can be stored in 1 MiB, and otherwise all inputs so far.
func NewSpectator[I, S any](loop *gameloop.Loop, game gameloop.Simulation[Inputs[I], S], config Config[I, S]) (*Spectator[I, S], error) {
	s := new(Spectator[I, S])
	if err := s.setUp(loop, game, config, aSpectator, "a spectator"); err != nil {
		return nil, err
	}
	s.beginMatch()
	return s, nil
}

func (s *Spectator[I, S]) beginMatch() {
	s.link, s.follower, s.playout = newLink(&s.me, s.config.Peer), follower[I, S]{replica: &s.replica}, netcode.NewPlayout(s.loop)
	s.me.match, s.started, s.told, s.absent = s.rematch, false, 0, 0
	for _, peer := range s.config.Absent {
		s.absent |= only(peer)
	}
}

// Receive takes a packet from the host, and does not keep it. It reports whether it was a good one.
func (s *Spectator[I, S]) Receive(packet []byte) (ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, ok := s.link.open(packet, s.config.Players)
	if !ok {
		g, ok := s.me.read(packet)
		return ok && s.greeted(&g)
	}
	s.link.silence, s.hostLeft = 0, s.hostLeft || p.role == goodbye
	before := s.follower.known()
	s.follower.hear(&s.link, &p)
	if known := s.follower.known(); known > before && known >= s.follower.live {
		s.playout.Receive(known - 1)
	}
	return true
}

func (s *Spectator[I, S]) greeted(g *greeting) (ok bool) {
	if g.match != s.me.match {
		s.rematch = max(s.rematch, g.match)
		return true
	}
	if s.link.interrupted && g.nonce != s.link.theirs && g.echo == s.me.nonce { // The host has come back as a new session.
		s.link = newLink(&s.me, s.config.Peer)
	}
	return s.link.hear(g)
}

// Progress returns how far the spectator has come in catching up with the match, from 0 to 1.
func (s *Spectator[I, S]) Progress() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.follower.began && !s.catchingUp {
		return 1
	}
	return s.follower.progress()
}

// Update keeps the loop just behind the input that has come. Call it in every frame, before the ticks.
// An error ends the watching, and frees the loop.
func (s *Spectator[I, S]) Update(frame gameloop.Frame) error {
	if s.err != nil {
		return s.err
	}
	s.keepLoop(s.loop.NextTick(), frame.Sought)
	s.fail(s.follower.begin())
	s.mu.Lock()
	s.watchLink(frame.RealDelta)
	known, live := s.follower.known(), s.follower.live
	over := s.hostLeft || s.rematch > s.me.match || s.link.met && s.link.silence >= s.config.Timeout
	if s.fail(s.link.failure()); s.loop.Now()-s.sentAt >= longestQuiet/4 || s.err != nil {
		s.write(s.follower.request())
	}
	s.catchingUp = live-s.history.next > int64(furthestBehind/s.history.rate.Period())+int64(s.config.Window)
	catchingUp := s.catchingUp
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)

	switch {
	case s.err != nil:
	case over && s.history.next >= known:
		s.endMatch()
	case catchingUp:
		s.party.HoldBefore(0)
		s.party.Unfollow()
		s.fail(s.follower.catchUp(live - int64(spectatorReserve/s.history.rate.Period())))
		s.noteAbsences()
		s.seekToNext()
	default:
		s.steer(known, over)
	}
	s.tell()
	return s.err
}

func (s *Spectator[I, S]) watchLink(passed time.Duration) {
	host := s.config.Peer
	s.follower.silence += min(passed, longestFrame)
	if news, changed := s.link.wait(passed); changed {
		s.note(Event{Kind: news, Peer: host})
	}
	if s.link.ready() && !s.started {
		s.started = true
		s.note(Event{Kind: Started, Peer: host})
	}
	if s.unheard += min(passed, longestFrame); !s.started && !s.missed && s.unheard >= missingAfter && s.me.match == 0 {
		s.missed = true
		s.note(Event{Kind: Missing, Peer: host, For: host})
	}
}

func (s *Spectator[I, S]) steer(known int64, over bool) {
	if s.loop.NextTick() < s.history.next-int64(s.config.Window) {
		s.seekToNext()
	}
	s.party.HoldBefore(known)
	position := s.playout.Position()
	if over || position == 0 {
		s.party.Unfollow()
		return
	}
	behind := time.Duration(position*float64(s.history.rate.Period())) - spectatorReserve
	_ = s.party.Follow(gameloop.Target{GameTime: max(behind, 0), ClockTime: s.loop.Now(), JumpBeyond: furthestBehind}) // The loop's Err has any refusal.
}

func (s *Spectator[I, S]) seekToNext() {
	if s.err == nil && s.loop.NextTick() != s.history.next {
		s.fail(s.loop.SeekTick(s.history.next))
	}
}

// endMatch goes on to the host's rematch, if there is one.
func (s *Spectator[I, S]) endMatch() {
	s.mu.Lock()
	goesOn := s.rematch > s.me.match
	if goesOn {
		s.beginMatch()
	}
	s.mu.Unlock()
	if !goesOn {
		s.fail(ErrHostLeft)
		return
	}
	s.party.HoldBefore(0)
	s.party.Unfollow()
	s.history.startAt(0, &s.history.first)
	s.seekToNext()
}

func (s *Spectator[I, S]) fail(err error) {
	if s.err = cmp.Or(s.err, err); s.err != nil {
		s.party.Close()
	}
}

// write greets a host that has fallen silent too, as that may have freed the seat.
func (s *Spectator[I, S]) write(p packet) {
	s.sentAt, s.link.asking = s.loop.Now(), s.link.asking || s.link.interrupted
	if s.link.greet(&s.outgoing, s.config.Peer, toPlay); s.link.ready() {
		s.outgoing.addSealed(s.config.Peer, &s.link, &p)
	}
}

// Tick runs the game up to the end of a tick of the loop. After the loop has jumped, that may take many
// of the game's ticks, or none.
func (s *Spectator[I, S]) Tick(tick gameloop.Tick) error {
	for goesOn := true; goesOn && s.err == nil && s.history.next <= tick.Index; {
		var err error
		goesOn, err = s.follower.step()
		s.fail(err)
		s.noteAbsences()
		s.tell()
	}
	return s.err
}

// noteAbsences notes who has left or come back, as of the last tick that has run.
func (s *Spectator[I, S]) noteAbsences() {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.history.next - 1
	for player, peer := range s.config.Owners {
		p := &s.inputs.players[player]
		if s.err != nil || !s.follower.began || last < 0 || p.at(last).left == s.absent.has(peer) {
			continue
		}
		if s.absent ^= only(peer); s.absent.has(peer) {
			s.note(Event{Kind: Left, Peer: peer, Tick: min(p.leftAt, last)})
		} else {
			s.note(Event{Kind: Joined, Peer: peer, Tick: last})
		}
	}
}

// Leave frees the spectator's seat at the host, and lets the loop run free.
func (s *Spectator[I, S]) Leave() {
	s.mu.Lock()
	s.write(packet{role: goodbye})
	s.mu.Unlock()
	s.outgoing.flush(s.config.Send)
	s.endings, s.events = s.endings+1, s.events[:0]
	s.fail(ErrLeft)
}
