package wait

import (
	"runtime/metrics"
	"time"
)

const (
	// A wake-up that is this late may have waited behind other goroutines.
	crowdedDelay = time.Millisecond

	// A process counts as crowded for so long after goroutines were last seen waiting, as load comes in bursts.
	crowdedFor = 4 * time.Second
)

// crowding notices when a process has more goroutines to run than it has CPU for. It goes by the runtime's
// own count, as neither GOMAXPROCS nor the CPU time used says what a container's limit is.
type crowding struct {
	until  time.Duration
	queued bool // at the last look
}

func (c *crowding) crowded(now time.Duration) bool { return now < c.until }

// learn takes a wake-up. One that is on time in a quiet process costs no look.
func (c *crowding) learn(now, late time.Duration, queued func() bool) {
	if late > crowdedDelay || c.crowded(now) {
		c.look(now, queued)
	}
}

func (c *crowding) look(now time.Duration, queued func() bool) {
	c.queued = queued()
	if c.queued {
		c.until = now + crowdedFor
	}
}

// A runQueue reads how many goroutines wait for a P.
type runQueue [1]metrics.Sample

func newRunQueue() *runQueue { return &runQueue{{Name: "/sched/goroutines/runnable:goroutines"}} }

func (q *runQueue) occupied() bool {
	metrics.Read(q[:])
	return q[0].Value.Uint64() > 0
}
