package scheduler_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

// Each contender calls frame 60 times a second, as well as it can, until ctx ends.
var crowdedContenders = []struct {
	name string
	run  func(ctx context.Context, frame func())
}{
	{"ticker", func(ctx context.Context, frame func()) {
		ticker := time.NewTicker(time.Second / 60)
		defer ticker.Stop()
		for ctx.Err() == nil {
			<-ticker.C
			frame()
		}
	}},
	{"loop", func(ctx context.Context, frame func()) {
		loop, _ := gameloop.New(gameloop.Config{})
		for range loop.Frames(ctx) {
			for range loop.Ticks() {
			}
			frame()
		}
	}},
	{"room", func(ctx context.Context, frame func()) {
		s, _ := scheduler.New(scheduler.Config{Report: func(*scheduler.Room, error) {}})
		loop, _ := gameloop.New(gameloop.Config{})
		_, _ = s.Add("", loop, func(gameloop.Frame) error {
			for range loop.Ticks() {
			}
			frame()
			return nil
		})
		_ = s.Run(ctx)
	}},
}

// BenchmarkCrowded counts frames beside busy goroutines, for two seconds in each iteration. To stand
// in for a small container, run it under GOMAXPROCS=2 taskset -c 0.
func BenchmarkCrowded(b *testing.B) {
	const lead, turn = 50 * time.Millisecond, 2 * time.Second
	for _, busy := range []int{2, 8} {
		b.Run(fmt.Sprint("busy=", busy), func(b *testing.B) {
			var stop atomic.Bool
			var load sync.WaitGroup
			defer load.Wait()
			defer stop.Store(true)
			for range busy {
				load.Go(func() {
					for !stop.Load() {
					}
				})
			}
			frames := make([]int, len(crowdedContenders))
			for b.Loop() {
				for i, contender := range crowdedContenders {
					ctx, cancel := context.WithTimeout(b.Context(), turn+2*lead)
					began := time.Now()
					contender.run(ctx, func() {
						if since := time.Since(began); since > lead && since <= lead+turn {
							frames[i]++
						}
					})
					cancel()
				}
			}
			for i, contender := range crowdedContenders {
				b.ReportMetric(float64(frames[i])/float64(b.N)/turn.Seconds(), contender.name+"-fps")
			}
		})
	}
}
