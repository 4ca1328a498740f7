package compare

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/quantile"
	"github.com/gameloop-go/gameloop/internal/wait"
)

const (
	// Rooms start and settle before each turn is timed, so turns are longer.
	roomSettling   = 500 * time.Millisecond
	roomTurnLength = 2 * time.Second
)

// RoomFigures are the extra results of a race of rooms.
type RoomFigures struct {
	Rooms        int     `json:"rooms"`
	DroppedTicks int64   `json:"dropped_ticks"`
	BytesPerRoom float64 `json:"bytes_per_room"` // heap and stacks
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
		timed := newWindow(options.Duration/time.Duration(rounds), load.readClocks, load.othersAllocs)
		if err := race.takeTurn(ctx, newArena(rooms, options, timed)); err != nil {
			return nil, fmt.Errorf("%s: %w", race.name, err)
		}
	}
	var results []Result
	for _, race := range races {
		results = append(results, race.result(options.Rate))
	}
	return results, nil
}

func memoryInUse() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc + memory.StackInuse)
}

func (r *roomRace) takeTurn(ctx context.Context, a *arena) error {
	turn, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-a.window.closed:
			stop()
		case <-turn.Done():
		}
	}()

	before := memoryInUse()
	err := r.run(turn, a, func() {
		r.figures.BytesPerRoom = max(r.figures.BytesPerRoom, (memoryInUse()-before)/float64(len(a.rooms)))
		a.window.openAt(wait.Now() + roomSettling + 2*a.options.Rate.Period())
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	r.used.add(a.window.ended, a.window.began)
	r.collect(a)
	return nil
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
		LoadDone:    r.used.loadRate(),
		RoomFigures: &r.figures,
	}
	if r.longest > 0 {
		result.MinFPS, result.MaxFPS = 1/r.longest.Seconds(), 1/r.shortest.Seconds()
	}
	return result
}
