package compare

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/quantile"
)

const (
	// warmUp frames are not timed, so that setting a loop up is not counted.
	warmUp = 3

	// mostSamples bounds memory for loops that never wait. Past it, the
	// percentiles are of a uniform sample.
	mostSamples = 1 << 18
)

// A Scene is the ball that every contender moves, the work that a frame costs,
// and the stopwatch.
type Scene struct {
	options Options
	now     func() time.Duration
	costs   *rand.Rand

	// The turn in progress.
	ctx       context.Context //nolint:containedctx // It is only polled, once a frame.
	load      *load
	length    time.Duration
	frames    int
	last, end time.Duration
	began     usage

	// Totals.
	intervals         int64
	errors            []float64 // in microseconds
	shortest, longest time.Duration
	elapsed, ball     time.Duration // the ball's distance is the time that it should have taken
	used              usage
}

func newScene(options Options, now func() time.Duration) *Scene {
	return &Scene{
		options:  options,
		now:      now,
		costs:    rand.New(rand.NewPCG(1, 1)), // Every contender gets the same costs.
		errors:   make([]float64, 0, mostSamples),
		shortest: math.MaxInt64,
	}
}

func (s *Scene) beginTurn(ctx context.Context, length time.Duration, load *load) {
	s.ctx, s.length, s.load, s.frames = ctx, length, load, 0
}

// Period is the time that a frame should take.
func (s *Scene) Period() time.Duration { return s.options.Rate.Period() }

// Frame marks the start of a frame, moves the ball as far as it goes in step,
// and does the frame's work. It returns false when the turn is over.
func (s *Scene) Frame(step time.Duration) bool {
	now := s.now()
	switch s.frames++; {
	case s.frames == warmUp-1:
		s.began = readUsage(s.load)
	case s.frames <= warmUp:
		s.end = now + s.length - s.Period()/2
	default:
		s.record(now-s.last, step)
		if now >= s.end || s.ctx.Err() != nil {
			s.used.add(readUsage(s.load), s.began)
			return false
		}
	}
	s.last = now
	for end := now + s.options.Work.draw(s.costs); now < end; {
		now = s.now()
	}
	return true
}

func (s *Scene) record(interval, step time.Duration) {
	s.intervals++
	s.elapsed += interval
	s.ball += step
	s.shortest, s.longest = min(s.shortest, max(interval, 1)), max(s.longest, interval)
	miss := float64((interval - s.Period()).Abs()) / float64(time.Microsecond)
	if len(s.errors) < mostSamples {
		s.errors = append(s.errors, miss)
	} else if i := rand.Int64N(s.intervals); i < mostSamples {
		s.errors[i] = miss
	}
}

func (s *Scene) result(name string) Result {
	slices.Sort(s.errors)
	elapsed := max(s.elapsed, 1).Seconds()
	return Result{
		Name:       name,
		Frames:     s.intervals,
		MinFPS:     1 / max(s.longest, 1).Seconds(),
		AvgFPS:     float64(s.intervals) / elapsed,
		MaxFPS:     1 / s.shortest.Seconds(),
		P50:        quantile.Of(s.errors, 0.5),
		P90:        quantile.Of(s.errors, 0.9),
		P99:        quantile.Of(s.errors, 0.99),
		CPUPercent: s.used.cpuPercent(),
		Allocs:     s.used.allocsPer(s.intervals),
		Speed:      s.ball.Seconds() / elapsed,
		LoadDone:   s.used.loadRate(),
	}
}
