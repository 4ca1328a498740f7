package host

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// A window drives a 20 TPS loop as a host does.
type window struct {
	Background
	clock        looptest.Clock
	ticks, draws int
	tickCost     time.Duration
	last         gameloop.Frame
}

// newWindow returns a window that has drawn its first frame.
func newWindow(t *testing.T) *window {
	t.Helper()
	w := unopenedWindow(t)
	w.wake(gameloop.BackgroundRun, 0, 1)
	return w
}

func unopenedWindow(t *testing.T) *window {
	t.Helper()
	w := new(window)
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(20), Clock: &w.clock})
	if err != nil {
		t.Fatal(err)
	}
	w.Loop = loop
	return w
}

func (w *window) play(frame gameloop.Frame, draw bool) bool {
	for range w.Loop.Ticks() {
		w.ticks++
		w.clock.Advance(w.tickCost)
	}
	if w.last = frame; draw {
		w.draws++
	}
	return true
}

func (w *window) wake(policy gameloop.Background, every time.Duration, times int) {
	for range times {
		w.clock.Advance(every)
		if w.Turn(w.clock.Now(), policy, w.play); policy == gameloop.BackgroundRun {
			w.Loop.SetVSync(true)
			if frame, ok := w.Loop.AdvanceTo(w.clock.Now()); ok {
				w.play(frame, true)
			}
		}
	}
}

func TestFocusDoesNotUnpauseAMenu(t *testing.T) {
	for policy := range gameloop.BackgroundTick + 1 {
		w := newWindow(t)
		w.Loop.Pause()
		w.wake(policy, time.Second, 3)
		w.wake(gameloop.BackgroundRun, 20*time.Millisecond, 50)
		if !w.Loop.Paused() || w.ticks != 0 {
			t.Errorf("policy %d: paused %v after %d ticks", policy, w.Loop.Paused(), w.ticks)
		}
	}
}

func TestNoGameTimePassesUnderThePausePolicy(t *testing.T) {
	w := newWindow(t)
	for _, seconds := range []time.Duration{1, 2, 4, 8} {
		w.wake(gameloop.BackgroundPause, seconds*time.Second, 1)
	}
	w.wake(gameloop.BackgroundRun, time.Minute, 1)
	if w.last.Time != 0 || w.Loop.Stats().Dropped != 0 {
		t.Errorf("game time %v, dropped %v", w.last.Time, w.Loop.Stats().Dropped)
	}
	if w.wake(gameloop.BackgroundRun, 20*time.Millisecond, 51); w.ticks != 20 {
		t.Errorf("%d ticks in the second after coming back, want 20", w.ticks)
	}
}

func TestNetworkedGameKeepsTickingWithoutDrawing(t *testing.T) {
	for _, every := range []time.Duration{10 * time.Millisecond, 50 * time.Millisecond, time.Second, 5 * time.Second} {
		w := newWindow(t)
		w.wake(gameloop.BackgroundTick, every, int(5*time.Second/every)+int(50*time.Millisecond/every)/2)
		if w.ticks != 100 || w.draws != 1 || w.last.Slow {
			t.Errorf("woken every %v: %d ticks, %d draws, %+v", every, w.ticks, w.draws-1, w.last)
		}
	}
}

func TestTicksOwedAreRunOnComingBack(t *testing.T) {
	w := newWindow(t)
	w.wake(gameloop.BackgroundTick, 0, 1)
	if w.wake(gameloop.BackgroundRun, time.Minute, 1); w.ticks != 1200 || w.draws != 2 {
		t.Errorf("%d ticks and %d draws, want 1200 and 2", w.ticks, w.draws)
	}
}

func TestSuspendInTheBackgroundIsAStall(t *testing.T) {
	w := newWindow(t)
	if w.wake(gameloop.BackgroundTick, 8*time.Hour, 1); w.ticks != 6 || w.last.Dropped < 7*time.Hour {
		t.Errorf("%d ticks, %+v", w.ticks, w.last)
	}
}

func TestThrottleDrawsSeldomAndLosesNoTick(t *testing.T) {
	w := newWindow(t)
	if w.wake(gameloop.BackgroundThrottle, 25*time.Millisecond, 201); w.ticks != 100 || w.draws != 51 {
		t.Errorf("%d ticks and %d draws in 5 s", w.ticks, w.draws)
	}
}

func TestNoSpiralOfDeathInTheBackground(t *testing.T) {
	w := newWindow(t)
	w.tickCost = 75 * time.Millisecond
	for range 100 {
		before := w.clock.Now()
		if w.wake(gameloop.BackgroundTick, 50*time.Millisecond, 1); w.clock.Now()-before > time.Second {
			t.Fatalf("a turn took %v", w.clock.Now()-before)
		}
	}
	if w.Loop.Stats().Dropped == 0 {
		t.Error("no time was counted as dropped")
	}
}

func TestGameThatOpensInTheBackgroundTicks(t *testing.T) {
	for policy, draws := range map[gameloop.Background]int{gameloop.BackgroundTick: 0, gameloop.BackgroundThrottle: 11} {
		w := unopenedWindow(t)
		for range 11 {
			w.clock.Advance(100 * time.Millisecond)
			w.Turn(w.clock.Now()-time.Microsecond, policy, w.play) // A real clock has moved on.
		}
		if w.ticks != 20 || w.draws != draws {
			t.Errorf("%v: %d ticks and %d draws in a second", policy, w.ticks, w.draws)
		}
	}
}
