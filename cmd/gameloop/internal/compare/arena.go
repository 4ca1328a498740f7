package compare

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/wait"
	"github.com/gameloop-go/gameloop/scheduler"
)

// The stopwatch costs as much as an empty tick, so it times only this many
// rooms, evenly chosen. Every room's ticks are counted.
const mostTimedRooms = 1024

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
	window  *window
}

// tick runs one tick that was due at due, after missed others were lost.
func (r *room) tick(due time.Duration, missed int64) {
	if r.arena.window.admits(due) {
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
	var ready, running sync.WaitGroup
	gate := make(chan struct{})
	var stopped atomic.Bool // Cheaper than a select, to be fair to the Ticker.
	period, origin := a.options.Rate.Period(), time.Now()
	offset := wait.Now() - time.Since(origin)
	ready.Add(len(a.rooms))
	for i := range a.rooms {
		running.Go(func() {
			ticker := time.NewTicker(period)
			defer ticker.Stop()
			ready.Done()
			<-gate
			time.Sleep(period * time.Duration(i) / time.Duration(len(a.rooms)))
			ticker.Reset(period)
			for last := time.Now(); !stopped.Load() && !a.window.over.Load(); {
				due := <-ticker.C // A Ticker sends the time at which it was due.
				a.rooms[i].tick(offset+due.Sub(origin), max(int64((due.Sub(last)+period/2)/period)-1, 0))
				last = due
			}
		})
	}
	// started collects garbage, which never finishes among overloaded Tickers.
	ready.Wait()
	started()
	close(gate)
	<-ctx.Done()
	stopped.Store(true)
	running.Wait()
	return nil
}

func newArena(rooms int, options Options, timed *window) *arena {
	a := &arena{options: options, window: timed, rooms: make([]room, rooms)}
	for i := range a.rooms {
		a.rooms[i].arena = a
	}
	watched := min(rooms, mostTimedRooms)
	samples := int(min(options.Duration, 2*roomTurnLength)/options.Rate.Period()) + 64
	for i := range watched {
		a.rooms[i*rooms/watched].watch = &roomWatch{lateness: make([]float32, 0, min(samples, 4096)), shortest: time.Hour}
	}
	return a
}
