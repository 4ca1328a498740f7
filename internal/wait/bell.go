package wait

import (
	"sync"
	"sync/atomic"
	"time"
)

// mostAlarms leaves the process's descriptors to its sockets and files, however
// many goroutines sleep. The rest use Go's timers.
const mostAlarms = 128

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

// A bell is the part of a Sleeper that a context's callback holds on to, kept
// apart so that a long-lived context does not keep the Sleeper alive.
type bell struct {
	rung atomic.Bool

	mu      sync.Mutex
	alarm   alarm
	system  bool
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
