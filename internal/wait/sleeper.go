// Package wait sleeps precisely: on the system's best timer until shortly
// before a deadline, then spinning for the rest. docs/performance.md has the
// reasons and the measurements.
package wait

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// mostAlarms leaves the process's descriptors to its sockets and files,
	// however many goroutines sleep. The rest use Go's timers.
	mostAlarms = 128

	// retryEvery is the number of sleeps before asking again for a system
	// timer that was refused.
	retryEvery = 256

	// longestNap keeps timer values within every system's range.
	longestNap = time.Hour
)

var openAlarms atomic.Int32

// An alarm blocks one goroutine.
type alarm interface {
	// sleep returns after about d, or sooner once ring is called. It must not
	// block if rung is set, which it checks after arming. When crowded is set,
	// Go's scheduler may be too busy to notice a system timer.
	sleep(d time.Duration, rung *atomic.Bool, crowded bool) error
	ring()
	close()
}

// A Sleeper sleeps for one goroutine at a time. It opens nothing until it
// sleeps, and if it is dropped without Close, the collector closes it.
type Sleeper struct {
	bell   *bell
	margin margin
	open   func() (alarm, error)
	retry  int
	done   <-chan struct{} // of the context being watched
}

// A bell is the part of a Sleeper that a context's callback holds on to, kept
// apart so that a long-lived context does not keep the Sleeper alive.
type bell struct {
	rung atomic.Bool

	mu      sync.Mutex
	alarm   alarm
	system  bool
	unwatch func() bool
}

// NewSleeper returns a Sleeper on the system's best timer.
func NewSleeper() *Sleeper {
	s := &Sleeper{bell: new(bell), open: openSystemAlarm}
	runtime.AddCleanup(s, (*bell).close, s.bell)
	return s
}

// Until sleeps until Now reaches t, ctx ends or Wake is called. Signals do not
// end it early.
func (s *Sleeper) Until(ctx context.Context, t time.Duration, spin Spin) error {
	defer runtime.KeepAlive(s)
	now := Now()
	if t <= now {
		return ctx.Err()
	}
	s.watch(ctx)
	wake := t - s.margin.before(t-now, spin)
	slept := now < wake
	for ; now < wake; now = Now() {
		if err := ctx.Err(); err != nil || s.bell.rung.Swap(false) {
			return ctx.Err()
		}
		s.nap(min(wake-now, longestNap))
	}
	if slept {
		s.margin.learn(now-wake, spin)
	}
	for Now() < t && !s.bell.rung.Load() {
	}
	if s.bell.rung.Load() && Now() < t {
		s.bell.rung.Store(false)
	}
	return ctx.Err()
}

// Wake ends the sleep in progress, or else the next one. Any goroutine may call it.
func (s *Sleeper) Wake() { s.bell.ring() }

// Close releases the timer. The Sleeper may be used again.
func (s *Sleeper) Close() {
	s.bell.close()
	s.done, s.retry = nil, 0
}

// watch registers once for each context, as doing so allocates.
func (s *Sleeper) watch(ctx context.Context) {
	if ctx.Done() == s.done {
		return
	}
	s.done = ctx.Done()
	b := s.bell
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stopWatching()
	if s.done != nil {
		b.unwatch = context.AfterFunc(ctx, b.ring)
	}
}

func (s *Sleeper) nap(d time.Duration) {
	b := s.bell
	if !b.system {
		if s.retry == 0 {
			s.retry = retryEvery
			s.openAlarm()
		}
		s.retry--
	}
	if err := b.alarm.sleep(d, &b.rung, s.margin.crowded()); err != nil {
		b.replace(newGoAlarm(), false)
		s.retry = retryEvery
	}
}

// openAlarm falls back on Go's timers where the system's is missing or refused.
func (s *Sleeper) openAlarm() {
	if openAlarms.Add(1) <= mostAlarms {
		if a, err := s.open(); err == nil {
			s.bell.replace(a, true)
			return
		}
	}
	openAlarms.Add(-1)
	if s.bell.alarm == nil {
		s.bell.replace(newGoAlarm(), false)
	}
}

func (b *bell) ring() {
	b.rung.Store(true)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.alarm != nil {
		b.alarm.ring()
	}
}

func (b *bell) replace(a alarm, system bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.alarm != nil {
		b.alarm.close()
	}
	if b.system {
		openAlarms.Add(-1)
	}
	b.alarm, b.system = a, system
}

func (b *bell) close() {
	b.replace(nil, false)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stopWatching()
}

func (b *bell) stopWatching() {
	if b.unwatch != nil {
		b.unwatch()
		b.unwatch = nil
	}
}
