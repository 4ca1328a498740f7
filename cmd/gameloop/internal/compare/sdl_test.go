//go:build linux

package compare_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/ebitengine/purego"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/compare"
)

// sdl3 loads the real library, from $SDL3_LIBRARY or the system's path, and
// returns a loop on SDL_DelayPrecise with absolute deadlines like ours.
func sdl3(tb testing.TB) compare.Contender {
	tb.Helper()
	library, err := purego.Dlopen(cmp.Or(os.Getenv("SDL3_LIBRARY"), "libSDL3.so.0"), purego.RTLD_NOW)
	if err != nil {
		tb.Fatalf("set SDL3_LIBRARY to the path of libSDL3.so.0: %v", err)
	}
	symbol := func(name string) uintptr {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			tb.Fatal(err)
		}
		return address
	}
	getTicks, delayPrecise := symbol("SDL_GetTicksNS"), symbol("SDL_DelayPrecise")
	now := func() time.Duration {
		ns, _, _ := purego.SyscallN(getTicks)
		return time.Duration(ns)
	}
	return compare.Contender{Name: "sdl3", Run: func(_ context.Context, scene *compare.Scene) error {
		for next := now(); scene.Frame(scene.Period()); {
			next += scene.Period()
			if left := next - now(); left > 0 {
				purego.SyscallN(delayPrecise, uintptr(left))
			}
		}
		return nil
	}}
}

// BenchmarkSDL3 races empty frames. An iteration is a second for each
// contender, and a 99th percentile needs about -benchtime=20x.
func BenchmarkSDL3(b *testing.B) {
	contenders := append(compare.Contenders("ticker", "spin", "gameloop"), sdl3(b))
	for _, locked := range []bool{false, true} {
		for _, hz := range []float64{60, 144, 240} {
			b.Run(fmt.Sprintf("locked=%v/hz=%v", locked, hz), func(b *testing.B) {
				options := compare.Options{Rate: gameloop.Hz(hz), Duration: time.Duration(b.N) * time.Second, Locked: locked}
				results, err := compare.Run(b.Context(), contenders, options)
				if err != nil {
					b.Fatal(err)
				}
				for _, r := range results {
					b.Logf("%-9s p50 %7.2f  p90 %7.2f  p99 %7.1f µs  CPU %6.2f%%", r.Name, r.P50, r.P90, r.P99, r.CPUPercent)
				}
				ticker, spin, ours, sdl := results[0], results[1], results[2], results[3]
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ours.P90/ticker.P90, "p90/ticker")
				b.ReportMetric(ours.P90/sdl.P90, "p90/sdl3")
				b.ReportMetric(ours.P99/spin.P99, "p99/spin")
				b.ReportMetric(ours.CPUPercent/sdl.CPUPercent, "cpu/sdl3")
			})
		}
	}
}
