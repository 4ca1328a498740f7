package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

const (
	defaultSlowAfter    = 20 * time.Millisecond
	defaultStoppedAfter = 5 * time.Second
	mostWorkers         = 4096

	// mostSkew tells another clock from this one read a moment later.
	mostSkew = time.Millisecond
)

var (
	// ErrStopped means that Run has ended. Add and Health return it from then
	// on, and it is the Err of every room that was left.
	ErrStopped = errors.New("scheduler: stopped")

	// ErrFinished is returned by a frame to end its own room, as when a match is
	// over. It is like calling Remove: nothing is reported.
	ErrFinished = errors.New("scheduler: room has finished")

	// ErrSlow is reported for a room whose frame has run for longer than
	// SlowAfter. The room is not removed.
	ErrSlow = errors.New("scheduler: room is slow or blocked")

	// ErrBehind is reported, at most every ten seconds, while rooms keep waiting
	// for longer than SlowAfter to be run, as when there is more work than CPU.
	// The room named is only one of them.
	ErrBehind = errors.New("scheduler: room is waiting for its turn")

	// ErrDraining is returned by Add once Drain has been called, and by Post while the room is being saved.
	ErrDraining = errors.New("scheduler: draining")

	// ErrRemoved is returned by Post for a room that has ended, or is ending.
	ErrRemoved = errors.New("scheduler: room has been removed")

	// ErrMailboxFull is returned by Post while 1024 functions wait.
	ErrMailboxFull = errors.New("scheduler: mailbox is full")
)

// Config describes a scheduler. The zero Config suits most servers.
type Config struct {
	_ struct{}

	// Workers is how many rooms run at once, apart from slow or blocked ones. While rooms are
	// late, any idle CPU helps too. The default is GOMAXPROCS.
	Workers int

	// Clock must show the same time as every room's. The default is the system
	// clock, which is also the loops' default.
	Clock gameloop.Clock

	// Report is told of a room that failed, with its error or a [*PanicError],
	// and of one that turned slow, with [ErrSlow] or [ErrBehind]. It may be called from
	// several goroutines at once. The default writes to [slog.Default].
	Report func(room *Room, err error)

	// SlowAfter is how long a frame runs before it is reported. The default is
	// 20 ms; values under 4 ms act as about 4 ms.
	SlowAfter time.Duration

	// StoppedAfter is how long without progress makes Health fail. The default
	// is 5 s and the least 1 s.
	StoppedAfter time.Duration

	// SavesAtOnce is how many rooms Drain saves at a time. The default is 128. A save that has
	// taken a second no longer counts, so that the others get their turn, up to 384 of those.
	SavesAtOnce int
}

// A Scheduler drives rooms. Its methods may be called from any goroutine,
// including from inside a room's frame.
type Scheduler struct {
	config    Config
	clock     gameloop.Clock
	tasks     sync.WaitGroup
	drainTurn chan struct{} // is full during a Drain

	mu       sync.Mutex
	wheel    wheel
	rooms    map[*gameloop.Loop]*Room
	crew     crew
	relay    relay
	watchdog watchdog
	progress time.Duration // when a frame last ended
	unsaved  map[*Room]error
	saves    map[*Room]time.Duration // under way, and since when
	reports  int                     // under way
	quieter  sync.Cond               // a report or a room has ended, or a room has been given up on

	started, draining, stopped bool
}

// New returns a scheduler with no rooms, or an error that names a bad field.
func New(config Config) (*Scheduler, error) {
	switch {
	case config.Workers < 0 || config.Workers > mostWorkers:
		return nil, fmt.Errorf("scheduler: Workers must be between 0 and %d, not %d", mostWorkers, config.Workers)
	case config.SavesAtOnce < 0:
		return nil, fmt.Errorf("scheduler: SavesAtOnce must not be negative, not %d", config.SavesAtOnce)
	case config.SlowAfter < 0:
		return nil, fmt.Errorf("scheduler: SlowAfter must not be negative, not %v", config.SlowAfter)
	case config.StoppedAfter != 0 && config.StoppedAfter < time.Second:
		return nil, fmt.Errorf("scheduler: StoppedAfter must be at least 1s, not %v", config.StoppedAfter)
	}
	config.Workers = cmp.Or(config.Workers, runtime.GOMAXPROCS(0))
	config.SavesAtOnce = cmp.Or(config.SavesAtOnce, defaultSavesAtOnce)
	config.SlowAfter = cmp.Or(config.SlowAfter, defaultSlowAfter)
	config.StoppedAfter = cmp.Or(config.StoppedAfter, defaultStoppedAfter)
	if config.Clock == nil {
		config.Clock = gameloop.SystemClock(gameloop.LowPower)
	}
	if config.Report == nil {
		config.Report = func(room *Room, err error) { slog.Error("game room", "room", room.Name(), "error", err) }
	}
	s := &Scheduler{
		config:    config,
		clock:     config.Clock,
		wheel:     wheel{origin: config.Clock.Now()},
		rooms:     map[*gameloop.Loop]*Room{},
		crew:      crew{alarm: never},
		watchdog:  watchdog{away: map[*Room]absence{}},
		unsaved:   map[*Room]error{},
		saves:     map[*Room]time.Duration{},
		drainTurn: make(chan struct{}, 1),
	}
	s.crew.idle.L, s.quieter.L = &s.mu, &s.mu
	return s, nil
}

// Add makes a room that calls frame for each frame of loop, starting within
// about one period. frame takes the loop's Ticks as usual. The scheduler is now
// the loop's driver; anyone may still steer it. The name is only for reports.
func (s *Scheduler) Add(name string, loop *gameloop.Loop, frame func(gameloop.Frame) error) (*Room, error) {
	if loop == nil || frame == nil {
		return nil, fmt.Errorf("scheduler: room %q needs a loop and a frame function", name)
	}
	before, theirs, now := s.clock.Now(), loop.Now(), s.clock.Now()
	if theirs < before-mostSkew || theirs > now+mostSkew {
		return nil, fmt.Errorf("scheduler: room %q has another clock than the scheduler; give both the same Config.Clock", name)
	}
	room := &Room{scheduler: s, name: name, loop: loop, frame: frame, done: make(chan struct{}), period: loop.FrameRate().Period()}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch other := s.rooms[loop]; {
	case s.stopped:
		return nil, ErrStopped
	case s.draining:
		return nil, ErrDraining
	case other != nil && !other.is(removed):
		return nil, fmt.Errorf("scheduler: the loop of room %q is already driven by room %q", name, other.name)
	case other != nil:
		// Its last frame is still under way, and counts as this room's own.
		other.successor = room
		room.state.Store(running)
	}
	s.rooms[loop] = room
	hook.Of(loop).SetInRoom(true)
	hook.Of(loop).SetWaker(room.reconsider)
	s.file(entry{room, s.wheel.spread(room.period, now)}, now)
	return room, nil
}

// Len returns the number of rooms.
func (s *Scheduler) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.rooms)
}

// Rooms returns the rooms, asleep or not, in no particular order.
func (s *Scheduler) Rooms() []*Room {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.rooms))
}

// Run drives the rooms until ctx ends. Then no more frames begin: it removes every
// room, ends their contexts, and waits for the calls and reports in flight, but not for a room
// that a Drain has given up on. To let rooms save, call [Scheduler.Drain] before ending ctx. Run may be called only once.
func (s *Scheduler) Run(ctx context.Context) error {
	s.mu.Lock()
	if s.started {
		s.mu.Unlock()
		return errors.New("scheduler: Run was already called")
	}
	s.started, s.progress = true, s.clock.Now()
	s.crew.start(ctx)
	s.watchdog.start()
	s.crew.workers = make([]*worker, s.config.Workers)
	for place := range s.crew.workers {
		s.startWorker(ctx, s.crew.hire(place))
	}
	s.mu.Unlock()

	s.watch(ctx)
	s.shutDown()
	return nil
}

func (s *Scheduler) shutDown() {
	s.mu.Lock()
	s.stopped, s.wheel = true, wheel{}
	s.crew.idle.Broadcast()
	rooms := slices.Collect(maps.Values(s.rooms))
	for _, room := range rooms {
		room.stop()
		s.remove(room, ErrStopped)
	}
	for _, room := range rooms {
		for !room.ended() && !room.is(abandoned) {
			s.quieter.Wait()
		}
	}
	stuck := len(s.rooms) > 0
	s.mu.Unlock()
	if !stuck {
		s.tasks.Wait()
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for s.reports > 0 {
		s.quieter.Wait()
	}
}

// Health returns nil while rooms are being ticked, or none is due. It fails
// when Run is not running, or for StoppedAfter no frame has ended though one was
// due, as in a deadlock.
//
// Overload does not fail it, nor do blocked rooms while any other
// ticks, since a restart would end every game to cure neither.
func (s *Scheduler) Health() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch quiet := s.clock.Now() - s.progress; {
	case s.stopped:
		return ErrStopped
	case !s.started:
		return errors.New("scheduler: Run has not been called")
	case quiet > s.config.StoppedAfter && s.heldUp(s.clock.Now()-s.config.StoppedAfter):
		return fmt.Errorf("scheduler: none of %d rooms has ticked for %v", len(s.rooms), quiet.Round(time.Millisecond))
	}
	return nil
}

// heldUp reports whether a room has been due, or in one frame, since before then.
func (s *Scheduler) heldUp(then time.Duration) bool {
	for _, absent := range s.watchdog.away {
		if absent.since < then {
			return true
		}
	}
	return s.wheel.waiting(then, 1) > 0
}

// file queues a room from outside a worker's round. The caller holds mu.
func (s *Scheduler) file(e entry, now time.Duration) {
	if e.due != gone && !s.stopped && s.wheel.add(now, e) < s.crew.alarm {
		s.crew.rouse()
	}
}

// report never lets a slow Report hold up the rooms. The caller holds mu.
func (s *Scheduler) report(r *Room, err error) {
	s.reports++
	s.tasks.Go(func() {
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.reports--
			s.quieter.Broadcast()
		}()
		s.config.Report(r, err)
	})
}
