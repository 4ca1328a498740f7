package smooth

import (
	"math"

	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	// The drift is taken over about slideMemory frames, each of which adds at most
	// steepest times the noise, so that no single step makes a slide.
	slideMemory = 32
	steepest    = 2

	// In units of noise: the drift that begins a slide, and that at which it has ended.
	beginDrift, endDrift = 4, 2

	// It takes so many timestamps in a row off the line. Those of a host that is only late now and then come back to it.
	slideStreak = 6

	// Only a line with this score is trusted over the timestamps.
	slideScore = 100

	// A slide that is longer or steeper than this is a new rate.
	longestSlide = 900
	widestSlide  = 0.08
)

// A slide is a spell in which starts drift off the line while the display keeps its pace.
// It happens where pictures queue: the GPU is a little slow and the queue drains, or it fills again.
type slide struct {
	drift  float32        // the sum of recent intervals' excess over whole periods
	slope  float32        // its mean, as a share of the period
	shift  estimate.Shift // of the timestamps from the line
	frames int16          // that it has lasted, or zero
}

// add takes an interval, and reports whether it is part of a slide. Only if may can one begin.
func (s *slide) add(interval, noise float64, l *line, may bool) bool {
	excess := interval - nearestCount(interval, l.period)*l.period
	s.drift += float32(clamp(excess, -steepest*noise, steepest*noise)) - s.drift/slideMemory
	s.slope += (float32(clamp(excess/l.period, -2*widestSlide, 2*widestSlide)) - s.slope) / (slideMemory / 2)
	drift := float64(s.drift) / noise
	s.shift.Add(l.offset+excess > noise, l.offset+excess < -noise)
	begins := may && s.shift.Length() >= slideStreak && drift >= beginDrift
	switch {
	case s.frames == 0 && !begins:
	case s.frames >= slideMemory && math.Abs(drift) < endDrift:
		s.frames = 0
		l.move()
	default:
		s.frames++
	}
	return s.frames > 0
}

// drains reports whether starts are falling behind.
func (s *slide) drains() bool { return s.frames > 0 && s.drift > 0 }

// couldSlide reports whether a slide would account for intervals that are usually so long.
func couldSlide(interval, period float64) bool { return math.Abs(interval/period-1) < widestSlide }

// isNewRate reports whether the slide has turned out to be one.
func (s *slide) isNewRate() bool {
	return s.frames == longestSlide || s.frames > 0 && math.Abs(float64(s.slope)) > widestSlide
}
