package gameloop

import (
	"sync"
	"time"

	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/smooth"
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

	// DisplaySpeed is 1, or under [Config].DisplayLock the game time that
	// passes in a second of real time. Package audiosync allows for it.
	DisplaySpeed float64
}

// Stats returns the loop's statistics. It allocates nothing, and is cheap
// enough to call on every frame.
func (l *Loop) Stats() Stats {
	var onStack [stackWindow]float32
	buffer := onStack[:]
	if l.ranking.buffer != nil {
		l.ranking.mu.Lock()
		defer l.ranking.mu.Unlock()
		buffer = l.ranking.buffer
	}
	stats, lengths := l.readMeters(buffer)
	// Ranking 65,536 frames takes a millisecond, for which no frame should wait.
	r := meter.Rank(lengths)
	stats.FPS, stats.MinFPS, stats.MaxFPS, stats.LowFPS = r.FPS, r.MinFPS, r.MaxFPS, r.LowFPS
	stats.P50, stats.P90, stats.P99 = r.P50, r.P90, r.P99
	return stats
}

// readMeters is the part of Stats that needs the frame's lock.
func (l *Loop) readMeters(buffer []float32) (stats Stats, lengths []float32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.meter.Read()
	stats = Stats{
		TPS: r.TPS, TickTime: r.TickTime, DrawTime: r.DrawTime, WaitTime: r.WaitTime,
		Frames: r.Frames, Ticks: l.ticksRun.Load(), Dropped: r.Dropped, DisplaySpeed: 1,
	}
	if l.steering != nil {
		stats.Owed = l.steering.gate.OwedTicks()
	}
	if l.settings.vsync {
		rhythm := &l.smoothing.rhythm
		stats.Locked, stats.DisplaySpeed = rhythm.Refresh().Grip == smooth.Locked, l.smoothing.cadence.Speed()
		if period := rhythm.LockedPeriod(); period > 0 {
			stats.RefreshRate = float64(time.Second) / period
		}
	}
	return stats, l.meter.CopyLengths(buffer)
}

// stackWindow is the largest window that is ranked on the stack.
const stackWindow = 128

// A ranking is room to rank a larger window in. Only callers of Stats take its lock.
type ranking struct {
	mu     sync.Mutex
	buffer []float32
}

func newRankingBuffer(window int) []float32 {
	if window <= stackWindow {
		return nil
	}
	return make([]float32, window)
}
