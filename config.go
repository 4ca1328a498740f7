package gameloop

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

const (
	// defaultMaxLag hides a hiccup, yet is too short to play as a fast-forward.
	defaultMaxLag = 250 * time.Millisecond
	longestMaxLag = 24 * time.Hour
	highestSpeed  = 1000

	// defaultStatsWindow is two seconds at 60 FPS, and keeps a loop near 2 KB.
	defaultStatsWindow = 120
	largestStatsWindow = 1 << 16

	widestDisplayLock = 0.1
)

// Config describes a loop. The zero Config is 60 ticks and 60 frames a second
// on the precise system clock.
type Config struct {
	_ struct{}

	// TickRate is the rate of the simulation. The default is 60.
	TickRate Rate

	// FrameRate caps the frames, or is [Unlimited]. The default is the tick
	// rate, or with VSync the display's.
	FrameRate Rate

	// Variable selects a variable timestep: each frame runs one tick, whose Delta is the frame's.
	Variable bool

	// VSync says that the host waits for the display. The loop then finds the
	// display's rhythm and hands out deltas that match what the eye sees.
	VSync bool

	// LowLatency cuts input lag under VSync, by starting each frame as late as it can without missing the
	// display's refresh. See [Loop.SetLowLatency].
	LowLatency bool

	// OnDemand makes frames come only when they are asked for, apart from the first, so that a still picture
	// costs no CPU. See [Loop.RequestFrame] and [Loop.SetOnDemand].
	OnDemand bool

	// MaxLag is the most game time that one frame catches up after a stall, such as a breakpoint. The rest
	// is dropped, which prevents a spiral of death. The default is 250 ms and the limit 24 hours.
	MaxLag time.Duration

	// Clock is the source of time. The default is [SystemClock].
	Clock Clock

	// Precision trades CPU for punctuality on the default clock. It has no
	// effect when Clock is set.
	Precision Precision

	// RefreshHint is the display's nominal rate, if the host knows it. With
	// VSync it shortens the search for the rhythm. A wrong hint does no harm.
	RefreshHint Rate

	// DisplayLock, for emulators and pixel art, is a tolerance from 0 (off) to
	// 0.1. With VSync, a tick rate that close to the refresh rate, or to a whole
	// fraction or multiple of it, runs in step with the display, a little fast
	// or slow. [Stats].DisplaySpeed says by how much.
	DisplayLock float64

	// StatsWindow is how many recent frames [Loop.Stats] describes. The
	// default is 120 and the limit 65,536.
	StatsWindow int
}

func (c *Config) check() error {
	return errors.Join(
		c.TickRate.check("TickRate"),
		checkFrameRate(c.FrameRate),
		checkMaxLag(c.MaxLag),
		c.Precision.check(),
		c.RefreshHint.check("RefreshHint"),
		checkDisplayLock(c.DisplayLock),
		checkRange("StatsWindow", c.StatsWindow, largestStatsWindow),
	)
}

func checkMaxLag(d time.Duration) error { return checkRange("MaxLag", d, longestMaxLag) }

func checkDisplayLock(tolerance float64) error {
	return checkRange("DisplayLock", tolerance, widestDisplayLock)
}

func checkRange[T cmp.Ordered](field string, value, most T) error {
	var zero T
	if value >= zero && value <= most {
		return nil
	}
	return fmt.Errorf("gameloop: %s must be between 0 and %v, not %v", field, most, value)
}
