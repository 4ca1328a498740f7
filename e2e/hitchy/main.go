// Hitchy is a game with no window, which plants hitches of every kind and prints what that cost.
package main

// #include <unistd.h>
import "C"

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/e2e/hitchy/planted"
	"github.com/gameloop-go/gameloop/record"
)

var (
	path       = flag.String("record", "run.csv", "the recording")
	profile    = flag.String("profile", "", "a CPU profile")
	sample     = flag.Bool("sample", true, "sample hitches")
	ticks      = flag.Int64("ticks", 600, "how long to run")
	every      = flag.Int64("every", 0, "the ticks between hitches")
	goroutines = flag.Int("goroutines", 0, "idle ones")

	garbage [][]byte
)

func compute(d time.Duration) {
	for began := time.Now(); time.Since(began) < d; {
	}
}

func allocate(d time.Duration) {
	for began := time.Now(); time.Since(began) < d; {
		garbage = append(garbage[:len(garbage)%1000], make([]byte, 4096))
	}
}

func sleep(d time.Duration) { time.Sleep(d) }

func receive(d time.Duration) { <-time.After(d) }

func lock(d time.Duration) {
	var mu sync.Mutex
	mu.Lock()
	time.AfterFunc(d, mu.Unlock)
	mu.Lock()
}

func callSystem(d time.Duration) {
	for left := syscall.NsecToTimespec(int64(d)); syscall.Nanosleep(&left, &left) != nil; {
	}
}

func callC(d time.Duration) {
	for began := time.Now(); time.Since(began) < d; {
		C.usleep(C.useconds_t((d - time.Since(began)).Abs().Microseconds()))
	}
}

var kinds = []struct {
	name  string
	plant func(time.Duration)
}{{"compute", compute}, {"allocate", allocate}, {"sleep", sleep}, {"receive", receive}, {"lock", lock}, {"callSystem", callSystem}, {"callC", callC}}

// think is every tick's work.
func think() {
	for began := time.Now(); time.Since(began) < 4*time.Millisecond; {
	}
}

func main() {
	flag.Parse()
	for range *goroutines {
		go time.Sleep(time.Hour)
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *profile != "" {
		file, err := os.Create(*profile)
		if err = errors.Join(err, pprof.StartCPUProfile(file)); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	loop, _ := gameloop.New(gameloop.Config{})
	recorder, err := record.Create(*path, loop)
	if err == nil && *sample {
		err = recorder.SampleHitches()
	}
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(os.Stdout).Encode(play(loop)), recorder.Close())
}

func play(loop *gameloop.Loop) planted.Run {
	run, began, before := planted.Run{Functions: map[int64]string{}}, time.Now(), cpu()
	wobbles, growths := make([]time.Duration, 0, *ticks), []time.Duration{0}
	var memory [2]runtime.MemStats
	for frame := range loop.Frames(context.Background()) {
		if frame.Index == 30 {
			runtime.ReadMemStats(&memory[0])
		}
		wobbles = append(wobbles, (frame.RealDelta - time.Second/60).Abs())
		for tick := range loop.Ticks() {
			if *every == 0 {
				continue
			}
			if think(); tick.Index%*every == *every-1 {
				kind, length, from := kinds[len(run.Functions)%len(kinds)], 30*time.Millisecond+rand.N(60*time.Millisecond), time.Now()
				kind.plant(length)
				run.Functions[tick.Index], growths = "main."+kind.name, append(growths, time.Since(from)-length)
			}
		}
		if loop.NextTick() >= *ticks {
			break
		}
	}
	runtime.ReadMemStats(&memory[1])
	slices.Sort(wobbles)
	slices.Sort(growths)
	run.P99, run.Growth, run.Allocations = wobbles[len(wobbles)*99/100], growths[len(growths)*9/10], memory[1].Mallocs-memory[0].Mallocs
	run.CPU = 100 * float64(cpu()-before) / float64(time.Since(began))
	return run
}

func cpu() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // Its arguments are right.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
