package wait

import (
	"sync"
	"sync/atomic"
	"time"
)

// mostAlarms leaves the process's descriptors to its sockets and files, however
// many goroutines sleep. The rest use Go's timers.
const mostAlarms = 128

// nudgeAfter is more than it takes to set Go's timer, which must be due when the nudge comes.
const nudgeAfter = 10 * time.Microsecond

var openAlarms atomic.Int32

// An alarm blocks one goroutine.
type alarm interface {
	// sleep returns after about d, or sooner once ring is called. It must not
	// block if rung is set, which it checks after arming.
	sleep(d time.Duration, rung *atomic.Bool) error

	// nudge makes an idle runtime look at its own timers after d, where it would be late for them.
	nudge(d time.Duration)

	ring()
	close()
}

// A bell is the part of a Sleeper that a context's callback holds on to, kept
// apart so that a long-lived context does not keep the Sleeper alive.
type bell struct {
	rung atomic.Bool

	mu      sync.Mutex
	alarm   alarm
	system  bool
	spare   alarm // on Go's timers, for a crowded process; nil until then
	unwatch func() bool
}

// open falls back on Go's timers where the system's is missing or refused.
func (b *bell) open(system func() (alarm, error)) {
	if openAlarms.Add(1) <= mostAlarms && !fakeTime {
		if a, err := system(); err == nil {
			b.replace(a, true)
			return
		}
	}
	openAlarms.Add(-1)
	if b.alarm == nil {
		b.replace(newGoAlarm(), false)
	}
}

func (b *bell) ring() {
	b.rung.Store(true)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.alarm != nil {
		b.alarm.ring()
	}
	if b.spare != nil {
		b.spare.ring()
	}
}

// sleepCrowded sleeps on one of Go's own timers, which the runtime runs at each switch of goroutine, and
// whose goroutine goes first. One that a system timer wakes would wait its turn behind all the busy ones.
func (b *bell) sleepCrowded(d time.Duration) error {
	if b.spare == nil {
		b.mu.Lock()
		b.spare = newGoAlarm()
		b.mu.Unlock()
	}
	b.alarm.nudge(d + nudgeAfter)
	return b.spare.sleep(d, &b.rung)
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
