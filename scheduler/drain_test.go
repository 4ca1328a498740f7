package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

func (s *server) drainWithin(d time.Duration, save func(*scheduler.Room) error) error {
	ctx, cancel := context.WithTimeout(s.t.Context(), d)
	defer cancel()
	return s.Drain(ctx, save)
}

func saveNothing(*scheduler.Room) error { return nil }

// A gauge has the most calls that were under way at once.
type gauge struct {
	mu        sync.Mutex
	now, most int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += n
	g.most = max(g.most, g.now)
}

func TestDrainSavesABoundedNumberAtATimeAndReportsNothing(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		rooms := s.addMany(1500, nil)
		rooms[0].Sleep()
		var files gauge
		var saved sync.Map
		must(t, s.Drain(t.Context(), func(room *scheduler.Room) error {
			files.add(1)
			defer files.add(-1)
			saved.Store(room, room.Loop().NextTick())
			time.Sleep(80 * ms)
			if err := room.Post(func() {}); !errors.Is(err, scheduler.ErrDraining) {
				return fmt.Errorf("a post during the save gave %w", err)
			}
			return nil
		}))
		for _, room := range rooms {
			if tick, _ := saved.Load(room); tick != room.Loop().NextTick() || len(s.reported(room.Name())) > 0 || room.Context().Err() == nil {
				t.Fatalf("room %s was saved at %v, and ran to %d, with %v", room.Name(), tick, room.Loop().NextTick(), s.reported(room.Name()))
			}
		}
		if _, err := s.Add("new", rooms[0].Loop(), func(gameloop.Frame) error { return nil }); !errors.Is(err, scheduler.ErrDraining) || files.most != 128 || s.Len() > 0 {
			t.Errorf("Add gave %v, after %d saves at once", err, files.most)
		}
		if s.stop(); !errors.Is(s.Drain(t.Context(), nil), scheduler.ErrStopped) {
			t.Error("a drain after Run seemed to succeed")
		}
	})
}

func TestAnUnsavedRoomStaysUntilItIsSavedOrGivenUp(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		var breaks atomic.Bool
		broken := s.add("broken", 60, func(gameloop.Tick) error { return map[bool]error{true: errors.ErrUnsupported}[breaks.Load()] })
		rooms := []*scheduler.Room{s.add("full disk", 60, nil), s.add("panics", 60, nil), s.add("exits", 60, nil)}
		if err := s.drainWithin(0, saveNothing); !errors.Is(err, context.DeadlineExceeded) || len(s.Unsaved()) != 4 {
			t.Errorf("with no time: %v", err)
		}
		breaks.Store(true)
		<-broken.Done()
		err := s.Drain(t.Context(), func(room *scheduler.Room) error {
			switch room.Name() {
			case "panics":
				panic("no")
			case "exits":
				runtime.Goexit()
			}
			return errors.New("the disk is full")
		})
		for _, want := range []string{"4 rooms", `"broken": unsupported`, `"full disk": the disk is full`, `"panics": panic: no`, `"exits"`} {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("no %q in %v", want, err)
			}
		}
		time.Sleep(time.Second)
		wantTicks(t, 60, 1, rooms...)
		must(t, rooms[0].Post(func() {}))
		if err := s.Drain(t.Context(), saveNothing); !errors.Is(err, errors.ErrUnsupported) || len(s.Unsaved()) != 1 || s.Len() > 0 {
			t.Errorf("the second time: %v", err)
		}
		broken.Remove()
		must(t, s.Drain(t.Context(), saveNothing))
	})
}

func TestStuckRoomsAndSavesKeepNoOtherFromItsTurn(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		var files gauge
		var first atomic.Pointer[scheduler.Room]
		release := make(chan struct{})
		for range 600 {
			first.CompareAndSwap(nil, s.add("in a frame", 60, func(gameloop.Tick) error { <-release; return nil }))
		}
		for range 300 {
			s.add("in its save", 60, nil)
		}
		s.addMany(500, nil)
		time.Sleep(time.Second)
		told := first.Load().Context()
		err := s.drainWithin(10*time.Second, func(room *scheduler.Room) error {
			files.add(1)
			defer files.add(-1)
			if room.Name() == "in its save" {
				<-room.Context().Done()
				return room.Context().Err()
			}
			return nil
		})
		if !errors.Is(err, context.DeadlineExceeded) || len(s.Unsaved()) != 900 || told.Err() == nil || !strings.Contains(err.Error(), "a frame or a posted function had not returned") {
			t.Errorf("%d unsaved: %v", len(s.Unsaved()), err)
		}
		close(release)
		must(t, s.Drain(t.Context(), func(room *scheduler.Room) error { return room.Context().Err() }))
	})
}

func TestStuckSavesAreBoundedToo(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		var files gauge
		for _, room := range s.addMany(1000, nil) {
			room.Sleep()
		}
		save := func(*scheduler.Room) error { files.add(1); time.Sleep(time.Minute); files.add(-1); return nil }
		if s.drainWithin(20*time.Second, save) == nil || s.drainWithin(time.Hour, save) != nil || files.most != 512 {
			t.Errorf("%d at once, and %d unsaved", files.most, len(s.Unsaved()))
		}
	})
}

func TestRunReturnsOnceDrainHasGivenUpOnAStuckRoom(t *testing.T) {
	for name, giveUp := range map[string]func(*server, *scheduler.Room){
		"at its deadline": func(s *server, _ *scheduler.Room) { _ = s.drainWithin(time.Second, saveNothing) },
		"with no time":    func(s *server, _ *scheduler.Room) { _ = s.drainWithin(0, saveNothing) },
		"with no save":    func(s *server, _ *scheduler.Room) { _ = s.drainWithin(time.Second, nil) },
		"with a successor": func(s *server, room *scheduler.Room) {
			room.Remove()
			_, _ = s.Add("next", room.Loop(), func(gameloop.Frame) error { return nil })
			_ = s.drainWithin(time.Second, saveNothing)
		},
		"that removed itself": func(s *server, _ *scheduler.Room) { _ = s.drainWithin(time.Second, saveNothing) },
		"by Remove": func(s *server, room *scheduler.Room) {
			time.AfterFunc(time.Second, room.Remove)
			must(s.t, s.Drain(s.t.Context(), saveNothing))
		},
		"never": func(*server, *scheduler.Room) {},
	} {
		withServer(t, func(t *testing.T, s *server) {
			self := make(chan *scheduler.Room, 1)
			room := s.add("stuck", 60, func(gameloop.Tick) error {
				if room := <-self; name == "that removed itself" {
					room.Remove()
				}
				time.Sleep(time.Hour)
				return nil
			})
			self <- room
			told, began := room.Context(), time.Now()
			time.Sleep(time.Second)
			giveUp(s, room)
			if s.stop(); (time.Since(began) > time.Minute) != (name == "never") || told.Err() == nil {
				t.Errorf("%s: Run returned after %v", name, time.Since(began))
			}
			<-room.Done()
		})
	}
}

func TestARoomPlaysOnAfterItsCallWasGivenUp(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		blocked, saved := s.add("blocked", 60, nil), s.add("saved", 60, nil)
		blocked.Sleep()
		next := make(chan error, 1)
		must(t, blocked.Post(func() { <-blocked.Context().Done() }))
		must(t, blocked.Post(func() { next <- blocked.Context().Err() }))
		_ = s.drainWithin(time.Second, func(*scheduler.Room) error { time.Sleep(2 * time.Second); return errors.ErrUnsupported })
		must(t, <-next)
		_ = s.drainWithin(2*time.Second, nil)
		if ticks := saved.Loop().Stats().Ticks; ticks < 55 {
			t.Errorf("after its save failed, a room ran %d ticks", ticks)
		}
	})
}

func TestDrainWithNoSaveWaitsForMatchesToEnd(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		room := s.add("match", 60, func(tick gameloop.Tick) error { return map[int64]error{599: scheduler.ErrFinished}[tick.Index] })
		if err := s.drainWithin(time.Second, nil); !strings.Contains(fmt.Sprint(err), "still playing") {
			t.Errorf("got %v", err)
		}
		must(t, s.Drain(t.Context(), nil))
		wantTicks(t, 600, 0, room)
	})
}

// A tally is what a generated run knows of a room.
type tally struct {
	*scheduler.Room
	period, awake   time.Duration
	wokeAt          time.Time
	asleep, givenUp bool
	accepted        int
	fails           atomic.Bool

	// The room's own.
	ran, ranWhenSaved, saves int
	ticksWhenSaved           int64
}

func TestNoTickPostOrRoomIsLostInAnyRun(t *testing.T) {
	runs := uint64(200)
	if testing.Short() {
		runs = 20
	}
	for seed := range runs {
		withServer(t, func(t *testing.T, s *server) {
			g := &generated{server: s, random: rand.New(rand.NewPCG(seed, 0))}
			for range 60 {
				g.act()
				time.Sleep(time.Duration(g.random.Int64N(int64(120 * ms))))
			}
			g.drains.Wait()
			g.checkTicks(seed)
			err := s.drainWithin(time.Minute, g.save)
			unsaved := s.Unsaved()
			s.stop()
			if (err == nil) != (len(unsaved) == 0) {
				t.Errorf("seed %d: %d are unsaved, and Drain gave %v", seed, len(unsaved), err)
			}
			for _, r := range g.rooms {
				var unrun *scheduler.UnrunError
				if !errors.As(r.Err(), &unrun) {
					unrun = new(scheduler.UnrunError)
				}
				saved := r.saves == 1 && r.ranWhenSaved == r.ran && r.ticksWhenSaved == r.Loop().NextTick()
				reported := unsaved[r.Room] != nil || errors.Is(errors.Join(s.reported(r.Name())...), errors.ErrUnsupported)
				if r.ran+unrun.Posts != r.accepted || r.saves > 0 && !saved || !saved && !reported && !r.givenUp {
					t.Fatalf("seed %d: %+v ended with %v", seed, r, r.Err())
				}
			}
		})
	}
}

type generated struct {
	*server
	random *rand.Rand
	rooms  []*tally
	byRoom sync.Map
	drains sync.WaitGroup
	tries  atomic.Int64
}

func (g *generated) save(room *scheduler.Room) error {
	try := g.tries.Add(1)
	if time.Sleep(time.Duration(try%5) * 100 * ms); try%3 == 0 {
		return errors.New("the disk is full")
	}
	found, _ := g.byRoom.Load(room)
	r := found.(*tally)
	r.saves, r.ranWhenSaved, r.ticksWhenSaved = r.saves+1, r.ran, room.Loop().NextTick()
	return nil
}

func (g *generated) addRoom() {
	r, hz := new(tally), []float64{1, 20, 60, 144}[g.random.IntN(4)]
	loop, _ := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(hz), Clock: g.clock})
	loop.AdvanceTo(loop.Now()) // Its time counts from here.
	r.period, r.wokeAt = loop.TickRate().Period(), time.Now()
	room, err := g.Add(fmt.Sprint(len(g.rooms)), loop, func(gameloop.Frame) error {
		for range loop.Ticks() {
		}
		return map[bool]error{true: errors.ErrUnsupported}[r.fails.Load()]
	})
	if r.Room = room; err == nil {
		g.rooms = append(g.rooms, r)
		g.byRoom.Store(room, r)
	}
}

func (r *tally) setAsleep(asleep bool) {
	if !r.asleep {
		r.awake += time.Since(r.wokeAt)
	}
	r.wokeAt, r.asleep = time.Now(), asleep
	if r.Wake(); asleep {
		r.Sleep()
	}
}

func (g *generated) act() {
	action := g.random.IntN(40)
	if len(g.rooms) == 0 || action < 6 {
		g.addRoom()
		return
	}
	switch r, length := g.rooms[g.random.IntN(len(g.rooms))], time.Duration(g.random.Int64N(int64(400*ms))); {
	case action < 20:
		r.setAsleep(!r.asleep)
	case action < 36:
		for range 1 + g.random.IntN(5) {
			if r.Post(func() { time.Sleep(length); r.ran++ }) == nil {
				r.accepted++
			}
		}
	case action == 36:
		r.fails.Store(true)
	case action == 37:
		r.givenUp = true
		r.Remove()
	default:
		g.drains.Go(func() { _ = g.drainWithin(length, g.save) })
	}
}

// checkTicks wakes the rooms that remain, and lets them settle.
func (g *generated) checkTicks(seed uint64) {
	for _, r := range g.rooms {
		r.setAsleep(false)
	}
	time.Sleep(20 * time.Second)
	for _, r := range g.rooms {
		r.setAsleep(false)
		stats := r.Loop().Stats()
		if off := r.awake - time.Duration(stats.Ticks)*r.period - stats.Dropped; r.Context().Err() == nil && (off < -3*ms || off > 2*r.period+ms) {
			g.t.Errorf("seed %d: room %s was awake for %v, and has %+v", seed, r.Name(), r.awake, stats)
		}
	}
}

func TestDrainFromARoomsOwnCodeRefusesAtOnce(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		errs := make(chan error, 2)
		drain := func() { errs <- s.Drain(t.Context(), func(*scheduler.Room) error { return nil }) }
		room := s.add("drains", 60, func(tick gameloop.Tick) error {
			if tick.Index == 0 {
				drain()
			}
			return nil
		})
		must(t, room.Post(drain))
		for range 2 {
			if err := <-errs; err == nil || !strings.Contains(err.Error(), "another goroutine") {
				t.Errorf("got %v", err)
			}
		}
	})
}
