package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/examples/server/arena"
	"github.com/gameloop-go/gameloop/netcode"
	"github.com/gameloop-go/gameloop/portable"
	"github.com/gameloop-go/gameloop/scheduler"
)

const (
	mostPlayers = 16
	inputWindow = 256 // ticks
)

// A session is one connection. Its goroutines share only this with the room.
type session struct {
	remote   *netcode.Remote
	latest   chan arena.ToClient // holds one packet: a slow client skips to the newest
	replaced chan struct{}       // closed when its player connects again
	ended    atomic.Bool         // The room looks, so leaving needs no message that could be refused.

	mu     sync.Mutex
	inputs *netcode.Buffer[arena.Input]
}

func newSession(loop *gameloop.Loop) *session {
	s := &session{
		remote: netcode.NewRemote(loop), inputs: netcode.NewBuffer[arena.Input](inputWindow),
		latest: make(chan arena.ToClient, 1), replaced: make(chan struct{}),
	}
	s.inputs.MoveTo(loop.NextTick())
	return s
}

func (s *session) receive(packet arena.ToServer) {
	s.remote.Receive(packet.Stamp)
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, in := range packet.Inputs {
		s.inputs.Put(packet.First+int64(i), in)
	}
}

// input returns no keys for a tick whose input is late.
func (s *session) input(tick gameloop.Tick) arena.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	in, _ := s.inputs.Take(tick.Index)
	return in
}

// A seat keeps a player's place while they are away.
type seat struct {
	arena.Player
	Token string

	session *session
}

// A game is what is saved of a room.
type game struct {
	NextTick     int64
	Seats        []*seat
	LastID       int
	CoinX, CoinY float64
}

// A room's fields are used only by its frames and by functions posted to it.
type room struct {
	game
	loop      *gameloop.Loop
	scheduled *scheduler.Room
	snapshots gameloop.Timer
	rest      func() // is called in a frame that finds it empty
	rests     int
	closed    bool
	forgotten chan struct{} // closed once the lobby no longer has it
}

func (r *room) frame(gameloop.Frame) error {
	for _, s := range r.Seats {
		if s.session != nil && s.session.ended.Load() {
			s.session = nil
		}
	}
	due := false
	for tick := range r.loop.Ticks() {
		r.update(tick)
		due = r.snapshots.Advance(tick) > 0 || due
	}
	if due {
		r.broadcast()
	}
	if r.deserted() {
		r.rest()
	}
	return nil
}

func (r *room) update(tick gameloop.Tick) {
	for _, s := range r.Seats {
		if s.session == nil {
			continue
		}
		s.Update(tick, s.session.input(tick))
		if portable.Hypot(s.X-r.CoinX, s.Y-r.CoinY) < 2*arena.Radius {
			s.Score++
			r.CoinX, r.CoinY = somewhere()
		}
	}
	r.NextTick = tick.Index + 1
}

func somewhere() (x, y float64) {
	return 40 + float64(rand.Float64()*(arena.Width-80)), 60 + float64(rand.Float64()*(arena.Height-100)) //gameloop:ignore Only the server runs this, and sends the result.
}

// broadcast never blocks on a client.
func (r *room) broadcast() {
	snapshot := arena.Snapshot{Tick: r.NextTick - 1, CoinX: r.CoinX, CoinY: r.CoinY}
	present := slices.DeleteFunc(slices.Clone(r.Seats), (*seat).empty)
	for _, s := range present {
		snapshot.Players = append(snapshot.Players, s.Player)
	}
	for _, s := range present {
		select {
		case <-s.session.latest:
		default:
		}
		s.session.latest <- arena.ToClient{Snapshot: snapshot, You: s.ID, Rate: r.loop.TickRate()}
	}
}

func (s *seat) empty() bool { return s.session == nil }

// sit gives a session the seat that its token had, or a new one.
func (r *room) sit(token string, joining *session) error {
	if i := slices.IndexFunc(r.Seats, func(s *seat) bool { return s.Token == token }); i >= 0 {
		if old := r.Seats[i].session; old != nil {
			close(old.replaced)
		}
		r.Seats[i].session = joining
		return nil
	}
	if len(r.Seats) == mostPlayers {
		r.Seats = slices.DeleteFunc(r.Seats, (*seat).empty)
	}
	if len(r.Seats) == mostPlayers {
		return errors.New("the room is full")
	}
	r.LastID++
	x, y := somewhere()
	r.Seats = append(r.Seats, &seat{arena.Player{ID: r.LastID, X: x, Y: y}, token, joining})
	return nil
}

func (r *room) deserted() bool {
	return !slices.ContainsFunc(r.Seats, func(s *seat) bool { return !s.empty() })
}
