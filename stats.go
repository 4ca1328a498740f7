package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/latency"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/pace"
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

	// An average frame, split as in [Timing]. In a scheduler's room that nothing observes, all of
	// the work of a frame with ticks counts as TickTime.
	TickTime, DrawTime, WaitTime time.Duration

	Frames  int64         // begun in all
	Ticks   int64         // run in all
	Dropped time.Duration // real time given up in all
	Idle    time.Duration // spent on demand with no frame asked for, in all, up to the last frame
	Owed    int64         // ticks that wait to be caught up; see [Loop.SetCatchUp]

	// HeldBy names the [Party] whose hold keeps the next tick from running, and Follows the one whose
	// clock is followed, as in "the game", "a song" or "a rollback session". Each is empty if there is none.
	HeldBy, Follows string

	// With VSync, RefreshRate is the last rhythm found in the frames, in Hz, or
	// zero, and Locked says whether deltas follow it now.
	RefreshRate float64
	Locked      bool

	// Delay is how long low latency put off the last frame, and so how much fresher its
	// input was. Missed is the refreshes that pictures have been late by in all, while Locked.
	Delay  time.Duration
	Missed int64

	// NoDelay says in words why low latency is on and yet does not put off the next frame. Otherwise it is empty.
	NoDelay string

	// DisplaySpeed is 1, or under [Config].DisplayLock the game time that
	// passes in a second of real time. Package audiosync allows for it.
	DisplaySpeed float64
}

// Stats returns the loop's statistics. It allocates nothing, and with the default window
// it is cheap enough to call on every frame.
func (l *Loop) Stats() Stats {
	var onStack [meter.StackWindow]float32
	buffer := l.driver().ranker.Borrow(onStack[:])
	defer l.driver().ranker.Return()
	s := l.lock()
	sums, lengths := s.meter.Read(), s.meter.CopyLengths(buffer)
	stats := Stats{
		TPS: sums.TPS, TickTime: sums.TickTime, DrawTime: sums.DrawTime, WaitTime: sums.WaitTime,
		Frames: s.index + 1, Ticks: s.ticksRun, Dropped: s.dropped, Idle: s.demand.idle,
	}
	stats.Owed, _ = s.stepper.Owed()
	stats.HeldBy, stats.Follows = s.names()
	display, speed := s.display()
	stats.RefreshRate, stats.Locked, stats.DisplaySpeed = display.Rate, display.Locked, speed
	stats.Delay, stats.Missed = display.Delay, display.Missed
	stats.NoDelay = string(s.doubt(display.Doubt))
	l.unlock()
	// Ranking 65,536 frames takes milliseconds, for which no frame should wait.
	r := meter.Rank(lengths)
	stats.FPS, stats.MinFPS, stats.MaxFPS, stats.LowFPS = r.FPS, r.MinFPS, r.MaxFPS, r.LowFPS
	stats.P50, stats.P90, stats.P99 = r.P50, r.P90, r.P99
	return stats
}

// doubt adds the reasons for no delay that the pacer does not know of.
func (s *state) doubt(ofPacer latency.Doubt) latency.Doubt {
	switch {
	case !s.settings.lowLatency:
		return ""
	case s.settings.inputIsEarly:
		return latency.InputIsEarly
	case !s.settings.vsync:
		return latency.NoRhythm
	}
	return ofPacer
}

// display returns what is known of the display, and the speed that a display lock gives game time.
func (s *state) display() (status pace.Status, speed float64) {
	if !s.settings.vsync {
		return pace.Status{}, 1
	}
	return s.vsync.Status(), s.cadence.Speed()
}

// measure counts a frame that begins with so many ticks, and starts its stopwatch.
func (s *state) measure(beat *pace.Beat, frame *Frame, ticks int64, behind bool) {
	s.stopwatch, s.tickTime = meter.Stopwatch{}, 0
	variable := s.inForce.Variable // Such a frame has one tick however long it is.
	s.slowFlag.Add(ticks, behind && !variable, beat.Paced || variable)
	s.slow = s.slowFlag.Raised() && !variable
	if frame.Dropped > 0 || s.dropping {
		s.dropped = exact.AddClamped(s.dropped, frame.Dropped)
		s.shortfall.Add(beat.Elapsed, frame.Dropped)
		s.dropping = s.shortfall.Counting()
	}
}
