package gameloop

import "time"

// Stats describes a loop's recent frames, as many as [Config].StatsWindow, and
// its totals. Rates are zero until a frame has finished, and never infinite.
type Stats struct {
	_ struct{}

	FPS    float64 // the average: frames over the time that they took
	MinFPS float64 // of the longest frame
	MaxFPS float64 // of the shortest frame
	LowFPS float64 // the 1% low: the rate of the slowest hundredth of frames
	TPS    float64 // ticks run per second of real time

	P50, P90, P99 time.Duration // percentiles of the frame time

	// An average frame, split as in [Timing].
	TickTime, DrawTime, WaitTime time.Duration

	Frames  int64         // begun in all
	Ticks   int64         // run in all
	Dropped time.Duration // real time given up in all

	// With VSync, RefreshRate is the last rhythm found in the frames, in Hz, or
	// zero, and Locked says whether deltas follow it now.
	RefreshRate float64
	Locked      bool

	// DisplaySpeed is 1, or under [Config].DisplayLock the game time that
	// passes in a second of real time: the ratio by which to resample audio.
	DisplaySpeed float64
}

// Stats returns the loop's statistics. It allocates nothing, and is cheap
// enough to call on every frame.
func (l *Loop) Stats() Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	stats := l.meter.read()
	stats.Ticks, stats.DisplaySpeed = l.ticks.Load(), 1
	if l.settings.vsync {
		l.display.describe(&stats)
	}
	return stats
}
