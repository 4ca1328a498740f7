package hitch

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/stack"
)

const ms = time.Millisecond

// stillClock keeps a frame at its work for as long as a test needs.
type stillClock struct{ gameloop.Clock }

func (stillClock) Now() time.Duration { return 0 }

// A trap keeps the driver in one place until it is sprung.
type trap struct {
	entered, sprung atomic.Bool
	mu              sync.Mutex
	open            chan struct{}
	group           sync.WaitGroup
}

//go:noinline
func compute(t *trap) {
	for t.entered.Store(true); !t.sprung.Load(); {
	}
}

//go:noinline
func sleep(t *trap) {
	for t.entered.Store(true); !t.sprung.Load(); {
		time.Sleep(20 * ms)
	}
}

//go:noinline
func lock(t *trap) { t.entered.Store(true); t.mu.Lock() }

//go:noinline
func receive(t *trap) { t.entered.Store(true); <-t.open }

//go:noinline
func join(t *trap) { t.entered.Store(true); t.group.Wait() }

// catch samples a frame that is in the trap, until a sample has the state.
func catch(t *testing.T, plant func(*trap), state string) (found Sample) {
	t.Helper()
	loop, err := gameloop.New(gameloop.Config{Clock: stillClock{}, FrameRate: gameloop.Unlimited})
	if err != nil {
		t.Fatal(err)
	}
	w, tr := NewWatch(loop), &trap{open: make(chan struct{})}
	loop.Observe(func(timing gameloop.Timing) { w.Turn(timing); w.timer.Stop() })
	loop.AdvanceTo(0)
	loop.AdvanceTo(0)
	tr.mu.Lock()
	tr.group.Add(1)
	go func() {
		for found.State != state {
			if runtime.Gosched(); !tr.entered.Load() {
				continue
			}
			w.sample()
			w.mu.Lock()
			if w.timer.Stop(); len(w.findings.Samples) > 0 {
				found = w.findings.Samples[0]
			}
			w.findings = Findings{}
			w.mu.Unlock()
		}
		tr.sprung.Store(true)
		tr.mu.Unlock()
		close(tr.open)
		tr.group.Done()
	}()
	plant(tr)
	w.Stop()
	return found
}

func TestTheGamesFunctionIsNamedWhateverItDoes(t *testing.T) {
	if !stack.Supported {
		t.Skip("there is one thread")
	}
	for _, c := range []struct {
		plant       func(*trap)
		name, state string
	}{
		{compute, "compute", "running"}, {sleep, "sleep", "sleeping"}, {lock, "lock", "waiting on a mutex"},
		{receive, "receive", "waiting on a channel"}, {join, "join", "waiting on a wait group"},
	} {
		found := catch(t, c.plant, c.state)
		if !strings.HasSuffix(found.Function, "/hitch."+c.name) {
			t.Errorf("%s: got %v", c.name, found.Stack)
		}
		for _, call := range found.Calls {
			if strings.ContainsAny(call.File, `/\`) {
				t.Errorf("%v has a directory", call)
			}
		}
	}
}

func TestTheCulpritIsTheFunctionWithMostTime(t *testing.T) {
	in := func(function string, length time.Duration) Sample {
		return Sample{Length: length, Stack: stack.Stack{Function: function}}
	}
	if got := Culprit([]Sample{in("a", 12), in("b", 6), in("b", 9), in("c", 13)}); got.Function != "b" || got.Length != 9 {
		t.Errorf("got %+v", got)
	}
}

func TestUsualFramesAreNoHitchesAndAreNotSampled(t *testing.T) {
	var u usual
	play := func(timing gameloop.Timing) (hitches int) {
		for range 200 {
			if u.add(timing) {
				hitches++
			}
		}
		return hitches
	}
	heavy := gameloop.Timing{RealDelta: 16 * ms, TickTime: 15 * ms}
	if play(heavy) > 0 || u.patience() <= heavy.TickTime || u.patience() > 24*ms {
		t.Errorf("a heavy game is sampled after %v", u.patience())
	}
	if play(gameloop.Timing{RealDelta: 16 * ms, TickTime: 2 * ms}); u.patience() <= 17*ms {
		t.Errorf("the timer fires in every frame, after %v", u.patience())
	}
	if !u.add(gameloop.Timing{RealDelta: 33 * ms, TickTime: 17 * ms}) || u.patience() >= 16*ms {
		t.Errorf("after a missed refresh the next is sampled after %v", u.patience())
	}
	if !u.add(gameloop.Timing{RealDelta: 90 * ms, DrawTime: 80 * ms, Paused: true}) {
		t.Error("a long frame is no hitch")
	}
	for _, calm := range []gameloop.Timing{{RealDelta: time.Second, Background: true}, {RealDelta: time.Second, Paused: true}, {RealDelta: 100 * ms, Planned: 100 * ms}} {
		if play(calm) > 0 {
			t.Errorf("%+v is a hitch", calm)
		}
	}
}

func TestALateSampleAtTheEndOfAFrameIsLeftOut(t *testing.T) {
	for work, want := range map[time.Duration]int{33 * ms: 0, 40 * ms: 1} {
		w := &Watch{
			timer: time.NewTimer(time.Hour), usual: usual{length: time.Second / 60, work: 3 * ms},
			covered: 30 * ms, wasLate: true, findings: Findings{Samples: make([]Sample, 1)},
		}
		found, _ := w.Turn(gameloop.Timing{DrawTime: work, RealDelta: work})
		w.Stop()
		if len(found.Samples) != want || found.LeftOut != 1-want || w.due > time.Second/60 {
			t.Errorf("after %v of work it found %+v, and next looks after %v", work, found, w.due)
		}
	}
}
