package scheduler_test

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/wait"
	"github.com/gameloop-go/gameloop/scheduler"
)

// serve runs rooms on the system clock for as long as the benchmark does, an iteration
// being a second. It returns the share of a core used, and the first room.
func serve(b *testing.B, running, sleeping int, rate gameloop.Rate, onTick func(room int, tick gameloop.Tick)) (cpu float64, first *scheduler.Room) {
	b.Helper()
	s, _ := scheduler.New(scheduler.Config{})
	for i := range running + sleeping {
		loop, _ := gameloop.New(gameloop.Config{TickRate: rate})
		room, _ := s.Add("", loop, func(gameloop.Frame) error {
			for tick := range loop.Ticks() {
				onTick(i, tick)
			}
			return nil
		})
		if first = cmp.Or(first, room); i >= running {
			room.Sleep()
		}
	}
	runtime.GC()
	ctx, stop := context.WithCancel(b.Context())
	var run sync.WaitGroup
	run.Go(func() { _ = s.Run(ctx) })
	defer run.Wait()
	defer stop()
	time.Sleep(time.Second)
	began, used := wait.Now(), wait.ProcessCPU()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	return 100 * float64(wait.ProcessCPU()-used) / float64(wait.Now()-began), first
}

func BenchmarkIdleRooms(b *testing.B) {
	for _, c := range []struct {
		running, sleeping int
		hz                float64
	}{{1, 0, 1}, {0, 5000, 60}, {10_000, 0, 60}, {10_000, 1_000_000, 60}} {
		b.Run(fmt.Sprintf("running=%d/sleeping=%d/hz=%v", c.running, c.sleeping, c.hz), func(b *testing.B) {
			cpu, _ := serve(b, c.running, c.sleeping, gameloop.Hz(c.hz), func(int, gameloop.Tick) {})
			b.ReportMetric(cpu, "cpu-%")
		})
	}
}

// Of 2,000 rooms, 20 are healthy and the rest block, as for a database. With every=0 none does, which
// shows the machine's own hiccups.
func BenchmarkBlockingRooms(b *testing.B) {
	const apart = 101
	for _, every := range []int64{0, 60, 1} {
		b.Run(fmt.Sprintf("2ms-every=%d", every), func(b *testing.B) {
			var starts [20][]time.Duration // of the ticks of each healthy room, less their game time
			cpu, healthy := serve(b, 2000, 0, gameloop.Hz(60), func(room int, tick gameloop.Tick) {
				switch {
				case room%apart == 0:
					starts[room/apart] = append(starts[room/apart], wait.Now()-tick.Time)
				case every > 0 && (tick.Index+int64(room))%every == 0:
					time.Sleep(2 * time.Millisecond)
				}
			})
			var late []time.Duration
			for _, room := range starts {
				origin := slices.Min(room)
				for _, start := range room {
					late = append(late, start-origin)
				}
			}
			slices.Sort(late)
			b.ReportMetric(cpu, "cpu-%")
			b.ReportMetric(healthy.Loop().Stats().TPS, "healthy-tps")
			b.ReportMetric(late[len(late)/2].Seconds()*1000, "healthy-median-ms")
			b.ReportMetric(slices.Max(late).Seconds()*1000, "healthy-latest-ms")
		})
	}
}

// There is CPU for under half of the ticks.
func BenchmarkOverload(b *testing.B) {
	ticks := make([]int, 400*runtime.GOMAXPROCS(0))
	serve(b, len(ticks), 0, gameloop.Hz(60), func(room int, _ gameloop.Tick) {
		for end := wait.Now() + 100*time.Microsecond; wait.Now() < end; {
		}
		ticks[room]++
	})
	b.ReportMetric(float64(slices.Max(ticks))/float64(slices.Min(ticks)), "most/fewest-ticks")
}

// Each of 50,000 running rooms blocks a thread for 5 ms to save, as a write to a file does.
func BenchmarkDrain(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		s, _ := scheduler.New(scheduler.Config{})
		for range 50_000 {
			loop, _ := gameloop.New(gameloop.Config{})
			_, _ = s.Add("", loop, func(gameloop.Frame) error {
				for range loop.Ticks() {
				}
				return nil
			})
		}
		ctx, stop := context.WithCancel(b.Context())
		var run sync.WaitGroup
		run.Go(func() { _ = s.Run(ctx) })
		time.Sleep(time.Second)
		var files gauge
		b.StartTimer()
		err := s.Drain(ctx, func(*scheduler.Room) error {
			files.add(1)
			defer files.add(-1)
			blockThread(5 * time.Millisecond)
			return nil
		})
		if stop(); err != nil {
			b.Fatal(err)
		}
		run.Wait()
		b.ReportMetric(float64(files.most), "saves-at-once")
		b.ReportMetric(float64(pprof.Lookup("threadcreate").Count()), "threads")
	}
}

func BenchmarkFullMailbox(b *testing.B) {
	s, _ := scheduler.New(scheduler.Config{})
	loop, _ := gameloop.New(gameloop.Config{})
	room, _ := s.Add("", loop, func(gameloop.Frame) error {
		for range loop.Ticks() {
		}
		return nil
	})
	go s.Run(b.Context()) //nolint:errcheck // It is called once.
	for b.Loop() {
		for end := wait.Now() + time.Second; wait.Now() < end; time.Sleep(time.Millisecond) {
			for room.Post(func() { time.Sleep(time.Millisecond) }) == nil {
			}
		}
	}
	b.ReportMetric(loop.Stats().Dropped.Seconds(), "dropped-s")
	b.ReportMetric(loop.Stats().TPS, "tps")
}
