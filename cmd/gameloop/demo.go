package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/demo"
	"github.com/gameloop-go/gameloop/internal/recording"
)

const longestDemo = 365 * 24 * time.Hour

type demoCommand struct {
	TickRate  gameloop.Rate  `placeholder:"RATE" help:"Ticks a second, such as 59.94, 60000/1001 or 20ms. The default is 60, or 20 in a window so that the steps show."`
	FrameRate gameloop.Rate  `default:"60" help:"Cap on frames a second, or unlimited."`
	Headless  bool           `help:"Run without a window, as happens anyway when there is no display."`
	Duration  *time.Duration `placeholder:"5s" help:"Stop after this long. The default is 5s without a window, and never with one."`
	JSON      bool           `help:"Print the summary as one JSON object."`
	Record    string         `placeholder:"FILE" help:"Record every frame to a CSV file, for gameloop report."`
}

func (f *demoCommand) Validate() error {
	switch {
	case f.TickRate == gameloop.Unlimited:
		return errors.New("--tick-rate cannot be unlimited")
	case f.Duration != nil && (*f.Duration <= 0 || *f.Duration > longestDemo):
		return fmt.Errorf("--duration must be more than 0 and at most a year, not %v", *f.Duration)
	}
	return checkOutput("--record", f.Record, recording.Begins)
}

func (f *demoCommand) Run(ctx context.Context, c console) error {
	options := demo.Options{TickRate: f.TickRate, FrameRate: f.FrameRate, Headless: f.Headless, Record: f.Record, Status: c.err}
	if f.Duration != nil {
		options.Duration = *f.Duration
	}
	summary, err := demo.Run(ctx, options)
	switch {
	case err != nil && summary.Frames == 0:
		return err
	case f.JSON:
		return errors.Join(err, writeJSON(c.out, summary))
	}
	_, writeErr := io.WriteString(c.out, summary.String())
	return errors.Join(err, writeErr)
}
