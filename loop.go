package gameloop

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/wait"
)

// A Loop paces frames and ticks. Make one with [New]; it needs no closing. Most games call only
// [Loop.Frames] and [Loop.Ticks], and the package's overview groups the other methods by job.
//
// One goroutine at a time drives it, with Frames, Next, AdvanceTo, Ticks and
// BeginWait. Any goroutine may call its other methods,
// also from inside a frame or a tick. Changes apply from the next frame, except
// that Pause, SeekTick and HoldBefore can also end this one's ticks.
type Loop struct {
	hookKey
	clock Clock

	mu     sync.Mutex
	locked state // reach it through lock
}

type hookKey = hook.Key[*hooks]

// driver is what waiting and ranking need, which the loop's lock does not guard. The flags catch a
// second driving goroutine.
type driver struct {
	ranging, waiting atomic.Bool

	// One of these is made at the first wait: the sleeper on the system clock.
	sleeper   sleeper
	interrupt *wait.Interrupt

	ranker meter.Ranker // has a lock of its own
}

// A sleeper is a [wait.Sleeper], except in tests.
type sleeper interface {
	Until(ctx context.Context, request wait.Request) error
	Wake()
	Close()
}

// state is what Loop.mu guards. Its methods take no lock, read no clock and call no code of the
// game's. Its own fields are those that every frame touches, so that they share a few cache lines.
type state struct {
	*requests

	requested bool   // the requests have something for the next frame
	observed  bool   // there are observers
	untimed   bool   // ticks are not timed apart from their frame
	slow      bool   // as in the frame under way
	dropping  bool   // time has been dropped of late
	pauses    uint32 // calls of Pause, so that one in a tick shows

	// The three steps.
	pacer   pace.Pacer
	inForce gametime.Settings
	flow    gametime.Flow
	stepper gametime.Stepper

	// What has come of them.
	index     int64 // of the frame under way, or -1
	alpha     float64
	ticksRun  int64
	stopwatch meter.Stopwatch
	tickTime  time.Duration // only the driver touches this, so it may do so without the lock
	slowFlag  meter.SlowFlag
	meter     meter.Meter
}

// lock returns the state, which is the caller's until it calls unlock.
func (l *Loop) lock() *state {
	l.mu.Lock()
	return &l.locked
}

func (l *Loop) driver() *driver { return &l.locked.driver }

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
	l := &Loop{
		clock: config.Clock,
		locked: state{
			requests: &requests{settings: newSettings(&config), commands: commands{first: true}, driver: driver{ranker: meter.NewRanker(window)}},
			pacer:    pace.New(),
			stepper:  gametime.NewStepper(),
			meter:    meter.New(window),
			index:    -1,
		},
	}
	l.hookKey = hook.NewKey((*hooks)(l))
	l.locked.announce(settings{}, exact.Longest)
	return l, nil
}

// Now reads the loop's clock.
func (l *Loop) Now() time.Duration { return l.clock.Now() }

// Err returns a failure that a method had no way to return: the error of a [Clock] that ended
// [Loop.Frames], or a call that was refused. A refusal because the loop follows another clock
// is kept for a second, or until that clock lets go. The end of a context is no failure.
func (l *Loop) Err() error {
	now := l.clock.Now()
	s := l.lock()
	defer l.unlock()
	if s.err == nil && s.steering != nil {
		return s.steering.refusalAt(now)
	}
	return s.err
}
