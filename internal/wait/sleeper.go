// Package wait sleeps precisely, in up to three stages: parked on the system's
// best timer until shortly before the deadline; then, on Linux, in a short
// kernel sleep, whose lateness is far steadier; then spinning for what is left.
// docs/performance.md has the reasons and the measurements.
package wait

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// retryEvery is the number of sleeps before asking again for a system
	// timer that was refused.
	retryEvery = 256

	// longestNap keeps timer values within every system's range.
	longestNap = time.Hour

	// holdSlice keeps a kernel sleep quick to cancel.
	holdSlice = time.Millisecond

	// A CPU wakes most steadily from a sleep too short for a deep idle state,
	// or for a hypervisor to give the core away.
	lastHold = 200 * time.Microsecond

	// With more than this many precise sleepers for each P, their last stages
	// would delay each other by more than they gain, so all simply park.
	sleepersPerP = 2
)

var preciseSleepers atomic.Int32

// A Sleeper sleeps for one goroutine at a time. It opens nothing until it
// sleeps, and if it is dropped without Close, the collector closes it.
type Sleeper struct {
	bell         *bell
	lead, margin margin
	crowding     crowding
	sidestep     sidestep
	open         func() (alarm, error)
	retry        int
	done         <-chan struct{} // of the context being watched
}

// NewSleeper returns a Sleeper on the system's best timer.
func NewSleeper() *Sleeper {
	s := &Sleeper{bell: new(bell), open: openSystemAlarm, crowding: crowding{until: &crowdedUntil, cpu: processCPU}}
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
	// Only in a synctest bubble does the time have no monotonic reading.
	if wall := time.Now(); wall == wall.Round(0) && wall.Year() < 2100 { //nolint:staticcheck // Equal ignores that reading.
		panic("gameloop: the system clock cannot sleep inside testing/synctest; use gameloop.StandardClock")
	}
	s.watch(ctx)
	procs := int32(1)
	if spin = spin.usable(); spin != NoSpin {
		procs = int32(runtime.GOMAXPROCS(0))
		defer preciseSleepers.Add(-1)
		if preciseSleepers.Add(1) > sleepersPerP*procs {
			spin = NoSpin
		}
	}
	holds, crowded := spin.lead != nil, s.crowding.crowded(now)
	if holds && !crowded && cpus.contended(now) {
		spin = NoSpin
	}
	keep := holds && crowded && procs > 1 && keeping.CompareAndSwap(false, true)
	if keep {
		defer keeping.Store(false)
	}

	spinFrom := t - s.margin.before(t-now, spin.spin)
	lead := s.lead.before(t-now, spin.lead)
	if keep {
		lead = crowdedLead
	}
	if !s.park(ctx, spinFrom-lead, spin.lead) || !s.holdUntil(ctx, spinFrom, keep) {
		return ctx.Err()
	}
	now = Now()
	s.margin.learn(now-spinFrom, spin.spin)
	s.crowding.learn(now, now-spinFrom)
	if holds && !crowded {
		cpus.learn(now, now-t)
	}
	s.spinUntil(now, t)
	return ctx.Err()
}

func (s *Sleeper) woken(ctx context.Context) bool { return ctx.Err() != nil || s.bell.rung.Swap(false) }

// park reports whether it reached t without being woken. So does holdUntil.
func (s *Sleeper) park(ctx context.Context, t time.Duration, lead *budget) bool {
	for now := Now(); now < t; {
		if s.woken(ctx) {
			return false
		}
		s.nap(min(t-now, longestNap), s.crowding.crowded(now))
		if now = Now(); now >= t {
			s.lead.learn(now-t, lead)
		}
	}
	return true
}

func (s *Sleeper) holdUntil(ctx context.Context, t time.Duration, keep bool) bool {
	for now := Now(); now < t; now = Now() {
		if s.woken(ctx) {
			return false
		}
		if keep && t-now > holdSlice {
			s.crowding.renew(now)
		}
		if left := t - Now(); left > 0 && !hold(nextHold(left)) {
			return s.park(ctx, t, nil)
		}
	}
	return true
}

func (s *Sleeper) spinUntil(now, t time.Duration) {
	if now >= t {
		s.sidestep.learn(0)
		return
	}
	for ; now < t; now = Now() {
		if s.bell.rung.Load() {
			s.bell.rung.Store(false)
			return
		}
	}
	s.sidestep.learn(now - t)
}

// Sidestep returns what to add to regular deadlines, so that they stop
// colliding with the kernel's tick. It is under 100 µs.
func (s *Sleeper) Sidestep() time.Duration { return s.sidestep.offset }

// nextHold cuts what is left into kernel sleeps of which the last is short.
func nextHold(left time.Duration) time.Duration {
	if left > lastHold*3/2 {
		left -= lastHold
	}
	return min(left, holdSlice)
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

func (s *Sleeper) nap(d time.Duration, crowded bool) {
	b := s.bell
	if !b.system {
		if s.retry == 0 {
			s.retry = retryEvery
			b.open(s.open)
		}
		s.retry--
	}
	if err := b.alarm.sleep(d, &b.rung, crowded); err != nil {
		b.replace(newGoAlarm(), false)
		s.retry = retryEvery
	}
}
