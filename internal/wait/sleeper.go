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

	// On Windows the clock runs through a suspend and timers do not, so a deadline that
	// has passed meanwhile is noticed only when the nap ends.
	longestNap = time.Second

	// holdSlice keeps a kernel sleep quick to cancel.
	holdSlice = time.Millisecond

	// A CPU wakes most steadily from a sleep too short for a deep idle state,
	// or for a hypervisor to give the core away.
	lastHold = 200 * time.Microsecond
)

var preciseSleepers atomic.Int32

// A Sleeper sleeps for one goroutine at a time. It opens nothing until it
// sleeps, and if it is dropped without Close, the collector closes it.
type Sleeper struct {
	machine machine
	bell    *bell
	retry   int             // sleeps until the system's timer is asked for again
	done    <-chan struct{} // of the context being watched

	// What earlier sleeps have taught.
	lead, margin margin
	sidestep     sidestep
	activity     activity
	contention   *contention
	crowding     crowding

	keeper keeper
}

// A machine is the system that a Sleeper runs on, which tests replace.
type machine struct {
	now       func() time.Duration
	procs     func() int // GOMAXPROCS
	openAlarm func() (alarm, error)
	cpu       func() time.Duration // used by the process
	overrun   func() bool
	queued    func() bool // goroutines wait for a P
	canHold   func() bool
	hold      func(time.Duration) bool
}

// NewSleeper returns a Sleeper on the system's best timer.
func NewSleeper() *Sleeper {
	s := &Sleeper{
		machine: machine{
			now: Now, procs: func() int { return runtime.GOMAXPROCS(0) }, openAlarm: openSystemAlarm,
			cpu: ProcessCPU, overrun: cpusOverrun, queued: newRunQueue().occupied, canHold: canHold, hold: hold,
		},
		bell:       new(bell),
		contention: &cpus,
	}
	s.crowding.look(Now(), s.machine.queued)
	runtime.AddCleanup(s, (*bell).close, s.bell)
	return s
}

// Until sleeps until Now reaches the deadline, ctx ends or Wake is called.
// Signals do not end it early.
func (s *Sleeper) Until(ctx context.Context, request Request) error {
	defer runtime.KeepAlive(s)
	now := s.machine.now()
	if request.Deadline <= now {
		return ctx.Err()
	}
	// Only in a synctest bubble does the time have no monotonic reading.
	if wall := time.Now(); wall == wall.Round(0) && wall.Year() < 2100 { //nolint:staticcheck // Equal ignores that reading.
		panic("gameloop: the system clock cannot sleep inside testing/synctest; use gameloop.StandardClock")
	}
	s.watch(ctx)

	request.Spin = request.Spin.usable()
	c := conditions{
		now: now, procs: s.machine.procs(), activity: s.activity, contended: s.contention.contended(now),
		lead: s.lead, margin: s.margin, sidestep: s.sidestep.offset, queued: s.crowding.queued,
	}
	if request.Spin != NoSpin {
		c.canHold, c.sleepers = s.machine.canHold(), int(preciseSleepers.Add(1))
		defer preciseSleepers.Add(-1)
	}
	s.follow(ctx, choose(request, c), now)
	return ctx.Err()
}

// follow sleeps as planned, from began, and learns from each stage.
func (s *Sleeper) follow(ctx context.Context, p plan, began time.Duration) {
	used := s.machine.cpu()
	parked := s.park(ctx, p.holdFrom, p)
	s.activity.learn(s.machine.cpu()-used, s.machine.now()-began)
	if !parked || !s.holdUntil(ctx, p) {
		return
	}
	now := s.machine.now()
	s.margin.learn(now-p.spinFrom, p.spin.spin)
	if p.couldSpin {
		s.contention.learn(now, now-p.end, s.machine.overrun)
	}
	s.spinUntil(now, p.end)
}

func (s *Sleeper) woken(ctx context.Context) bool { return ctx.Err() != nil || s.bell.rung.Swap(false) }

// park reports whether it reached t without being woken. So does holdUntil.
func (s *Sleeper) park(ctx context.Context, t time.Duration, p plan) bool {
	for now := s.machine.now(); now < t; {
		if s.woken(ctx) {
			return false
		}
		s.nap(min(t-now, longestNap), s.crowding.crowded(now))
		now = s.machine.now()
		if now >= t {
			s.lead.learn(now-t, p.spin.lead)
			s.crowding.learn(now, now-t, s.machine.queued)
		}
	}
	return true
}

func (s *Sleeper) holdUntil(ctx context.Context, p plan) bool {
	t := p.spinFrom
	for now := s.machine.now(); now < t; now = s.machine.now() {
		if s.woken(ctx) {
			return false
		}
		if p.spin.keepP && t-now > holdSlice {
			s.keeper.renew(now)
		}
		if left := t - s.machine.now(); left > 0 && !s.machine.hold(nextHold(left)) {
			return s.park(ctx, t, plan{})
		}
	}
	return true
}

func (s *Sleeper) spinUntil(now, t time.Duration) {
	if now >= t {
		s.sidestep.learn(0)
		return
	}
	for ; now < t; now = s.machine.now() {
		if s.bell.rung.Load() {
			s.bell.rung.Store(false)
			return
		}
	}
	s.sidestep.learn(now - t)
}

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
			b.open(s.machine.openAlarm)
		}
		s.retry--
	}
	var err error
	if crowded {
		err = b.sleepCrowded(d)
	} else {
		err = b.alarm.sleep(d, &b.rung)
	}
	if err != nil {
		b.replace(newGoAlarm(), false)
		s.retry = retryEvery
	}
}
