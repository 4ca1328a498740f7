package gameloop

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// A Loop paces frames and ticks. Make one with [New]; it needs no closing.
//
// One goroutine at a time drives it, with Frames, Next, AdvanceTo, Ticks and
// Due. Any goroutine may call its other methods, also from inside a frame or a
// tick. Changes apply from the next frame.
type Loop struct {
	// What every frame uses comes first, for package scheduler to prefetch.
	mu    sync.Mutex
	clock Clock

	// Any goroutine writes these, under mu.
	commands    commands
	stagesStale bool          // settings has changed since configureStages
	observers   []*observer   // replaced, never edited
	pauses      atomic.Uint32 // calls of Pause, so that Ticks can notice one without mu

	// Only the driver writes these: in beginFrame and configureStages under mu,
	// and the first three also in runTicks without it.
	ticksRun  atomic.Int64
	stepper   gametime.Stepper
	stopwatch meter.Stopwatch
	started   bool
	frame     Frame
	flow      gametime.Flow
	slow      meter.SlowFlag
	meter     meter.Meter
	pacer     pace.Pacer
	rhythm    smooth.Rhythm
	cadence   smooth.Cadence

	settings settings // any goroutine writes them, under mu
	ranking  ranking  // for Stats

	// For Frames and Next.
	sleeper sleeper // set once, under mu, by the first wait on the system clock
	ranging atomic.Bool
	waiting atomic.Bool
}

// New returns a loop, or an error that names each bad field of config.
func New(config Config) (*Loop, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	window := cmp.Or(config.StatsWindow, defaultStatsWindow)
	l := &Loop{
		clock:       config.Clock,
		stagesStale: true,
		stepper:     gametime.NewStepper(),
		meter:       meter.New(window),
		ranking:     ranking{buffer: newRankingBuffer(window)},
		settings: settings{
			tickRate:    config.TickRate.or(sixty),
			frameRate:   config.FrameRate,
			variable:    config.Variable,
			vsync:       config.VSync,
			maxLag:      cmp.Or(config.MaxLag, defaultMaxLag),
			refreshHint: config.RefreshHint,
			displayLock: config.DisplayLock,
			speed:       1,
		},
	}
	if l.clock == nil {
		l.clock = SystemClock(config.Precision)
	}
	_, l.stopwatch.MaySample = l.clock.(*systemClock)
	return l, nil
}

// Now reads the loop's clock. Any goroutine may call it.
func (l *Loop) Now() time.Duration { return l.clock.Now() }
