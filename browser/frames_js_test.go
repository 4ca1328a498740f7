package browser_test

import (
	"context"
	"fmt"
	"runtime"
	"syscall/js"
	"testing"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/browser"
	"github.com/gameloop-go/gameloop/looptest"
)

// fakePage runs under Node.js on virtual time. The e2e module uses Chromium.
const fakePage = `
	const page = {time: 0, frame: null, timer: null, listener: null};
	const real = {performance, setTimeout, clearTimeout};
	globalThis.document = {
		hidden: false, hasFocus: () => true,
		addEventListener: (_, f) => { page.listener = f },
		removeEventListener: () => { page.listener = null },
	};
	globalThis.requestAnimationFrame = f => { page.frame = f; return 1 };
	globalThis.cancelAnimationFrame = () => { page.frame = null };
	// Go's runtime uses the same three globals, so only the package's calls are faked.
	globalThis.setTimeout = (f, ms) => /_pendingEvent/.test(f) ? (page.timer = f, -1) : real.setTimeout(f, ms);
	globalThis.clearTimeout = id => id === -1 ? page.timer = null : real.clearTimeout(id);
	globalThis.performance = {now: () => /valueCall/.test(new Error().stack) ? page.time : real.performance.now()};
	page.fire = (name, time) => { page.time = time; page[name](time) };
	page.restore = () => Object.assign(globalThis, real);
	return page;`

type game struct {
	page         js.Value
	loop         *gameloop.Loop
	ticks, draws int
	last         gameloop.Frame
	stop         func()
}

func play(t *testing.T, config gameloop.Config, policies browser.Config) *game {
	t.Helper()
	config.Clock = new(looptest.Clock)
	loop, err := gameloop.New(config)
	if err != nil {
		t.Fatal(err)
	}
	g := &game{loop: loop, page: js.Global().Get("Function").New(fakePage).Invoke()}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for frame, draw := range browser.Frames(ctx, loop, policies) {
			for range loop.Ticks() {
				g.ticks++
			}
			if g.last = frame; draw {
				g.draws++
			}
		}
	}()
	g.stop = func() { cancel(); <-done }
	t.Cleanup(func() { g.stop(); g.page.Call("restore") })
	settle()
	return g
}

// settle lets the game run until it waits. Now and then the runtime resumes a
// goroutine that has yielded ahead of the others, so once is not enough.
func settle() {
	for range 3 {
		runtime.Gosched()
	}
}

func (g *game) fire(callback string, milliseconds int) {
	g.page.Call("fire", callback, milliseconds)
	settle()
}

func (g *game) setHidden(hidden bool, milliseconds int) {
	js.Global().Get("document").Set("hidden", hidden)
	g.fire("listener", milliseconds)
}

func (g *game) want(t *testing.T, want string) {
	t.Helper()
	if got := fmt.Sprintf("%d ticks, %d draws, %v", g.ticks, g.draws, g.last.Time); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestFirstTimestampBeforeTheStartGivesZero(t *testing.T) {
	g := play(t, gameloop.Config{}, browser.Config{})
	g.fire("frame", -8)
	g.want(t, "0 ticks, 1 draws, 0s")
}

func TestEarlyCallbackReturnsWithoutWaiting(t *testing.T) {
	g := play(t, gameloop.Config{TickRate: gameloop.Hz(100), FrameRate: gameloop.Hz(100)}, browser.Config{})
	g.fire("frame", 0)
	g.fire("frame", 5)
	g.want(t, "0 ticks, 1 draws, 0s")
	g.fire("frame", 10)
	g.want(t, "1 ticks, 2 draws, 10ms")
}

func TestHiddenPageIsPausedByDefault(t *testing.T) {
	g := play(t, gameloop.Config{TickRate: gameloop.Hz(100)}, browser.Config{})
	g.fire("frame", 0)
	g.setHidden(true, 5)
	g.setHidden(false, 15_000)
	g.fire("frame", 15_005)
	g.fire("frame", 15_015)
	g.want(t, "1 ticks, 3 draws, 10ms")
}

func TestUnfocusedPageFollowsItsPolicy(t *testing.T) {
	for policy, want := range map[gameloop.Background]int{gameloop.BackgroundRun: 100, gameloop.BackgroundPause: 0, gameloop.BackgroundThrottle: 100} {
		t.Run(fmt.Sprint(policy), func(t *testing.T) {
			g := play(t, gameloop.Config{TickRate: gameloop.Hz(100)}, browser.Config{Unfocused: policy})
			g.fire("frame", 0)
			js.Global().Get("document").Set("hasFocus", js.Global().Get("Function").New("return false"))
			for now := 100; now <= 1000; now += 100 {
				g.fire("frame", now)
			}
			if g.ticks != want || g.draws < 10 {
				t.Errorf("%d ticks and %d draws in a second, want %d and 10", g.ticks, g.draws, want)
			}
		})
	}
}

func TestCallbacksAreReleased(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		g := play(t, gameloop.Config{}, browser.Config{Hidden: gameloop.BackgroundTick})
		g.setHidden(hidden, 0)
		g.stop()
		for _, name := range []string{"frame", "timer", "listener"} {
			if !g.page.Get(name).IsNull() {
				t.Errorf("hidden %v: the %s callback is still registered", hidden, name)
			}
		}
	}
}

func TestHiddenPageKeepsTickingWhenWokenOnceASecond(t *testing.T) {
	g := play(t, gameloop.Config{TickRate: gameloop.Hz(20)}, browser.Config{Hidden: gameloop.BackgroundTick})
	g.fire("frame", 0)
	g.setHidden(true, 0)
	for second := range 5 {
		g.fire("timer", (second+1)*1000)
	}
	g.want(t, "100 ticks, 1 draws, 5s")
}

func TestPageThatGetsNoFramesCountsAsHidden(t *testing.T) {
	for policy, want := range map[gameloop.Background]string{
		gameloop.BackgroundTick: "20 ticks, 1 draws, 1s", gameloop.BackgroundPause: "0 ticks, 1 draws, 0s",
	} {
		t.Run(policy.String(), func(t *testing.T) {
			g := play(t, gameloop.Config{TickRate: gameloop.Hz(20)}, browser.Config{Hidden: policy})
			g.fire("frame", 0)
			for now := 125; now <= 1000 && !g.page.Get("timer").IsNull(); now += 125 {
				g.fire("timer", now)
			}
			g.want(t, want)
			if g.fire("frame", 1010); g.draws != 2 || g.last.Dropped > 0 {
				t.Errorf("back in view: %d draws, %+v", g.draws, g.last)
			}
		})
	}
}

func TestOneLongScriptDoesNotHideThePage(t *testing.T) {
	g := play(t, gameloop.Config{TickRate: gameloop.Hz(20)}, browser.Config{})
	g.fire("frame", 0)
	g.fire("timer", 195)
	g.fire("frame", 200)
	g.want(t, "4 ticks, 2 draws, 200ms")
}

func TestPageThatIsShownWithNoEventStartsAgain(t *testing.T) {
	g := play(t, gameloop.Config{TickRate: gameloop.Hz(100)}, browser.Config{})
	g.fire("frame", 0)
	g.setHidden(true, 5)
	js.Global().Get("document").Set("hidden", false)
	g.fire("frame", 5000)
	g.fire("frame", 5010)
	g.want(t, "1 ticks, 3 draws, 10ms")
}

func TestHiddenPageRunsIfThatWasChosen(t *testing.T) {
	g := play(t, gameloop.Config{TickRate: gameloop.Hz(20)}, browser.Config{Unfocused: gameloop.BackgroundPause, Hidden: gameloop.BackgroundRun})
	g.fire("frame", 0)
	g.setHidden(true, 0)
	g.fire("timer", 1000)
	g.want(t, "20 ticks, 1 draws, 1s")
}

func TestAnIdlePageHasNothingPending(t *testing.T) {
	g := play(t, gameloop.Config{OnDemand: true}, browser.Config{})
	g.fire("frame", 0)
	if !g.page.Get("frame").IsNull() || !g.page.Get("timer").IsNull() || g.draws != 1 {
		t.Errorf("a callback is pending after %d draws", g.draws)
	}
	g.loop.RequestFrame(0)
	settle()
	g.fire("frame", 60_000)
	g.want(t, "1 ticks, 2 draws, 16.666666ms")
}
