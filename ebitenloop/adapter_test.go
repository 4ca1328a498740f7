package ebitenloop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

const ms = time.Millisecond

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// A script stands in for Ebitengine, with made-up input. The real window is tested
// in the e2e module.
type script struct {
	*adapter
	clock    looptest.Clock
	onTick   func(*Input) error
	onFrame  func()
	onMenu   func(*FrameInput)
	captured capture
	given    reading
	calls    strings.Builder // f, u and d, for UpdateFrame, Update and Draw
}

func unopenedScript(t *testing.T, config gameloop.Config) *script {
	t.Helper()
	s := &script{onTick: func(*Input) error { return nil }, onFrame: func() {}, onMenu: func(*FrameInput) {}}
	config.Clock = &s.clock
	loop, err := gameloop.New(config)
	must(t, err)
	ebiten.SetVsyncEnabled(false)
	s.adapter = newAdapter(t.Context(), loop, scriptedGame{s}, Config{}, scriptedWindow{realWindow{pollDelay: newPollDelay(loop)}, s}, &s.clock)
	return s
}

// newScript returns a game of 50 TPS, at the start of a tick, that has opened.
func newScript(t *testing.T, onTick func(*Input)) *script {
	t.Helper()
	s := unopenedScript(t, gameloop.Config{TickRate: gameloop.Hz(50), FrameRate: gameloop.Unlimited})
	for range openingTurns + 1 {
		must(t, s.step(0, reading{}))
	}
	s.calls.Reset()
	s.onTick = func(in *Input) error { onTick(in); return nil }
	return s
}

type scriptedWindow struct {
	realWindow
	s *script
}

func (w scriptedWindow) read(r *reading) { *r = w.s.given }

type scriptedGame struct{ *script }

func (g scriptedGame) Update(_ gameloop.Tick, in *Input) error {
	g.calls.WriteByte('u')
	return g.onTick(in)
}

func (g scriptedGame) UpdateMenu(_ gameloop.Frame, in *FrameInput) error {
	g.onMenu(in)
	return nil
}

func (g scriptedGame) UpdateFrame(gameloop.Frame) error {
	g.calls.WriteByte('f')
	g.onFrame()
	return nil
}

func (g scriptedGame) Draw(*ebiten.Image, gameloop.Frame) { g.calls.WriteByte('d') }
func (g scriptedGame) CapturesInput() (bool, bool)        { return g.captured.pointer, g.captured.keyboard }
func (scriptedGame) Layout(int, int) (int, int)           { return 320, 240 }

// step runs one of Ebitengine's frames, so long after the last.
func (s *script) step(after time.Duration, input reading) error {
	s.clock.Advance(after)
	s.given = input
	err := s.Update()
	s.Draw(nil)
	return err
}

func tap(keys ...ebiten.Key) reading { return reading{keys: keys, freshKeys: keys} }

func TestUpdateComesBeforeTheFirstDraw(t *testing.T) {
	for _, rate := range []gameloop.Rate{gameloop.Hz(60), gameloop.Every(time.Hour)} {
		s := unopenedScript(t, gameloop.Config{TickRate: rate, FrameRate: gameloop.Hz(144)})
		s.loop.Observe(func(timing gameloop.Timing) { equal(t, "a frame is paused", timing.Paused, false) })
		for range 3 {
			must(t, s.step(0, reading{}))
		}
		equal(t, "calls", s.calls.String(), "ffudfd")
		equal(t, "Paused", s.loop.Paused(), false)
	}
}

func TestGameThatStartsStoppedIsDrawnAndRunsNoTick(t *testing.T) {
	for _, stop := range []func(*gameloop.Loop){(*gameloop.Loop).Pause, func(l *gameloop.Loop) { must(t, l.SetSpeed(0)) }} {
		s := unopenedScript(t, gameloop.Config{})
		stop(s.loop)
		for range 3 {
			must(t, s.step(0, reading{}))
		}
		equal(t, "calls", s.calls.String(), "fdfdfd")
	}
}

func TestUpdateFrameRunsInEveryFrameInTheBackground(t *testing.T) {
	s := unopenedScript(t, gameloop.Config{FrameRate: gameloop.Hz(30)})
	s.config.Unfocused = gameloop.BackgroundTick // There is no window to have the focus.
	typed := 0
	s.onTick = func(in *Input) error { typed += len(in.Chars); return nil }
	for range 60 {
		must(t, s.step(0, reading{chars: []rune{'a'}}))
	}
	calls := s.calls.String()
	equal(t, "calls of UpdateFrame", strings.Count(calls, "f"), 60)
	equal(t, "calls of Draw", strings.Count(calls, "d"), 0)
	equal(t, "characters", typed+len(s.pending.chars), 60)
	near(t, "ticks", strings.Count(calls, "u"), 57, 3)
}

func TestEbitenginesSettings(t *testing.T) {
	s := newScript(t, func(*Input) {})
	ebiten.SetRunnableOnUnfocused(false)
	defer ebiten.SetRunnableOnUnfocused(true)
	_, err := Adapt(t.Context(), s.loop, s.game, Config{})
	must(t, err)
	equal(t, "IsRunnableOnUnfocused", ebiten.IsRunnableOnUnfocused(), false)
	s.onFrame = func() { ebiten.SetTPS(30) }
	must(t, s.step(0, reading{}))
	equal(t, "TPS", ebiten.TPS(), ebiten.SyncWithFPS)
}

func TestPauseMenuRunsAndItsInputIsNotReplayed(t *testing.T) {
	s := newScript(t, func(in *Input) {
		if in.Keys.Pressed(ebiten.KeyEnter) || in.Chars != "" {
			t.Error("a tick saw the menu's input")
		}
	})
	s.loop.Pause()
	must(t, s.step(time.Second, reading{closing: true, chars: []rune{'y'}}))
	s.onFrame = s.loop.Resume
	must(t, s.step(time.Second, tap(ebiten.KeyEnter)))
	must(t, s.step(40*ms, reading{}))
	equal(t, "calls", s.calls.String(), "fdfdfuud")
}

func TestErrorEndsTheFramesTicks(t *testing.T) {
	s := newScript(t, nil)
	failure := errors.New("failure")
	s.onTick = func(*Input) error { return failure }
	equal(t, "error", s.step(100*ms, reading{}), failure)
	equal(t, "ticks", strings.Count(s.calls.String(), "u"), 1)
}

func TestContextEndsTheGame(t *testing.T) {
	s := newScript(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s.ctx = ctx
	equal(t, "error", s.step(100*ms, reading{}), ebiten.Termination)
	equal(t, "calls", s.calls.String(), "")
}

func TestRunRefusesBadArguments(t *testing.T) {
	s := newScript(t, nil)
	if Run(t.Context(), nil, s.game, Config{}) == nil || Run(t.Context(), s.loop, s.game, Config{Hidden: 9}) == nil {
		t.Error("a nil loop or an unknown policy was accepted")
	}
}

func TestRunsFrameAllocatesNothing(t *testing.T) {
	s := newScript(t, func(*Input) {})
	s.window = realWindow{pollDelay: newPollDelay(s.loop)}
	s.calls.Grow(1000)
	equal(t, "allocations", testing.AllocsPerRun(100, func() {
		s.clock.Advance(20 * ms)
		must(t, s.Update())
		s.Draw(nil)
	}), 0)
}

func TestTheGamesClearingIsItsOwnInTheBackground(t *testing.T) {
	defer ebiten.SetScreenClearedEveryFrame(true)
	s := newScript(t, func(*Input) {})
	s.config.Unfocused = gameloop.BackgroundTick
	s.onFrame = func() { equal(t, "clearing, as the game sees it", ebiten.IsScreenClearedEveryFrame(), true) }
	for range 3 {
		must(t, s.Update())
		equal(t, "clearing, with nothing to draw", ebiten.IsScreenClearedEveryFrame(), false)
	}
	s.onFrame = func() { ebiten.SetScreenClearedEveryFrame(false) }
	must(t, s.step(0, reading{}))
	s.config.Unfocused, s.onFrame = gameloop.BackgroundRun, func() {}
	must(t, s.step(0, reading{}))
	equal(t, "clearing afterwards", ebiten.IsScreenClearedEveryFrame(), false)
}

func TestTimeForWhichEbitengineDoesNotCallIsNoHitch(t *testing.T) {
	defer ebiten.SetRunnableOnUnfocused(true)
	for _, c := range []struct {
		runnable bool
		hidden   gameloop.Background
		want     string
	}{{false, gameloop.BackgroundRun, "0 false"}, {false, gameloop.BackgroundPause, "0 false"}, {false, gameloop.BackgroundTick, "150 false"}, {true, gameloop.BackgroundRun, "12 true"}} {
		ticks, hitch := 0, false
		s := newScript(t, func(*Input) { ticks++ })
		s.config.Hidden = c.hidden
		s.loop.Observe(func(t gameloop.Timing) { hitch = hitch || t.RealDelta > 100*ms && !t.Background })
		ebiten.SetRunnableOnUnfocused(c.runnable)
		s.present()
		must(t, s.step(3*time.Second, reading{}))
		equal(t, fmt.Sprint("ticks and a hitch under ", c), fmt.Sprint(ticks, hitch), c.want)
	}
}

func TestAnInvisibleWindowIsHidden(t *testing.T) {
	s := newScript(t, func(*Input) {})
	s.config.Hidden = gameloop.BackgroundPause
	ebiten.SetWindowVisible(false)
	defer ebiten.SetWindowVisible(true)
	equal(t, "the policy", s.policy(), gameloop.BackgroundPause)
}
