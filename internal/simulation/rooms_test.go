package simulation

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

// A server runs rooms on the virtual time of a synctest bubble, where a hang fails the test.
type server struct {
	t         *rapid.T
	clock     gameloop.Clock
	scheduler *scheduler.Scheduler
	rooms     []*room
}

type room struct {
	*scheduler.Room
	removed       bool
	posted        int32
	ran, saves    atomic.Int32
	drainsInFrame atomic.Bool
	next          int64 // the tick that must come
}

var roomActions = map[string]func(*server, *room){
	"add":       func(s *server, _ *room) { s.add() },
	"sleep":     func(_ *server, r *room) { r.Sleep() },
	"wake":      func(_ *server, r *room) { r.Wake() },
	"pause":     func(_ *server, r *room) { r.Loop().Pause() },
	"resume":    func(_ *server, r *room) { r.Loop().Resume() },
	"on demand": func(s *server, r *room) { r.Loop().SetOnDemand(pick(s.t, "on", true, false)) },
	"request":   func(_ *server, r *room) { r.Loop().RequestFrame(0) },
	"block":     func(_ *server, r *room) { r.post(func() { time.Sleep(100 * ms) }) },
	"remove": func(_ *server, r *room) {
		r.removed = true
		r.Remove()
	},
	"drain in a frame":           func(_ *server, r *room) { r.drainsInFrame.Store(true) },
	"drain in a posted function": func(s *server, r *room) { r.post(s.drainFromInside) },
}

func (s *server) add() {
	r := new(room)
	loop := must(gameloop.New(gameloop.Config{Clock: s.clock}))
	r.Room = must(s.scheduler.Add("room", loop, func(gameloop.Frame) error {
		for tick := range loop.Ticks() {
			if tick.Index != r.next || r.saves.Load() > 0 {
				s.t.Errorf("tick %d ran in place of %d, after %d saves", tick.Index, r.next, r.saves.Load())
			}
			r.next++
		}
		if r.drainsInFrame.Swap(false) {
			s.drainFromInside()
		}
		return nil
	}))
	s.rooms = append(s.rooms, r)
}

func (r *room) post(f func()) {
	err := r.Post(func() {
		f()
		r.ran.Add(1)
	})
	if err == nil {
		r.posted++
	}
}

func (s *server) drainFromInside() {
	if s.scheduler.Drain(context.Background(), nil) == nil {
		s.t.Errorf("a room drained its own scheduler")
	}
}

func (s *server) save(saved *scheduler.Room) error {
	index := slices.IndexFunc(s.rooms, func(r *room) bool { return r.Room == saved })
	s.rooms[index].saves.Add(1)
	return nil
}

func TestEveryRoomIsSavedOnceWhateverCameBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { rapid.SyncTest(t, playRooms) })
}

func playRooms(t *rapid.T) {
	s := &server{t: t, clock: gameloop.StandardClock()}
	s.scheduler = must(scheduler.New(scheduler.Config{Clock: s.clock, Report: func(*scheduler.Room, error) {}}))
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- s.scheduler.Run(ctx) }()

	s.add()
	names := slices.Sorted(maps.Keys(roomActions))
	for range rapid.IntRange(1, 20).Draw(t, "steps") {
		r := s.rooms[rapid.IntRange(0, len(s.rooms)-1).Draw(t, "room")]
		roomActions[pick(t, "action", names...)](s, r)
		time.Sleep(pick(t, "then", 0, 5*ms, 50*ms))
	}

	deadline, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := s.scheduler.Drain(deadline, s.save); err != nil {
		t.Errorf("Drain: %v", err)
	}
	stop()
	<-ended
	for i, r := range s.rooms {
		if saves := r.saves.Load(); saves > 1 || saves == 0 && !r.removed {
			t.Errorf("room %d was saved %d times", i, saves)
		}
		if ran := r.ran.Load(); ran != r.posted {
			t.Errorf("room %d ran %d of %d posted functions", i, ran, r.posted)
		}
	}
}
