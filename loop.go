package gameloop

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop/internal/display"
	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/latency"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/smooth"
	"github.com/gameloop-go/gameloop/internal/stage"
	"github.com/gameloop-go/gameloop/internal/wait"
)

// A Loop paces frames and ticks. Make one with [New]; it needs no closing. Most games call only
// [Loop.Frames] and [Loop.Ticks], and the package's overview groups the other methods by job.
//
// One goroutine at a time drives it, with Frames, Next, AdvanceTo, Ticks,
// BeginWait and EndFrame. Any goroutine may call its other methods,
// also from inside a frame or a tick. Changes apply from the next frame, except
// that Pause, SeekTick and HoldBefore can also end this one's ticks.
type Loop struct {
	clock  Clock
	driver driver
	ranker meter.Ranker // has a lock of its own

	mu     sync.Mutex
	locked state // reach it through lock
}

// driver is what only the driving goroutine touches. The flags catch a second one.
type driver struct {
	ranging, waiting atomic.Bool

	// One of these is made at the first wait: the sleeper on the system clock.
	sleeper   sleeper
	interrupt *wait.Interrupt
}

// A sleeper is a [wait.Sleeper], except in tests.
type sleeper interface {
	Until(ctx context.Context, request wait.Request) error
	Wake()
	Close()
}

// state is what Loop.mu guards. Its methods take no lock, read no clock and call no
// code of the game's.
type state struct {
	// What has been asked for.
	settings  settings
	stale     bool // the stages have yet to hear of a change to settings
	changedAt time.Duration
	inForce   stage.Settings
	commands  commands
	steering  steering
	effects   effects
	sleep     sleep
	observers []*observer // replaced, never edited
	byEngine  bool        // an Engine runs the ticks

	// The stages, in their order. The pointers are set once they are needed, which keeps 500 bytes
	// out of each of a server's rooms.
	display  *display.Display
	pacer    pace.Pacer
	cadence  *smooth.Cadence
	follower gametime.Follower
	stepper  gametime.Stepper
	gate     gametime.Gate
	latency  *latency.Estimator
	slow     meter.SlowFlag
	reach    meter.Reach
	meter    meter.Meter

	stopwatch meter.Stopwatch // of the frame under way

	// What has come of it.
	last       lastFrame
	ticksRun   int64
	pauses     uint32 // calls of Pause, so that one in a tick shows
	background background
	err        error
	napping    interface{ Wake() } // while the driver waits
}

// lock returns the state, which is the caller's until it calls unlock.
func (l *Loop) lock() *state {
	l.mu.Lock()
	return &l.locked
}

func (l *Loop) unlock() { l.mu.Unlock() }

// New returns a loop, or an error that names each bad field of config.
func New(config Config) (*Loop, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	if config.Clock == nil {
		config.Clock = SystemClock(config.Precision)
	}
	window := cmp.Or(config.StatsWindow, defaultStatsWindow)
	l := &Loop{clock: config.Clock, ranker: meter.NewRanker(window), locked: state{
		settings: settings{
			frameRate: config.FrameRate, refreshHint: config.RefreshHint, lowLatency: config.LowLatency,
			timeSettings: timeSettings{
				tickRate: config.TickRate.or(sixty), speed: 1, slowMotion: 1, maxLag: cmp.Or(config.MaxLag, defaultMaxLag),
				variable: config.Variable, vsync: config.VSync, displayLock: config.DisplayLock,
			},
		},
		steering: steering{holdBefore: gametime.NoHold, hitStopBefore: gametime.NoHold},
		pacer:    pace.New(),
		stepper:  gametime.NewStepper(),
		meter:    meter.New(window),
		last:     lastFrame{index: -1}, commands: commands{kind: first},
	}}
	l.locked.announce(settings{}, exact.Longest)
	return l, nil
}

// Now reads the loop's clock.
func (l *Loop) Now() time.Duration { return l.clock.Now() }

// Err returns the last failure that a method had no way to return: the error of a
// [Clock] that ended [Loop.Frames], or a call that was refused. The end of a context is
// no failure.
func (l *Loop) Err() error {
	defer l.unlock()
	return l.lock().err
}
