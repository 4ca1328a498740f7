package gameloop_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

// BenchmarkFrame is AdvanceTo and one tick, with 1.5 ms of jitter. The virtual
// clock costs next to nothing to read. Each "vsync" is "uncapped" plus smoothing.
func BenchmarkFrame(b *testing.B) {
	const period, midTick = 50 * ms / 3, -time.Second / 40
	var jitter, wander [1024]time.Duration
	for i := range jitter {
		jitter[i] = rand.N(1500 * us)
		wander[i] = wander[max(i-1, 0)] + jitter[i] - 750*us
	}
	for _, c := range []struct {
		name   string
		loop   *Loop
		start  time.Duration // midTick keeps the jitter from making frames of 0 and 2 ticks
		offset *[1024]time.Duration
	}{
		{"default", newRig(b, Config{}).Loop, 0, &jitter},
		{"system-clock", mustNew(b, Config{}), 0, &jitter},
		{"uncapped", newRig(b, Config{FrameRate: Unlimited}).Loop, midTick, &jitter},
		{"vsync", newRig(b, Config{VSync: true}).Loop, midTick, &jitter},
		{"vsync-on-an-edge", newRig(b, Config{VSync: true}).Loop, 750*us - period, &jitter},
		{"vsync-no-rhythm", newRig(b, Config{VSync: true}).Loop, midTick, &wander},
	} {
		var frames uint64
		c.loop.AdvanceTo(c.start)
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			ticks := 0
			for range b.N {
				frames++
				c.loop.AdvanceTo(time.Duration(frames*uint64(50*ms)/3) + c.offset[frames%1024])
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

// BenchmarkFrameBesideStats reports the cost of a frame while another goroutine
// keeps ranking the largest window, which takes milliseconds.
func BenchmarkFrameBesideStats(b *testing.B) {
	r := started(b, Config{FrameRate: Unlimited, StatsWindow: 1 << 16})
	for range 1 << 16 {
		r.after(16*ms + rand.N(ms))
	}
	ctx, stop := context.WithCancel(b.Context())
	var reader sync.WaitGroup
	reader.Go(func() {
		for ctx.Err() == nil {
			r.Stats()
		}
	})
	var costs []time.Duration
	for b.Loop() {
		time.Sleep(100 * us)
		began := time.Now()
		r.after(16*ms + rand.N(ms))
		costs = append(costs, time.Since(began))
	}
	stop()
	reader.Wait()
	slices.Sort(costs)
	b.ReportMetric(float64(costs[len(costs)*99/100].Microseconds()), "p99-µs")
}
