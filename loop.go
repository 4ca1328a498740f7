package gameloop

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop/internal/wait"
)

// A Loop paces frames and ticks. Make one with [New]; it needs no closing.
//
// One goroutine at a time drives it, with Frames, Next, AdvanceTo, Ticks and
// Due. Any goroutine may call its other methods, also from inside a frame or a
// tick. Changes apply from the next frame.
type Loop struct {
	// What a frame uses comes first, for package scheduler to prefetch.
	mu      sync.Mutex
	changed atomic.Bool   // settings differ from plan
	pauses  atomic.Uint32 // lets Ticks notice a pause without locking
	ticks   atomic.Int64  // taken so far
	clock   Clock

	// The driver's own. Stats reads none of it.
	schedule  schedule
	stepper   stepper
	frame     Frame
	plan      plan
	slow      slowFlag
	onBeat    bool // the next frame, if it is on time, may use keepBeat
	started   bool
	single    bool // the tick now due comes from Step
	halted    bool // a pause ended this frame's ticks
	stopwatch stopwatch

	// Guarded by mu.
	observers []*observer // replaced, never edited
	meter     meter
	display   *display // made when VSync is first set
	sleeper   *wait.Sleeper
	settings  settings

	ranging atomic.Bool
	waiting atomic.Bool
}

// New returns a loop, or an error that names each bad field of config.
func New(config Config) (*Loop, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	l := &Loop{clock: config.Clock, meter: newMeter(cmp.Or(config.StatsWindow, defaultStatsWindow))}
	if l.clock == nil {
		l.clock = SystemClock(config.Precision)
	}
	l.stepper = newStepper()
	_, l.stopwatch.samples = l.clock.(*systemClock)
	l.change(func(s *settings) {
		*s = settings{
			tickRate:    config.TickRate.or(sixty),
			frameRate:   config.FrameRate,
			variable:    config.Variable,
			vsync:       config.VSync,
			maxLag:      cmp.Or(config.MaxLag, defaultMaxLag),
			refreshHint: config.RefreshHint,
			displayLock: config.DisplayLock,
			speed:       1,
		}
	})
	return l, nil
}

// Now reads the loop's clock. Any goroutine may call it.
func (l *Loop) Now() time.Duration { return l.clock.Now() }

// AdvanceTo begins a frame at now, for hosts that own the outer loop. It never
// blocks. If now is too early for the cap it returns false, and the previous
// frame with Delta, RealDelta and Dropped zeroed.
func (l *Loop) AdvanceTo(now time.Duration) (frame Frame, ok bool) {
	// Copied field by field: a wide load of fields just stored stalls the CPU.
	f := &l.frame
	if ok = l.advanceTo(now, wakeUp{}); ok {
		frame.Delta, frame.RealDelta, frame.Dropped = f.Delta, f.RealDelta, f.Dropped
	}
	frame.Index, frame.Time, frame.Alpha, frame.Slow = f.Index, f.Time, f.Alpha, f.Slow
	return frame, ok
}
