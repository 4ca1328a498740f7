package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

const ms = time.Millisecond

// A server is a running scheduler in a synctest bubble.
type server struct {
	*scheduler.Scheduler
	t     *testing.T
	clock gameloop.Clock
	stop  func()

	mu      sync.Mutex
	reports map[string][]error
}

func withServer(t *testing.T, test func(t *testing.T, s *server)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := startServer(t, 0, gameloop.StandardClock())
		defer s.stop()
		test(t, s)
	})
}

func startServer(t *testing.T, workers int, clock gameloop.Clock) *server {
	t.Helper()
	s := &server{t: t, clock: clock, reports: map[string][]error{}}
	var err error
	s.Scheduler, err = scheduler.New(scheduler.Config{Workers: workers, Clock: s.clock, Report: func(room *scheduler.Room, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reports[room.Name()] = append(s.reports[room.Name()], err)
	}})
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- s.Run(ctx) }()
	s.stop = sync.OnceFunc(func() { cancel(); must(t, <-done) })
	synctest.Wait()
	return s
}

// add makes a room that calls onTick, which may be nil, and fails the test if
// it ever runs twice at once.
func (s *server) add(name string, hz float64, onTick func(gameloop.Tick) error) *scheduler.Room {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(hz), Clock: s.clock})
	must(s.t, err)
	var inside atomic.Bool
	room, err := s.Add(name, loop, func(gameloop.Frame) error {
		if inside.Swap(true) {
			s.t.Errorf("room %s is running twice", name)
		}
		defer inside.Store(false)
		for tick := range loop.Ticks() {
			if onTick == nil {
				continue
			}
			if err := onTick(tick); err != nil {
				return err
			}
		}
		return nil
	})
	must(s.t, err)
	return room
}

func (s *server) addMany(count int, onTick func(gameloop.Tick) error) (rooms []*scheduler.Room) {
	for i := range count {
		rooms = append(rooms, s.add(fmt.Sprint(i), 60, onTick))
	}
	return rooms
}

func (s *server) reported(name string) []error {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reports[name]
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantTicks(t *testing.T, want, tolerance int64, rooms ...*scheduler.Room) {
	t.Helper()
	for _, room := range rooms {
		if stats := room.Loop().Stats(); stats.Ticks < want-tolerance || stats.Ticks > want+tolerance || stats.Dropped != 0 {
			t.Fatalf("room %s ran %d ticks and dropped %v; want %d ± %d", room.Name(), stats.Ticks, stats.Dropped, want, tolerance)
		}
	}
}

func sleepFor(d time.Duration) func(gameloop.Tick) error {
	return func(gameloop.Tick) error { time.Sleep(d); return nil }
}

func TestEachRoomKeepsItsOwnRatePauseAndSpeed(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		rooms := map[float64]*scheduler.Room{}
		for _, hz := range []float64{0.1, 1, 20, 59.9, 60, 128, 1000, 20_000} {
			rooms[hz] = s.add("rate", hz, nil)
		}
		paused, fast, changed := s.add("paused", 60, nil), s.add("fast", 60, nil), s.add("changed", 1.0/3600, nil)
		paused.Loop().Pause()
		must(t, fast.Loop().SetSpeed(3))
		time.Sleep(10 * time.Second)
		must(t, changed.Loop().SetTickRate(gameloop.Hz(10)))
		time.Sleep(10 * time.Second)
		for hz, room := range rooms {
			wantTicks(t, int64(hz*20), 2+int64(hz/400), room)
		}
		wantTicks(t, 0, 0, paused)
		wantTicks(t, 3600, 6, fast)
		if ticks := changed.Loop().Stats().Ticks; ticks < 97 || ticks > 101 {
			t.Errorf("%d ticks in the 10 s after a change to 10 Hz", ticks)
		}
	})
}

func TestRoomsAreOnTimeAndEvenlySpread(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		const rooms = 3200
		var mu sync.Mutex
		atOnce := map[time.Duration]int{}
		for _, room := range s.addMany(rooms, func(gameloop.Tick) error {
			mu.Lock()
			defer mu.Unlock()
			atOnce[s.clock.Now()]++
			return nil
		}) {
			room.Loop().Observe(func(frame gameloop.Timing) {
				if frame.Late > 2 || frame.Index > 0 && frame.Ticks != 1 {
					t.Errorf("%+v", frame)
				}
			})
		}
		time.Sleep(250 * ms)
		s.stop()
		for at, count := range atOnce {
			if count > rooms/16 {
				t.Fatalf("%d rooms ticked at %v", count, at)
			}
		}
	})
}

func TestRoomsCanBeAddedAndRemovedFromInsideATick(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		var self, child atomic.Pointer[scheduler.Room]
		victim := s.add("victim", 1, nil)
		self.Store(s.add("parent", 10, func(gameloop.Tick) error {
			victim.Remove()
			self.Load().Remove()
			child.Store(s.add("child", 10, nil))
			return nil
		}))
		<-self.Load().Done()
		<-victim.Done()
		time.Sleep(time.Second)
		wantTicks(t, 1, 0, self.Load())
		wantTicks(t, 9, 1, child.Load())
		if s.Len() != 1 || victim.Err() != nil {
			t.Errorf("%d rooms, error %v", s.Len(), victim.Err())
		}
		if _, err := s.Add("again", victim.Loop(), func(gameloop.Frame) error { return nil }); err != nil {
			t.Errorf("a removed room's loop cannot be added again: %v", err)
		}
	})
}

func explode(gameloop.Tick) error { panic(errors.ErrUnsupported) }

func TestFailedRoomIsRemovedAndReportedAndOthersGoOn(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		failures := []*scheduler.Room{
			s.add("error", 60, func(gameloop.Tick) error { return errors.ErrUnsupported }),
			s.add("panic", 60, explode),
			s.add("exit", 60, func(gameloop.Tick) error { runtime.Goexit(); return nil }),
		}
		over := s.add("over", 60, func(gameloop.Tick) error { return scheduler.ErrFinished })
		others := s.addMany(200, nil)
		time.Sleep(2 * time.Second)
		if <-over.Done(); over.Err() != nil || s.reported("over") != nil {
			t.Errorf("a finished room gave %v", over.Err())
		}
		wantTicks(t, 119, 1, others...)
		for _, room := range failures {
			if got := s.reported(room.Name()); len(got) != 1 || room.Err() == nil || !errors.Is(got[0], room.Err()) {
				t.Errorf("%s: reported %v, Err %v", room.Name(), got, room.Err())
			}
		}
		panicked, ok := errors.AsType[*scheduler.PanicError](failures[1].Err())
		if !ok || !errors.Is(panicked, errors.ErrUnsupported) || !strings.Contains(string(panicked.Stack), "explode") || s.Len() != 200 {
			t.Errorf("%d rooms; the panic was reported as %v", s.Len(), failures[1].Err())
		}
	})
}

func TestShutdownWaitsForTicksInFlight(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		var finished atomic.Bool
		room := s.add("long", 60, func(gameloop.Tick) error { time.Sleep(time.Minute); finished.Store(true); return nil })
		time.Sleep(time.Second)
		s.stop()
		_, err := s.Add("late", room.Loop(), func(gameloop.Frame) error { return nil })
		for _, err := range []error{err, room.Err(), s.Health()} {
			if !errors.Is(err, scheduler.ErrStopped) || !finished.Load() {
				t.Errorf("error %v; the tick finished: %v", err, finished.Load())
			}
		}
		if s.Run(t.Context()) == nil {
			t.Error("Run ran twice")
		}
	})
}

func TestHealthFailsOnlyWhenTickingHasStopped(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		time.Sleep(time.Minute)
		must(t, s.Health())
		s.add("hourly", 1.0/3600, nil)
		time.Sleep(time.Minute)
		must(t, s.Health())

		deadlock := make(chan struct{})
		s.addMany(10, func(gameloop.Tick) error { <-deadlock; return nil })
		for range 6 {
			s.add("gives up", 60, nil).Remove()
			time.Sleep(time.Second)
		}
		if s.Health() == nil {
			t.Error("healthy in a deadlock")
		}
		close(deadlock)
		time.Sleep(time.Second)
		must(t, s.Health())
	})
}

func TestBadInputIsRefused(t *testing.T) {
	for field, config := range map[string]scheduler.Config{"Workers": {Workers: -1}, "SlowAfter": {SlowAfter: -1}, "StoppedAfter": {StoppedAfter: ms}} {
		if _, err := scheduler.New(config); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: %v", field, err)
		}
	}
	withServer(t, func(t *testing.T, s *server) {
		time.Sleep(time.Minute)
		elsewhere, err := gameloop.New(gameloop.Config{Clock: gameloop.StandardClock()})
		must(t, err)
		for cause, loop := range map[string]*gameloop.Loop{"needs a loop": nil, "another clock": elsewhere, "already driven": s.add("first", 60, nil).Loop()} {
			if _, err := s.Add("bad", loop, func(gameloop.Frame) error { return nil }); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}
	})
}

func TestEverySetterFromManyGoroutines(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		rooms := s.addMany(20, nil)
		var users sync.WaitGroup
		for user := range 8 {
			users.Go(func() {
				for i := range 300 {
					loop, rate := rooms[(user+i)%len(rooms)].Loop(), gameloop.Hz(float64(10+i))
					must(t, errors.Join(loop.SetTickRate(rate), loop.SetFrameRate(rate), loop.SetSpeed(2), loop.SetMaxLag(time.Second), s.Health()))
					loop.SetVariable(i%2 == 0)
					loop.SetVSync(i%3 == 0)
					loop.Pause()
					loop.Step()
					loop.Resume()
					loop.Resync()
					loop.Stats()
					room := rooms[(user+i)%len(rooms)]
					room.Sleep()
					must(t, room.Post(room.Wake))
					guest := s.add("guest", 500, sleepFor(time.Duration(i%12)*ms))
					time.Sleep(7 * ms)
					guest.Remove()
				}
			})
		}
		users.Wait()
		time.Sleep(time.Second)
		for _, room := range rooms {
			before := room.Loop().Stats().Ticks
			if time.Sleep(200 * ms); room.Loop().Stats().Ticks == before || s.Len() != len(rooms) {
				t.Fatalf("room %s has stopped, or %d rooms are left", room.Name(), s.Len())
			}
		}
	})
}

func TestRoomsAreSmallAndTicksAllocateNothing(t *testing.T) {
	withServer(t, func(t *testing.T, s *server) {
		const rooms = 2000
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		s.addMany(rooms, nil)
		time.Sleep(time.Second)
		runtime.GC()
		runtime.ReadMemStats(&after)
		if each := (int64(after.HeapAlloc) - int64(before.HeapAlloc)) / rooms; each >= 2300 {
			t.Errorf("a room takes %d bytes", each)
		}
		// Two workers that sleep at once on the standard clock may make a timer.
		if allocs := testing.AllocsPerRun(1, func() { time.Sleep(time.Second) }); allocs > rooms*60/1000 {
			t.Errorf("%v allocations in %d ticks", allocs, rooms*60)
		}
	})
}
