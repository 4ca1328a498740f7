package wait

import (
	"sync/atomic"
	"time"
)

const (
	// A sleep that ends this late while the CPUs are overrun was left waiting for one.
	// Three in missWeight sleeps make the next contendedFor count as contended.
	contendedDelay = 400 * time.Microsecond
	missWeight     = 64
	contendedFor   = 4 * time.Second
)

// cpus is shared, as every sleeper competes with the same processes.
var cpus contention

// contention notices when other processes fill the CPUs. Linux then makes a
// thread wait its turn in proportion to the CPU time that it uses, so spinning
// causes more late frames than it saves.
type contention struct {
	score, until atomic.Int64
}

func (c *contention) contended(now time.Duration) bool { return int64(now) < c.until.Load() }

// learn may lose an update to another sleeper's, which does no harm. A late end with
// CPUs to spare is the doing of a hypervisor, which spinning does not provoke.
func (c *contention) learn(now, late time.Duration, overrun func() bool) {
	score := c.score.Load()
	if late <= contendedDelay || !overrun() {
		if score > 0 {
			c.score.Store(score - 1)
		}
		return
	}
	if score += missWeight; score > 2*missWeight {
		score = 2 * missWeight
		c.until.Store(int64(now + contendedFor))
	}
	c.score.Store(score)
}
