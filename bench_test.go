package gameloop_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

// BenchmarkFrame is AdvanceTo and one tick, with 1.5 ms of jitter. The virtual
// clock costs next to nothing to read. "vsync" is "uncapped" plus smoothing.
func BenchmarkFrame(b *testing.B) {
	var jitter [1024]time.Duration
	for i := range jitter {
		jitter[i] = rand.N(1500 * us)
	}
	for _, c := range []struct {
		name string
		loop *Loop
	}{
		{"default", newRig(b, Config{}).Loop},
		{"uncapped", newRig(b, Config{FrameRate: Unlimited}).Loop},
		{"vsync", newRig(b, Config{VSync: true}).Loop},
		{"system-clock", mustNew(b, Config{})},
	} {
		var frames uint64
		// Starting mid-tick keeps the jitter from making frames of 0 and 2 ticks.
		if c.loop.FrameRate().Period() == 0 {
			c.loop.AdvanceTo(-time.Second / 40)
		}
		c.loop.AdvanceTo(0)
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			ticks := 0
			for range b.N {
				frames++
				c.loop.AdvanceTo(time.Duration(frames*uint64(50*ms)/3) + jitter[frames%1024])
				for range c.loop.Ticks() {
					ticks++
				}
			}
			b.ReportMetric(float64(ticks)/float64(b.N), "ticks/op")
		})
	}
}

func BenchmarkSystemClockNow(b *testing.B) {
	clock := SystemClock(Balanced)
	for b.Loop() {
		clock.Now()
	}
}

func BenchmarkStats(b *testing.B) {
	for _, window := range []int{120, 3600} {
		b.Run(fmt.Sprint(window), func(b *testing.B) {
			r := started(b, Config{FrameRate: Unlimited, StatsWindow: window})
			for range window {
				r.after(16*ms + rand.N(ms))
			}
			b.ReportAllocs()
			for b.Loop() {
				r.Stats()
			}
		})
	}
}
