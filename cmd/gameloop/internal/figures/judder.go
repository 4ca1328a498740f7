package main

import (
	"image/color"
	"time"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/chart"
	"github.com/gameloop-go/gameloop/looptest"
)

func drawJudder(path string) error {
	p := chart.New("A simulated 59.94 Hz display that wakes the game up to 2 ms late", "frame", "animation error, ms")
	for _, series := range []struct {
		name  string
		vsync bool
		ink   color.Color
	}{{"measured deltas", false, chart.Blue}, {"with VSync set", true, chart.Orange}} {
		points, err := animationErrors(series.vsync)
		if err != nil {
			return err
		}
		line := &plotter.Line{XYs: points, LineStyle: plotter.DefaultLineStyle}
		line.Color = series.ink
		p.Add(line)
		p.Legend.Add(series.name, line)
	}
	p.Y.Min, p.Y.Max, p.X.Tick.Marker = -2.2, 3, chart.TicksAt(40, 80, 120, 160, 200)
	return p.Save(9*vg.Inch, 3.2*vg.Inch, path)
}

func animationErrors(vsync bool) (points plotter.XYs, err error) {
	clock := new(looptest.Clock)
	loop, err := gameloop.New(gameloop.Config{VSync: vsync, FrameRate: gameloop.Unlimited, Clock: clock})
	if err != nil {
		return nil, err
	}
	screen, err := looptest.NewDisplay(clock, looptest.DisplayConfig{Rate: gameloop.Hz(59.94), Jitter: 2 * time.Millisecond})
	if err != nil {
		return nil, err
	}
	var last time.Duration
	for frame := range clock.Run(loop, 4*time.Second) {
		shown := screen.Present(frame.Time)
		if frame.Index > 0 {
			points = append(points, plotter.XY{X: float64(frame.Index), Y: (frame.Delta - (shown - last)).Seconds() * 1000})
		}
		last = shown
	}
	return points, nil
}
