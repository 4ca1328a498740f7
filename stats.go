package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/meter"
)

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
	Owed    int64         // ticks that wait to be caught up; see [Loop.SetCatchUp]

	// With VSync, RefreshRate is the last rhythm found in the frames, in Hz, or
	// zero, and Locked says whether deltas follow it now.
	RefreshRate float64
	Locked      bool

	// Delay is how long low latency put off the last frame, and so how much fresher its
	// input was. Missed is the refreshes that pictures have been late by in all, while Locked.
	Delay  time.Duration
	Missed int64

	// DisplaySpeed is 1, or under [Config].DisplayLock the game time that
	// passes in a second of real time. Package audiosync allows for it.
	DisplaySpeed float64
}

// Stats returns the loop's statistics. It allocates nothing, and is cheap
// enough to call on every frame.
func (l *Loop) Stats() Stats {
	var onStack [meter.StackWindow]float32
	buffer := l.ranker.Borrow(onStack[:])
	defer l.ranker.Return()
	s := l.lock()
	sums, lengths := s.meter.Read(), s.meter.CopyLengths(buffer)
	stats := Stats{
		TPS: sums.TPS, TickTime: sums.TickTime, DrawTime: sums.DrawTime, WaitTime: sums.WaitTime,
		Frames: sums.Frames, Ticks: s.ticksRun, Dropped: sums.Dropped, DisplaySpeed: 1,
	}
	if stats.Owed, _ = s.gate.Owed(); s.settings.vsync {
		stats.RefreshRate, stats.Locked = s.display.Rate()
		stats.DisplaySpeed, stats.Delay, stats.Missed = s.cadence.Speed(), s.pacer.Delay(), s.display.Missed()
	}
	l.unlock()
	// Ranking 65,536 frames takes milliseconds, for which no frame should wait.
	r := meter.Rank(lengths)
	stats.FPS, stats.MinFPS, stats.MaxFPS, stats.LowFPS = r.FPS, r.MinFPS, r.MaxFPS, r.LowFPS
	stats.P50, stats.P90, stats.P99 = r.P50, r.P90, r.P99
	return stats
}
