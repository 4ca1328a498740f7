package record

import (
	"runtime/metrics"
	"time"
)

// A collector watches the garbage collector without stopping the world.
type collector struct {
	samples [2]metrics.Sample
	cycles  uint64
	seconds float64
}

func (c *collector) start() {
	c.samples[0].Name, c.samples[1].Name = "/gc/cycles/total:gc-cycles", "/cpu/classes/gc/total:cpu-seconds"
	c.since()
}

// since returns the collections that have finished since the last call, and
// the CPU time that they took on all cores.
func (c *collector) since() (collections int64, cpu time.Duration) {
	metrics.Read(c.samples[:])
	cycles, seconds := c.samples[0].Value, c.samples[1].Value
	if cycles.Kind() != metrics.KindUint64 || seconds.Kind() != metrics.KindFloat64 {
		return 0, 0 // A later Go may drop either.
	}
	collections, cpu = int64(cycles.Uint64()-c.cycles), time.Duration((seconds.Float64()-c.seconds)*float64(time.Second))
	c.cycles, c.seconds = cycles.Uint64(), seconds.Float64()
	return collections, max(cpu, 0)
}
