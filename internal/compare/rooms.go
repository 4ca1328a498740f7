package compare

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/quantile"
	"github.com/gameloop-go/gameloop/internal/wait"
	"github.com/gameloop-go/gameloop/scheduler"
)

const (
	// Rooms start and settle before each turn is timed, so turns are longer.
	roomSettling   = 500 * time.Millisecond
	roomTurnLength = 2 * time.Second

	// The stopwatch costs as much as an empty tick, so it times only this many
	// rooms, evenly chosen. Every room's ticks are counted.
	mostTimedRooms = 1024
)

// RoomFigures are the extra results of a race of rooms.
type RoomFigures struct {
	Rooms        int     `json:"rooms"`
	DroppedTicks int64   `json:"dropped_ticks"`
	BytesPerRoom float64 `json:"bytes_per_room"` // heap and stacks
}

// A room is the same for both contenders: it counts its ticks and does their work.
type room struct {
	arena  *arena
	ticks  int64
	missed int64
	watch  *roomWatch // nil unless it is timed

	// On the scheduler.
	loop            *gameloop.Loop
	origin, dropped time.Duration
}

type roomWatch struct {
	lateness          []float32
	last              time.Duration
	shortest, longest time.Duration
}

type arena struct {
	options Options
	rooms   []room
	timing  atomic.Bool
}

// tick runs one tick that was due at due, after missed others were lost.
func (r *room) tick(due time.Duration, missed int64) {
	if r.arena.timing.Load() {
		r.ticks++
		r.missed += missed
		if w := r.watch; w != nil {
			w.record(due)
		}
	}
	if work := r.arena.options.Work; work.Most > 0 {
		for end := wait.Now() + work.Least + rand.N(work.Most-work.Least+1); wait.Now() < end; {
		}
	}
}

func (w *roomWatch) record(due time.Duration) {
	now := wait.Now()
	if len(w.lateness) > 0 {
		w.shortest, w.longest = min(w.shortest, max(now-w.last, 1)), max(w.longest, now-w.last)
	}
	w.last, w.lateness = now, append(w.lateness, float32(max(now-due, 0))/float32(time.Microsecond))
}

// onScheduler runs the rooms until ctx ends.
func onScheduler(ctx context.Context, a *arena, started func()) error {
	s, err := scheduler.New(scheduler.Config{Report: func(*scheduler.Room, error) {}})
	if err != nil {
		return err
	}
	for i := range a.rooms {
		loop, err := gameloop.New(gameloop.Config{TickRate: a.options.Rate})
		if err != nil {
			return err
		}
		r := &a.rooms[i]
		r.loop = loop
		if _, err := s.Add("", loop, r.frame); err != nil {
			return err
		}
	}
	started()
	return s.Run(ctx)
}

// frame holds each tick to its place on a fixed grid from the room's start.
func (r *room) frame(frame gameloop.Frame) error {
	if frame.Index == 0 {
		r.origin = r.loop.Due() - r.loop.TickRate().Period()
	}
	r.origin += frame.Dropped
	r.dropped += frame.Dropped
	for tick := range r.loop.Ticks() {
		var missed int64
		if r.dropped > 0 {
			missed, r.dropped = int64(r.dropped/tick.Delta), r.dropped%tick.Delta
		}
		r.tick(r.origin+tick.Time, missed)
	}
	return nil
}

// onTickers gives each room a goroutine and a Ticker, at evenly spread phases.
func onTickers(ctx context.Context, a *arena, started func()) error {
	var running sync.WaitGroup
	var stopped atomic.Bool // Cheaper than a select, to be fair to the Ticker.
	period, origin := a.options.Rate.Period(), time.Now()
	offset := wait.Now() - time.Since(origin)
	for i := range a.rooms {
		running.Go(func() {
			time.Sleep(period * time.Duration(i) / time.Duration(len(a.rooms)))
			ticker := time.NewTicker(period)
			defer ticker.Stop()
			for last := time.Now(); !stopped.Load(); {
				due := <-ticker.C // A Ticker sends the time at which it was due.
				a.rooms[i].tick(offset+due.Sub(origin), max(int64((due.Sub(last)+period/2)/period)-1, 0))
				last = due
			}
		})
	}
	started()
	<-ctx.Done()
	stopped.Store(true)
	running.Wait()
	return nil
}

// A roomRace is one contender's totals.
type roomRace struct {
	name     string
	run      func(ctx context.Context, a *arena, started func()) error
	figures  RoomFigures
	ticks    int64
	used     usage
	lateness []float64

	shortest, longest time.Duration
}

// RunRooms races the scheduler against a goroutine and a Ticker for each room.
func RunRooms(ctx context.Context, rooms int, only []string, options Options) ([]Result, error) {
	races := slices.DeleteFunc([]*roomRace{{name: tickerName, run: onTickers}, {name: ourName, run: onScheduler}},
		func(r *roomRace) bool { return !chosen(r.name, only) })
	load, err := startLoad(ctx, options.Load, options.BusyCommand)
	if err != nil {
		return nil, err
	}
	defer load.stop()

	rounds := max(int(options.Duration/max(roomTurnLength, Shortest(options.Rate))), 1)
	for turn := range rounds * len(races) {
		race := races[turn%len(races)]
		options.Progress.Set(int64(Steps*turn/(rounds*len(races))), fmt.Sprintf("%-18s", race.name))
		if err := race.takeTurn(ctx, newArena(rooms, options), options.Duration/time.Duration(rounds), load); err != nil {
			return nil, fmt.Errorf("%s: %w", race.name, err)
		}
	}
	var results []Result
	for _, race := range races {
		results = append(results, race.result(options.Rate))
	}
	return results, nil
}

func newArena(rooms int, options Options) *arena {
	a := &arena{options: options, rooms: make([]room, rooms)}
	for i := range a.rooms {
		a.rooms[i].arena = a
	}
	timed := min(rooms, mostTimedRooms)
	samples := int(min(options.Duration, 2*roomTurnLength)/options.Rate.Period()) + 64
	for i := range timed {
		a.rooms[i*rooms/timed].watch = &roomWatch{lateness: make([]float32, 0, min(samples, 4096)), shortest: time.Hour}
	}
	return a
}

func memoryInUse() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc + memory.StackInuse)
}

func (r *roomRace) takeTurn(ctx context.Context, a *arena, length time.Duration, load *load) error {
	turn, stop := context.WithCancel(ctx)
	defer stop()
	pause := func(d time.Duration) { _ = gameloop.StandardClock().SleepUntil(ctx, d) } // ctx is checked at the end.

	before := memoryInUse()
	started, done := make(chan struct{}), make(chan error, 1)
	go func() {
		done <- r.run(turn, a, func() {
			r.figures.BytesPerRoom = max(r.figures.BytesPerRoom, (memoryInUse()-before)/float64(len(a.rooms)))
			close(started)
		})
	}()
	select {
	case <-started:
	case err := <-done:
		return err
	}
	pause(roomSettling + 2*a.options.Rate.Period())
	began := readUsage(load)
	a.timing.Store(true)
	pause(length)
	a.timing.Store(false)
	r.used.add(readUsage(load), began)
	stop()
	if err := <-done; err != nil {
		return err
	}
	r.collect(a)
	return ctx.Err()
}

func (r *roomRace) collect(a *arena) {
	r.figures.Rooms = len(a.rooms)
	for _, room := range a.rooms {
		r.ticks += room.ticks
		r.figures.DroppedTicks += room.missed
		if w := room.watch; w != nil {
			for _, late := range w.lateness {
				r.lateness = append(r.lateness, float64(late))
			}
			if r.longest = max(r.longest, w.longest); r.shortest == 0 || w.shortest < r.shortest {
				r.shortest = w.shortest
			}
		}
	}
}

func (r *roomRace) result(rate gameloop.Rate) Result {
	slices.Sort(r.lateness)
	perRoom := float64(r.ticks) / float64(r.figures.Rooms) / r.used.real.Seconds()
	result := Result{
		Name:        r.name,
		Frames:      r.ticks,
		AvgFPS:      perRoom,
		P50:         quantile.Of(r.lateness, 0.5),
		P90:         quantile.Of(r.lateness, 0.9),
		P99:         quantile.Of(r.lateness, 0.99),
		CPUPercent:  r.used.cpuPercent(),
		Allocs:      r.used.allocsPer(r.ticks),
		Speed:       perRoom / rate.Hz(),
		RoomFigures: &r.figures,
	}
	if r.longest > 0 {
		result.MinFPS, result.MaxFPS = 1/r.longest.Seconds(), 1/r.shortest.Seconds()
	}
	return result
}
