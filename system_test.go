package gameloop_test

// These tests use the real clock. They check what happens, never how quickly:
// a wait that must end is one that would otherwise take an hour.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/gameloop-go/gameloop"
)

func TestFrameAllocatesNothing(t *testing.T) {
	for name, config := range map[string]Config{
		"balanced": {}, "low power": {Precision: LowPower}, "precise": {Precision: Precise},
		"vsync": {VSync: true, StatsWindow: 1000}, "standard clock": {Clock: StandardClock()},
		"wrapped clock": {Clock: wrappedClock{SystemClock(Balanced)}},
	} {
		config.TickRate, config.FrameRate = Hz(1000), Hz(500)
		loop := mustNew(t, config)
		loop.Observe(func(Timing) {})
		frame := func() {
			_, err := loop.Next(t.Context())
			must(t, err)
			for range loop.Ticks() {
			}
			loop.Stats()
		}
		frame()
		equal(t, "allocations in a frame, "+name, testing.AllocsPerRun(100, frame), 0)
	}
}

func TestSystemClockNeverWakesEarly(t *testing.T) {
	var sleepers sync.WaitGroup
	for _, precision := range []Precision{Balanced, LowPower, Precise} {
		clock := SystemClock(precision)
		for i := range time.Duration(60) { // In all, more than get a system timer.
			sleepers.Go(func() {
				for range 10 {
					until := clock.Now() + i*100*us
					ctx, cancel := context.WithCancel(t.Context())
					if err := clock.SleepUntil(ctx, until); err != nil || clock.Now() < until {
						t.Errorf("woke %v early with %v", until-clock.Now(), err)
					}
					cancel()
				}
			})
		}
	}
	sleepers.Wait()
}

func TestCancellingEndsAnyWait(t *testing.T) {
	for _, clock := range []Clock{SystemClock(Balanced), StandardClock()} {
		loop := mustNew(t, Config{FrameRate: Every(time.Hour), Clock: clock})
		loop.AdvanceTo(loop.Now())
		for i := range time.Duration(50) {
			ctx, cancel := context.WithTimeout(t.Context(), i*20*us)
			_, err := loop.Next(ctx)
			equal(t, "Next ended", errors.Is(err, context.DeadlineExceeded), true)
			equal(t, "SleepUntil ended", errors.Is(clock.SleepUntil(ctx, 1<<63-1), context.DeadlineExceeded), true)
			cancel()
		}
	}
}

func TestNewCapEndsALongWait(t *testing.T) {
	for i := range time.Duration(50) {
		loop := mustNew(t, Config{FrameRate: Every(time.Hour), Clock: []Clock{nil, wrappedClock{SystemClock(Balanced)}}[i%2]})
		time.AfterFunc(i*20*us, func() { _ = loop.SetFrameRate(Hz(1000)) })
		for frame := range loop.Frames(t.Context()) {
			if frame.Index == 1 {
				break
			}
		}
		equal(t, "frames", loop.Stats().Frames, 2)
	}
}

func TestStandardClockWorksInSynctest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop := mustNew(t, Config{Clock: StandardClock()})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute+1)
		defer cancel()
		for range loop.Frames(ctx) {
			for range loop.Ticks() {
			}
		}
		equal(t, "ticks", loop.Stats().Ticks, 3600)

		system := SystemClock(Balanced)
		equal(t, "the system clock refuses", panics(func() { _ = system.SleepUntil(t.Context(), system.Now()+time.Hour) }), true)
	})
}

func TestEverySetterFromManyGoroutines(t *testing.T) {
	loop := mustNew(t, Config{TickRate: Hz(1000)})
	ctx, cancel := context.WithCancel(t.Context())
	var driver, users sync.WaitGroup
	var ticks int64
	driver.Go(func() {
		for range loop.Frames(ctx) {
			for range loop.Ticks() {
				ticks++
			}
		}
	})
	for range 8 {
		users.Go(func() {
			for i := 0; loop.Stats().Frames < 200; i++ {
				rate := Hz(float64(1000 + i%1000))
				if err := errors.Join(loop.SetTickRate(rate), loop.SetFrameRate(rate), loop.SetSpeed(float64(i%3)),
					loop.SetMaxLag(time.Second), loop.SetRefreshHint(rate), loop.SetDisplayLock(0.01)); err != nil {
					t.Error(err)
				}
				loop.SetVariable(!loop.Variable())
				loop.SetVSync(!loop.VSync())
				loop.Pause()
				loop.Step()
				loop.Resume()
				loop.Observe(func(Timing) {})()
				if time.Sleep(100 * us); i%50 == 0 {
					loop.Resync()
				}
			}
		})
	}
	users.Wait()
	cancel()
	driver.Wait()
	equal(t, "Stats.Ticks", loop.Stats().Ticks, ticks)
}

// usage counts descriptors where the system lists them, and is otherwise zero.
func usage() (descriptors, goroutines int, heap int64) {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if runtime.GOOS == "linux" {
		open, _ := os.ReadDir("/proc/self/fd")
		descriptors = len(open)
	}
	return descriptors, runtime.NumGoroutine(), int64(memory.HeapAlloc)
}

func TestLoopIsLight(t *testing.T) {
	const count = 2000
	for _, vsync := range []bool{false, true} {
		loops := make([]*Loop, count)
		descriptors, goroutines, heap := usage()
		for i := range loops {
			loops[i] = mustNew(t, Config{VSync: vsync})
			loops[i].AdvanceTo(0)
		}
		moreDescriptors, moreGoroutines, moreHeap := usage()
		equal(t, "opened or started anything", moreDescriptors > descriptors || moreGoroutines > goroutines, false)
		near(t, fmt.Sprint("bytes in a loop with VSync ", vsync), (moreHeap-heap)/count, 1225, 1225)
		runtime.KeepAlive(loops)
	}
}

func TestDroppedLoopsLeakNothing(t *testing.T) {
	use := func() {
		loop := mustNew(t, Config{FrameRate: Hz(20_000), Precision: LowPower})
		for range 2 {
			_, err := loop.Next(t.Context())
			must(t, err)
		}
	}
	use()
	descriptors, goroutines, heap := usage()
	var users sync.WaitGroup
	for range 500 {
		users.Go(func() {
			for range 200 {
				use()
			}
		})
	}
	users.Wait()
	// The collector closes them in its own time.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * ms) {
		d, g, h := usage()
		if d <= descriptors && g <= goroutines && h < heap+8<<20 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("leaked %d descriptors, %d goroutines and %d bytes", d-descriptors, g-goroutines, h-heap)
		}
	}
}

func TestCoreCompilesOnlyItselfAndSys(t *testing.T) {
	goTool, err := exec.LookPath("go")
	if err != nil {
		t.Skip("no go command to ask")
	}
	out, err := exec.CommandContext(t.Context(), goTool, "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}",
		".", "./input", "./scheduler", "./record", "./audiosync", "./netcode", "./replay", "./rollback", "./snapshot", "./portable").Output()
	must(t, err)
	for path := range strings.FieldsSeq(string(out)) {
		if !strings.HasPrefix(path, "github.com/gameloop-go/gameloop") && !strings.HasPrefix(path, "golang.org/x/sys/") {
			t.Errorf("the core imports %s", path)
		}
	}
}
