package ebitenloop

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// Ebitengine's own tick clock takes the time as an argument, so it can run on ours.

//go:linkname newTickClock github.com/hajimehoshi/ebiten/v2/internal/clock.NewClock
func newTickClock(now int64) unsafe.Pointer

//go:linkname setClockTPS github.com/hajimehoshi/ebiten/v2/internal/clock.(*Clock).SetTPS
func setClockTPS(clock unsafe.Pointer, tps int)

//go:linkname ticksInFrame github.com/hajimehoshi/ebiten/v2/internal/clock.(*Clock).UpdateFrame
func ticksInFrame(clock unsafe.Pointer, now int64) int

// An engine runs a wrapped game on virtual time, with Ebitengine's ticks.
type engine struct {
	*Wrapper
	tb        testing.TB
	clock     looptest.Clock
	tickClock unsafe.Pointer
	display   *looptest.Display
	offscreen *ebiten.Image

	updates, draws int
	shows          func() time.Duration // the moment that a picture shows
}

type plainGame struct{ e *engine }

func (g plainGame) Update() error {
	g.e.updates++
	g.e.clock.Advance(ms / 2)
	return nil
}

func (g plainGame) Draw(*ebiten.Image) {
	g.e.draws++
	g.e.clock.Advance(ms)
}

func (plainGame) Layout(int, int) (int, int) { return 32, 24 }

func newEngine(tb testing.TB, display looptest.DisplayConfig) *engine {
	tb.Helper()
	ebiten.SetTPS(60)
	ebiten.SetVsyncEnabled(!display.IgnoreVSync)
	e := &engine{tb: tb, tickClock: newTickClock(0), offscreen: ebiten.NewImage(32, 24)}
	e.Wrapper = wrap(plainGame{e}, &e.clock)
	e.shows = func() time.Duration {
		return time.Duration((float64(e.updates) + e.Frame().Alpha) * float64(time.Second) / 60)
	}
	var err error
	e.display, err = looptest.NewDisplay(&e.clock, display)
	must(tb, err)
	return e
}

func (e *engine) runFrame() {
	setClockTPS(e.tickClock, ebiten.TPS())
	for range ticksInFrame(e.tickClock, int64(e.clock.Now())) {
		must(e.tb, e.Update())
	}
	e.Draw(e.offscreen)
}

func (e *engine) run(d time.Duration) {
	for end := e.clock.Now() + d; e.clock.Now() < end; {
		e.runFrame()
		e.display.Present(e.shows())
	}
}

func near[T ~int | ~int64 | ~float64](tb testing.TB, what string, got, want, tolerance T) {
	tb.Helper()
	if got < want-tolerance || got > want+tolerance {
		tb.Fatalf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// animationErrors returns the p95 at 60 TPS with interpolation, and without.
func animationErrors(tb testing.TB, hz float64, seed uint64) (wrapped, plain time.Duration) {
	tb.Helper()
	display := looptest.DisplayConfig{Rate: gameloop.Hz(hz), Jitter: ms, Seed: seed}
	w, p := newEngine(tb, display), newEngine(tb, display)
	p.shows = func() time.Duration { return time.Duration(p.updates) * time.Second / 60 }
	w.run(time.Minute)
	p.run(time.Minute)
	return w.display.AnimationError(95), p.display.AnimationError(95)
}

var fastDisplays = []float64{75, 90, 100, 119.88, 120, 143.98, 144, 165, 180, 240}

func TestInterpolationIsAHundredTimesSmoother(t *testing.T) {
	for _, hz := range fastDisplays {
		for seed := range uint64(3) {
			wrapped, plain := animationErrors(t, hz, seed)
			near(t, fmt.Sprint("animation error at ", hz), wrapped, 0, plain/100)
		}
	}
}

func BenchmarkInterpolation(b *testing.B) {
	for _, hz := range fastDisplays {
		b.Run(fmt.Sprint(hz, "Hz"), func(b *testing.B) {
			wrapped, plain := animationErrors(b, hz, 1)
			e := newEngine(b, looptest.DisplayConfig{})
			b.ReportAllocs()
			for b.Loop() {
				e.clock.Advance(gameloop.Hz(hz).Period())
				e.runFrame()
			}
			b.ReportMetric(float64(wrapped)/1000, "wrapped-p95-µs")
			b.ReportMetric(float64(plain)/1000, "plain-p95-µs")
		})
	}
}

func TestCapDoesNotSlowTheGame(t *testing.T) {
	for _, display := range []looptest.DisplayConfig{{Jitter: ms}, {Rate: gameloop.Hz(144)}, {IgnoreVSync: true}} {
		for _, fps := range []float64{1, 5, 10, 15, 18, 20, 30, 50} {
			e := newEngine(t, display)
			must(t, e.Loop().SetFrameRate(gameloop.Hz(fps)))
			e.run(time.Minute)
			near(t, fmt.Sprint("ticks at a cap of ", fps), e.updates, 3600, 5)
			near(t, fmt.Sprint("pictures at a cap of ", fps), float64(e.draws), 60*fps, 2+fps/4)
		}
	}
}

func TestStatsAndObserversSeeEbitenginesTicks(t *testing.T) {
	e := newEngine(t, looptest.DisplayConfig{Rate: gameloop.Hz(144)})
	var ticks int64
	e.Loop().Observe(func(timing gameloop.Timing) {
		ticks += timing.Ticks
		equal(t, "ticks so far", ticks, int64(e.updates))
		equal(t, "TickTime", timing.TickTime, time.Duration(timing.Ticks)*ms/2)
		equal(t, "DrawTime", timing.DrawTime, ms)
	})
	e.run(10 * time.Second)
	stats := e.Loop().Stats()
	equal(t, "Ticks", stats.Ticks, int64(e.updates))
	equal(t, "Dropped", stats.Dropped, 0)
	near(t, "TPS", stats.TPS, 60, 1.5)
	near(t, "RefreshRate", stats.RefreshRate, 144, 0.01)
}

func TestFrameFollowsSetTPS(t *testing.T) {
	e := newEngine(t, looptest.DisplayConfig{Rate: gameloop.Hz(100)})
	for _, c := range []struct{ tps, want int }{{30, 30}, {0, 0}, {ebiten.SyncWithFPS, 100}, {240, 240}} {
		ebiten.SetTPS(c.tps)
		e.run(time.Second)
		before := e.Frame()
		e.run(3 * time.Second)
		passed := time.Duration(min(c.want, 1)) * 3 * time.Second
		near(t, "TPS", e.Loop().Stats().TPS, float64(c.want), 2)
		near(t, "game time", e.Frame().Time-before.Time, passed, ms)
		near(t, "Delta", e.Frame().Delta, passed/300, ms/10)
		equal(t, "Alpha is 1", e.Frame().Alpha == 1 || c.tps != ebiten.SyncWithFPS, true)
	}
}

func TestStallDropsWhatEbitengineDoes(t *testing.T) {
	e := newEngine(t, looptest.DisplayConfig{})
	e.run(time.Second)
	e.clock.Advance(time.Second)
	e.run(time.Second)
	near(t, "ticks and time dropped", time.Duration(e.updates)*time.Second/60+e.Loop().Stats().Dropped, e.clock.Now(), 40*ms)
}

func TestWrappedFrameAllocatesNothing(t *testing.T) {
	e := newEngine(t, looptest.DisplayConfig{IgnoreVSync: true})
	must(t, e.Loop().SetFrameRate(gameloop.Hz(50)))
	equal(t, "allocations", testing.AllocsPerRun(100, e.runFrame), 0)
}

type fancyGame struct {
	plainGame
	finals int
}

func (*fancyGame) LayoutF(width, height float64) (float64, float64) { return width / 2, height / 2 }

func (g *fancyGame) DrawFinalScreen(ebiten.FinalScreen, *ebiten.Image, ebiten.GeoM) { g.finals++ }

func TestOptionalInterfacesPassThrough(t *testing.T) {
	fancy := new(fancyGame)
	width, _ := Wrap(fancy).LayoutF(101, 10)
	equal(t, "the game's LayoutF", width, 50.5)
	width, _ = Wrap(plainGame{}).LayoutF(101, 10)
	equal(t, "the game's Layout", width, 32)
	Wrap(fancy).DrawFinalScreen(nil, nil, ebiten.GeoM{})
	equal(t, "calls of DrawFinalScreen", fancy.finals, 1)
}

func TestOverlayIsSharpAndFitsAnyWindow(t *testing.T) {
	for window, want := range map[[3]int]float64{ // in pixels, and their density
		{132, 100, 1}: 0.5, {270, 200, 2}: 1, {640, 480, 1}: 1, {1280, 960, 2}: 2, {1920, 1080, 1}: 1.5, {3840, 2160, 2}: 3, {1080, 2400, 3}: 3.25,
	} {
		equal(t, fmt.Sprint("scale in ", window), overlayScale(window[0], window[1], float64(window[2])), want)
	}
}

func TestWrappedLoopRefusesWhatItCannotSteerAndSaysSoOnce(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	e := newEngine(t, looptest.DisplayConfig{})
	equal(t, "SetTickRate is refused", e.Loop().SetTickRate(gameloop.Hz(10)) != nil, true)
	e.Loop().Pause()
	e.Loop().Observe(func(timing gameloop.Timing) { equal(t, "Paused", timing.Paused, false) })
	e.run(time.Second)
	near(t, "Time", e.Frame().Time, time.Second, 40*ms)
	equal(t, "lines logged", strings.Count(logged.String(), "Pause is refused"), 1)
}

type steppingGame struct {
	plainGame
	time  *time.Duration
	still *gameloop.Motion[float64]
}

func (g steppingGame) Update() error {
	if *g.time += g.e.Frame().Delta; g.e.Tick().Index == 5 {
		g.still.Set(g.e.Tick(), 1)
	}
	return g.plainGame.Update()
}

func TestAGameThatStepsByTheFrameKeepsRealTimeUnderALowCap(t *testing.T) {
	e := newEngine(t, looptest.DisplayConfig{IgnoreVSync: true, Rate: gameloop.Hz(60)})
	game := steppingGame{plainGame{e}, new(time.Duration), new(gameloop.Motion[float64])}
	e.game = game
	ebiten.SetTPS(ebiten.SyncWithFPS)
	must(t, e.Loop().SetFrameRate(gameloop.Hz(10)))
	e.run(10 * time.Second)
	near(t, "game time", *game.time, 10*time.Second, 200*ms)
	equal(t, "the tick's delta", e.Tick().Delta, 100*ms)
}

func TestAMotionWorksUnderWrap(t *testing.T) {
	e := newEngine(t, looptest.DisplayConfig{Rate: gameloop.Hz(144)})
	game := steppingGame{plainGame{e}, new(time.Duration), new(gameloop.Motion[float64])}
	e.game = game
	var drawn []float64
	e.shows = func() time.Duration { drawn = append(drawn, game.still.At(e.Frame())); return 0 }
	e.run(time.Second)
	equal(t, "it moves one way, through points between", slices.IsSorted(drawn) && len(slices.Compact(drawn)) > 3, true)
}

func TestTimeAwayFromAWrappedGameIsNoHitch(t *testing.T) {
	ebiten.SetRunnableOnUnfocused(false)
	defer ebiten.SetRunnableOnUnfocused(true)
	e := newEngine(t, looptest.DisplayConfig{Rate: gameloop.Hz(60)})
	e.run(time.Second)
	e.Loop().Observe(func(timing gameloop.Timing) {
		equal(t, "a frame is in the background", timing.Background, timing.RealDelta > time.Second)
	})
	e.clock.Advance(3 * time.Second)
	e.runFrame()
	equal(t, "its delta and the time dropped", e.Frame().Delta+e.Frame().Dropped, 0)
	e.run(time.Second)
}

type embeddingGame struct{ *Wrapper }

func (embeddingGame) Layout(int, int) (int, int) { return 32, 24 }

func TestAGameMayEmbedItsWrapper(t *testing.T) {
	game := new(embeddingGame)
	game.Wrapper = Wrap(game)
	for range 2 {
		equal(t, "the layout", fmt.Sprint(game.LayoutF(640, 480)), "32 24")
		game.DrawFinalScreen(ebiten.NewImage(64, 48), ebiten.NewImage(32, 24), ebiten.GeoM{})
	}
}

func TestOpeningTheWindowIsNoHitch(t *testing.T) {
	e := newEngine(t, looptest.DisplayConfig{Rate: gameloop.Hz(60)})
	var lengths []time.Duration
	e.Loop().Observe(func(timing gameloop.Timing) { lengths = append(lengths, timing.RealDelta.Truncate(100*ms)) })
	for range 3 {
		e.runFrame()
		e.clock.Advance(200 * ms)
	}
	equal(t, "the frames", fmt.Sprint(lengths), "[0s 200ms]")
}
