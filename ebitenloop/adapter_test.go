package ebitenloop

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// A script plays an adapter's frames with made-up input. The real window is
// tested in the e2e module.
type script struct {
	*adapter
	now     time.Duration
	onTick  func(*Input) error
	onFrame func()
	frames  int
}

func newScript(t *testing.T, onTick func(*Input) error) *script {
	t.Helper()
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(50), FrameRate: gameloop.Unlimited, Clock: new(looptest.Clock)})
	if err != nil {
		t.Fatal(err)
	}
	loop.AdvanceTo(0)
	s := &script{onTick: onTick, onFrame: func() {}}
	s.adapter = newAdapter(t.Context(), loop, scriptedGame{s}, Config{})
	return s
}

type scriptedGame struct{ *script }

func (g scriptedGame) Update(_ gameloop.Tick, in *Input) error { return g.onTick(in) }
func (scriptedGame) Draw(*ebiten.Image, gameloop.Frame)        {}
func (scriptedGame) Layout(int, int) (int, int)                { return 320, 240 }

func (g scriptedGame) UpdateFrame(gameloop.Frame) error {
	g.frames++
	g.onFrame()
	return nil
}

// step runs a frame in which keys were tapped.
func (s *script) step(length time.Duration, keys ...ebiten.Key) bool {
	s.input.keys.now = append(s.input.keys.now, keys...)
	s.input.keys.push(&s.input.Keys, func(key ebiten.Key) bool { return slices.Contains(keys, key) })
	s.now += length
	s.updated = false
	frame, _ := s.loop.AdvanceTo(s.now)
	return s.play(frame, true)
}

func TestEveryPressAndScrollReachesOneTick(t *testing.T) {
	for _, length := range []time.Duration{5 * time.Millisecond, 60 * time.Millisecond} {
		presses, scrolled := 0, 0.0
		s := newScript(t, func(in *Input) error {
			for _, down := range in.Keys.Changes() {
				if down {
					presses++
				}
			}
			scrolled += in.WheelY
			return nil
		})
		for range 21 {
			s.input.wheelY++
			s.step(length, ebiten.KeySpace)
		}
		if s.step(time.Second); presses != 21 || scrolled != 21 || s.input.Keys.Down(ebiten.KeySpace) {
			t.Errorf("frames of %v: %d presses and %v notches, want 21", length, presses, scrolled)
		}
	}
}

func TestPauseMenuRunsAndItsKeysAreNotReplayed(t *testing.T) {
	s := newScript(t, func(in *Input) error {
		if in.Keys.Pressed(ebiten.KeyEnter) {
			return errors.New("a tick saw the menu's key")
		}
		return nil
	})
	s.loop.Pause()
	s.step(time.Second, ebiten.KeyEnter)
	s.onFrame = s.loop.Resume
	s.step(time.Second, ebiten.KeyEnter)
	if s.step(100 * time.Millisecond); s.err != nil || s.frames != 3 || s.loop.Stats().Ticks != 5 {
		t.Errorf("error %v after %d frames and %d ticks", s.err, s.frames, s.loop.Stats().Ticks)
	}
}

func TestTapBetweenTicksKeepsItsPosition(t *testing.T) {
	var seen []string
	s := newScript(t, func(in *Input) error {
		x, y := in.TouchPosition(7)
		seen = append(seen, fmt.Sprint(in.Touches.Pressed(7), x, y))
		return nil
	})
	s.input.moveTouch(7, 10, 20)
	s.input.touches.addIf(true, 7)
	s.input.touches.push(&s.input.Touches, nil)
	s.input.touches.push(&s.input.Touches, nil)
	if s.step(40 * time.Millisecond); !slices.Equal(seen, []string{"true 10 20", "false 0 0"}) {
		t.Errorf("ticks saw %q", seen)
	}
}

func TestErrorEndsTheFramesTicks(t *testing.T) {
	s := newScript(t, func(*Input) error { return ebiten.Termination })
	if s.step(100*time.Millisecond) || !errors.Is(s.err, ebiten.Termination) || s.loop.Stats().Ticks != 1 {
		t.Errorf("error %v after %d ticks", s.err, s.loop.Stats().Ticks)
	}
}

func TestRunRefusesBadArguments(t *testing.T) {
	s := newScript(t, nil)
	if Run(t.Context(), nil, s.game, Config{}) == nil || Run(t.Context(), s.loop, s.game, Config{Hidden: 9}) == nil {
		t.Error("a nil loop or an unknown policy was accepted")
	}
}
