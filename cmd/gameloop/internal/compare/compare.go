// Package compare races game loops against each other in real time. Every
// contender is timed by the same stopwatch, outside it.
package compare

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/progress"
	"github.com/gameloop-go/gameloop/internal/wait"
)

const (
	// Short turns spread the machine's moods evenly over the contenders.
	turnLength      = time.Second
	leastTurnFrames = 4
)

// Options describes a race.
type Options struct {
	Rate      gameloop.Rate
	Work      Work
	Load      Load
	Duration  time.Duration // for each contender
	Locked    bool          // run each on a goroutine locked to its thread
	Precision gameloop.Precision

	// BusyCommand runs a process that spins until its standard input closes.
	BusyCommand []string
	Progress    *progress.Bar
}

// A Contender is one way to write a loop. Run calls Scene.Frame for each frame,
// until that returns false.
type Contender struct {
	Name string
	Run  func(ctx context.Context, scene *Scene) error
}

// A Result is what the stopwatch saw of one contender. In a race of rooms the
// percentiles are of lateness, and the frame rates are those of single rooms.
type Result struct {
	Name   string  `json:"name"`
	Frames int64   `json:"frames"`
	MinFPS float64 `json:"min_fps"`
	AvgFPS float64 `json:"avg_fps"`
	MaxFPS float64 `json:"max_fps"`

	// How far the time between two frames was from the period.
	P50 float64 `json:"p50_us"`
	P90 float64 `json:"p90_us"`
	P99 float64 `json:"p99_us"`

	CPUPercent float64 `json:"cpu_percent"` // of one core, for the whole process
	Allocs     float64 `json:"allocs_per_frame"`
	Speed      float64 `json:"speed"` // game time over real time

	// LoadDone is the units of work that the load got done in a second.
	LoadDone float64 `json:"load_per_second"`

	*RoomFigures
}

// CheckNames refuses a name that is not in a race of loops, or of rooms.
func CheckNames(names []string, rooms bool) error {
	known := []string{tickerName, ourName}
	if !rooms {
		known = nil
		for _, c := range Contenders() {
			known = append(known, c.Name)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no contender %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Steps is the total for Options.Progress.
const Steps = 1000

// Shortest is the least time in which frames at rate can be timed.
func Shortest(rate gameloop.Rate) time.Duration {
	return (leastTurnFrames*rate.Period() + time.Millisecond - 1).Truncate(time.Millisecond)
}

// Run gives the contenders turns, round after round, until each has had its time.
func Run(ctx context.Context, contenders []Contender, options Options) ([]Result, error) {
	load, err := startLoad(ctx, options.Load, options.BusyCommand)
	if err != nil {
		return nil, err
	}
	defer load.stop()

	scenes := make([]*Scene, len(contenders))
	for i := range scenes {
		scenes[i] = newScene(options, wait.Now)
	}
	rounds := max(int(options.Duration/max(turnLength, Shortest(options.Rate))), 1)
	for round := range rounds {
		for place := range contenders {
			i := (place + round) % len(contenders)
			options.Progress.Set(int64(Steps*(round*len(contenders)+place)/(rounds*len(contenders))), fmt.Sprintf("%-18s", contenders[i].Name))
			if err := takeTurn(ctx, contenders[i], scenes[i], options.Duration/time.Duration(rounds), load); err != nil {
				return nil, fmt.Errorf("%s: %w", contenders[i].Name, err)
			}
		}
	}
	results := make([]Result, len(contenders))
	for i, scene := range scenes {
		results[i] = scene.result(contenders[i].Name)
	}
	return results, nil
}

func takeTurn(ctx context.Context, contender Contender, scene *Scene, length time.Duration, load *load) error {
	done := make(chan error)
	go func() {
		if scene.options.Locked {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
		}
		scene.beginTurn(ctx, length, load)
		done <- contender.Run(ctx, scene)
	}()
	if err := <-done; err != nil {
		return err
	}
	return ctx.Err()
}
