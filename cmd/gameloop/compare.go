package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/compare"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/progress"
)

const (
	// classicWork is what a frame cost in the published figures.
	classicWork = 4 * time.Millisecond
	mostRooms   = 1_000_000
)

type compareCommand struct {
	Rate      gameloop.Rate      `default:"60" help:"Frames a second to aim at, from 1 to 10000."`
	Work      *compare.Work      `placeholder:"4ms" help:"Cost of a frame, or a range such as 2ms-8ms. The default is 4ms, or 0 with --rooms."`
	Load      compare.Load       `default:"none" enum:"none,goroutines,gc,processes" help:"What else keeps the machine busy: ${enum}."`
	Duration  time.Duration      `default:"4s" help:"Time for each contender, up to 1h."`
	Only      []string           `placeholder:"NAME" help:"Race only these, such as gameloop,ticker."`
	Locked    bool               `help:"Lock each loop to a thread, as real games are."`
	Precision gameloop.Precision `default:"balanced" help:"Our setting: balanced, low-power, precise or exclusive."`
	Rooms     *int               `placeholder:"N" help:"Race N server rooms, up to 1000000: the scheduler against a goroutine and Ticker each."`
	JSON      bool               `help:"Print JSON: an array with an object for each contender."`
	Chart     string             `placeholder:"FILE" help:"Draw a chart, as .svg or .png."`
}

func (f *compareCommand) Validate() error {
	switch hz := f.Rate.Hz(); {
	case hz < 1 || hz > 10_000:
		return fmt.Errorf("--rate must be between 1 and 10000 Hz, not %v", f.Rate)
	case f.Duration < compare.Shortest(f.Rate) || f.Duration > time.Hour:
		return fmt.Errorf("--duration must be between %v and 1h at %v, not %v", compare.Shortest(f.Rate), f.Rate, f.Duration)
	case f.Rooms != nil && (*f.Rooms < 1 || *f.Rooms > mostRooms):
		return fmt.Errorf("--rooms must be between 1 and %d, not %d", mostRooms, *f.Rooms)
	case f.Rooms != nil && (f.Locked || f.Precision != gameloop.Balanced):
		return errors.New("--locked and --precision do not apply to --rooms")
	}
	if err := compare.CheckNames(f.Only, f.Rooms != nil); err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	if f.Chart != "" {
		if _, err := compare.ChartFormat(f.Chart); err != nil {
			return fmt.Errorf("--chart: %w", err)
		}
	}
	return checkOutput("--chart", f.Chart, compare.IsChart)
}

func (f *compareCommand) Run(ctx context.Context, c console) error {
	options := compare.Options{
		Rate: f.Rate, Load: f.Load, Duration: f.Duration, Locked: f.Locked, Precision: f.Precision,
		Progress: progress.New(c.err, compare.Steps),
	}
	if self, err := os.Executable(); err == nil {
		options.BusyCommand = []string{self, "burn"}
	}
	if f.Work != nil {
		options.Work = *f.Work
	} else if f.Rooms == nil {
		options.Work = compare.Work{Least: classicWork, Most: classicWork}
	}

	var results []compare.Result
	var err error
	if f.Rooms != nil {
		results, err = compare.RunRooms(ctx, *f.Rooms, f.Only, options)
	} else {
		results, err = compare.Run(ctx, compare.Contenders(f.Only...), options)
	}
	options.Progress.Clear()
	if err != nil {
		return err
	}
	if f.JSON {
		err = writeJSON(c.out, results)
	} else {
		err = compare.WriteTable(c.out, results, options)
	}
	if err != nil {
		return err
	}
	return writeOutput(ctx, f.Chart, func(out io.Writer) error { return compare.Chart(out, f.Chart, results, options) })
}

// burnCommand is a busy process for --load processes.
type burnCommand struct{}

func (burnCommand) Run(c console) error { return compare.Burn(c.in, c.out) }
