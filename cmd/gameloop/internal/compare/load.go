package compare

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Load is what else the machine does during a race.
type Load string

// The loads.
const (
	NoLoad     Load = "none"
	Goroutines Load = "goroutines" // one spinning on every P
	GC         Load = "gc"         // a goroutine churning a heap full of pointers
	Processes  Load = "processes"  // one spinning on every CPU
)

// A unit of work takes very roughly a millisecond.
const turnsPerUnit, nodesPerUnit = 1 << 21, 1 << 14

type load struct {
	churns  bool
	done    atomic.Int64 // units of work, in this process
	stopped atomic.Bool
	running sync.WaitGroup

	processes []*busyProcess
}

func startLoad(ctx context.Context, kind Load, busyCommand []string) (*load, error) {
	l := new(load)
	switch kind {
	case NoLoad, "":
	case Goroutines:
		for range runtime.GOMAXPROCS(0) {
			l.running.Go(func() { spin(&l.stopped, func() { l.done.Add(1) }) })
		}
	case GC:
		l.churns = true
		l.running.Go(l.churn)
	case Processes:
		for range runtime.NumCPU() {
			if err := l.startProcess(ctx, busyCommand); err != nil {
				l.stop()
				return nil, fmt.Errorf("starting a busy process: %w", err)
			}
		}
	default:
		return nil, fmt.Errorf("no load %q", kind)
	}
	return l, nil
}

func (l *load) stop() {
	l.stopped.Store(true)
	for _, process := range l.processes {
		_ = process.questions.Close() // It fails only if the process has gone.
	}
	l.running.Wait()
}

// workDone counts the units of work so far.
func (l *load) workDone() int64 {
	done := l.done.Load()
	for _, process := range l.processes {
		done += process.workDone()
	}
	return done
}

type node struct{ links [8]*node }

// churn keeps about 16 MB live, and replaces it as fast as it can.
func (l *load) churn() {
	live := make([]*node, 1<<18)
	anchor := new(node)
	for i := 0; !l.stopped.Load(); i = (i + 1) % len(live) {
		live[i] = &node{links: [8]*node{anchor}}
		if i%nodesPerUnit == 0 {
			l.done.Add(1)
		}
	}
}

// spin calls done after each unit of work.
func spin(stopped *atomic.Bool, done func()) {
	for i := 1; !stopped.Load(); i++ {
		if i%turnsPerUnit == 0 {
			done()
		}
	}
}
