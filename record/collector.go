package record

import (
	"runtime/metrics"
	"time"
)

// A collector watches the garbage collector without stopping the world.
type collector struct {
	samples [3]metrics.Sample
	cycles  uint64
	seconds float64
}

func (c *collector) start() {
	c.samples[0].Name, c.samples[1].Name = "/gc/cycles/total:gc-cycles", "/cpu/classes/gc/total:cpu-seconds"
	c.samples[2].Name = "/cpu/classes/gc/mark/idle:cpu-seconds"
	c.since()
}

// since returns the collections that have finished since the last call, and
// the CPU time that they took on all cores. Marking by cores that had nothing
// else to do is left out, as it delayed nobody.
func (c *collector) since() (collections int64, cpu time.Duration) {
	metrics.Read(c.samples[:])
	cycles, total, idle := c.samples[0].Value, c.samples[1].Value, c.samples[2].Value
	if cycles.Kind() != metrics.KindUint64 || total.Kind() != metrics.KindFloat64 || idle.Kind() != metrics.KindFloat64 {
		return 0, 0 // A later Go may drop any of them.
	}
	return c.advance(cycles.Uint64(), total.Float64(), idle.Float64())
}

func (c *collector) advance(cycles uint64, total, idle float64) (collections int64, cpu time.Duration) {
	collections, cpu = int64(cycles-c.cycles), time.Duration((total-idle-c.seconds)*float64(time.Second))
	c.cycles, c.seconds = cycles, total-idle
	return collections, max(cpu, 0)
}
