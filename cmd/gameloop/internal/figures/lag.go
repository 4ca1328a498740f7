package main

import (
	"errors"
	"image/color"
	"time"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/chart"
	"github.com/gameloop-go/gameloop/looptest"
)

func drawLag(path string) error {
	p := chart.New("A simulated 60 Hz display. The game works for 2 ms a frame, and for 8 in a busy scene.", "seconds", "from reading input to the refresh, ms")
	for _, series := range []struct {
		name string
		low  bool
		ink  color.Color
	}{{"plain vsync", false, chart.Blue}, {"low latency", true, chart.Orange}} {
		points, err := lags(series.low)
		if err != nil {
			return err
		}
		line := &plotter.Line{XYs: points, LineStyle: plotter.DefaultLineStyle}
		line.Color = series.ink
		p.Add(line)
		p.Legend.Add(series.name, line)
	}
	p.Y.Min, p.Y.Max, p.X.Tick.Marker, p.Y.Tick.Marker = 0, 28, chart.EvenTicks(10), chart.EvenTicks(6)
	return p.Save(9*vg.Inch, 3.2*vg.Inch, path)
}

func lags(low bool) (points plotter.XYs, _ error) {
	clock := new(looptest.Clock)
	loop, loopErr := gameloop.New(gameloop.Config{VSync: true, LowLatency: low, Clock: clock})
	screen, screenErr := looptest.NewDisplay(clock, looptest.DisplayConfig{Jitter: 500 * time.Microsecond})
	if err := errors.Join(loopErr, screenErr); err != nil {
		return nil, err
	}
	for frame := range clock.Run(loop, 40*time.Second) {
		began, work := clock.Now(), 2*time.Millisecond
		if began > 10*time.Second && began < 20*time.Second {
			work *= 4
		}
		clock.Advance(work)
		loop.BeginWait()
		points = append(points, plotter.XY{X: began.Seconds(), Y: (screen.Present(frame.Time) - began).Seconds() * 1000})
	}
	return points, nil
}
