package wait

import (
	"sync/atomic"
	"time"
)

const (
	// A wake-up this late was queued behind other work. Three of them close
	// together make the next crowdedFor count as crowded.
	crowdedDelay  = 2 * time.Millisecond
	closeTogether = 8
	lateInARow    = 3
	crowdedFor    = 2 * time.Second

	// crowdedLead covers the 20 ms for which Go's scheduler can keep a ready
	// goroutine waiting behind a busy one.
	crowdedLead = 25 * time.Millisecond

	// A goroutine is preempted once it has run for 10 ms.
	renewEvery = 8 * time.Millisecond
)

var (
	// crowdedUntil is shared, so that a new sleeper need not be late to learn it.
	crowdedUntil atomic.Int64

	// keeping admits one sleeper at a time, so other goroutines lose at most one P.
	keeping atomic.Bool
)

// crowding notices when every P is busy. A goroutine that parks then gets one
// back only when another is preempted, so the way to be on time is to keep it.
type crowding struct {
	until               *atomic.Int64
	cpu                 func() time.Duration // used by the process
	late, since         int
	firstLate, firstCPU time.Duration
	renewed             time.Duration

	baton chan struct{}
	relay func()
}

func (c *crowding) crowded(now time.Duration) bool { return int64(now) < c.until.Load() }

func (c *crowding) learn(now, delay time.Duration) {
	if c.crowded(now) {
		c.late = 0 // Keeping a P may itself be the cause.
		return
	}
	if delay <= crowdedDelay {
		if c.since = min(c.since+1, closeTogether); c.since == closeTogether {
			c.late = 0
		}
		return
	}
	switch c.late, c.since = c.late+1, 0; c.late {
	case 1:
		c.firstLate, c.firstCPU = now, c.cpu()
	case lateInARow:
		// An idle process was queued by the kernel, and a P would not help.
		if c.late = 0; c.cpu()-c.firstCPU >= (now-c.firstLate)/4 {
			c.until.Store(int64(now + crowdedFor))
		}
	}
}

// learnFromRenewal takes a slow renewal as proof that the crowd is still there:
// the scheduler had other work for the P.
func (c *crowding) learnFromRenewal(now, took time.Duration) {
	if took > crowdedDelay {
		c.until.Store(int64(now + crowdedFor))
	}
}

// renew gets a fresh time slice without joining the global run queue, as
// runtime.Gosched would. The second goroutine pushes the first into the P's own
// queue, from where it starts a new slice, and this one inherits that on waking.
// If a later runtime orders things otherwise, only punctuality is lost.
func (c *crowding) renew(now time.Duration) {
	if now-c.renewed < renewEvery {
		return
	}
	if c.baton == nil {
		baton := make(chan struct{})
		c.baton, c.relay = baton, func() { baton <- struct{}{} }
	}
	go c.relay()
	go func() {}()
	<-c.baton
	c.renewed = Now()
	c.learnFromRenewal(c.renewed, c.renewed-now)
}
