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
// One goroutine at a time drives it, with Frames, Next, AdvanceTo, Ticks, Due,
// TimeLeft, BeginWait and ReportTicks. Any goroutine may call its other methods,
// also from inside a frame or a tick. Changes apply from the next frame, except
// that Pause, SeekTick and HoldBefore can also end this one's ticks.
type Loop struct {
	// What every frame uses comes first, for package scheduler to prefetch.
	mu    sync.Mutex
	clock Clock

	// Any goroutine writes these, under mu. The driver takes or clears the first three.
	commands    commands
	background  background
	stagesStale atomic.Bool   // settings has changed since configureStages
	pauses      atomic.Uint32 // calls of Pause, so that Ticks can notice one without mu
	barrier     atomic.Int64  // the first tick that may not run, likewise; see placeBarrier
	observers   []*observer   // replaced, never edited
	steering    *steering     // set once, by the first call that needs it

	// The stages, and the frame that they made. Only the driver writes these, under
	// mu, in advance.go, steering.go and configureStages.
	started bool
	frame   Frame
	ended   ending // the frame before
	pacer   pace.Pacer
	flow    gametime.Flow
	slow    meter.SlowFlag

	// The driver also writes these without mu: in ticks.go, and BeginWait.
	stepper   gametime.Stepper
	stopwatch meter.Stopwatch
	ticksRun  atomic.Int64

	meter meter.Meter // under mu; Stats flushes it

	// An ordinary AdvanceTo with no VSync touches nothing below.
	smoothing *smoothing // set once, under mu, by the first settings with VSync
	settings  settings   // any goroutine writes them, under mu
	ranking   ranking    // for Stats

	ticksSkipped int64 // the next tick's index, less ticksRun; a jump or ReportTicks writes it, under mu

	// For Frames and Next.
	sleeper sleeper // set once, under mu, by the first wait on the system clock
	ranging atomic.Bool
	waiting atomic.Bool
}

// smoothing is the stages that only VSync needs. They lie apart from the Loop, so
// that a server's rooms stay small.
type smoothing struct {
	rhythm  smooth.Rhythm
	cadence smooth.Cadence
}

// New returns a loop, or an error that names each bad field of config.
func New(config Config) (*Loop, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	window := cmp.Or(config.StatsWindow, defaultStatsWindow)
	l := &Loop{
		clock:   config.Clock,
		stepper: gametime.NewStepper(),
		meter:   meter.New(window),
		ranking: ranking{buffer: newRankingBuffer(window)},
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
	l.placeBarrier()
	l.announceChange()
	return l, nil
}

// Now reads the loop's clock. Any goroutine may call it.
func (l *Loop) Now() time.Duration { return l.clock.Now() }
