package ebitenloop

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

var left = []ebiten.MouseButton{ebiten.MouseButtonLeft}

// watch returns a game, and a function that gives a line for each tick so far.
func watch(t *testing.T, describe func(*Input) string) (s *script, seen func() string) {
	t.Helper()
	var lines []string
	s = newScript(t, func(in *Input) { lines = append(lines, describe(in)) })
	return s, func() string { return strings.Join(lines, "; ") }
}

func TestEveryEventReachesOneTick(t *testing.T) {
	for _, length := range []time.Duration{5 * ms, 60 * ms} {
		var got [5]int
		s := newScript(t, func(in *Input) {
			for _, down := range in.Keys.Changes() {
				got[0] += len(appendIf(down, nil, 0))
			}
			got[1], got[2] = got[1]+int(in.WheelY), got[2]+len(in.Chars)
			got[3] += len(appendIf(in.Closing, nil, 0))
			got[4] += len(appendIf(in.DroppedFiles != nil, nil, 0))
		})
		input := tap(ebiten.KeySpace)
		input.wheelY, input.chars, input.closing, input.droppedFiles = 1, []rune{'é'}, true, fs.FS(fstest.MapFS{})
		for range 20 {
			must(t, s.step(length, input))
		}
		for range 20 {
			must(t, s.step(20*ms, reading{}))
		}
		equal(t, "presses, notches, characters, close requests and drops", got, [5]int{20, 20, 20, 20, 20})
		equal(t, "Down", s.input.Keys.Down(ebiten.KeySpace), false)
	}
}

func TestPressesWaitAtSpeedZero(t *testing.T) {
	s, seen := watch(t, func(in *Input) string {
		return fmt.Sprint(in.Keys.Pressed(ebiten.KeyA), in.Keys.Pressed(ebiten.KeyB), len(in.Chars))
	})
	must(t, s.loop.SetSpeed(0))
	must(t, s.step(20*ms, tap(ebiten.KeyA)))
	must(t, s.step(20*ms, tap(ebiten.KeyB)))
	must(t, s.step(20*ms, reading{chars: make([]rune, 2*mostPending)}))
	must(t, s.loop.SetSpeed(1))
	must(t, s.step(40*ms, reading{}))
	equal(t, "ticks", seen(), "true true 1024; false false 0")
}

func TestClickStaysWhereItWas(t *testing.T) {
	s, seen := watch(t, func(in *Input) string {
		x, _ := in.CursorPosition()
		return fmt.Sprint(x, len(in.Clicks))
	})
	must(t, s.step(ms, reading{mouse: left, cursor: point{x: 50}}))
	must(t, s.step(19*ms, reading{mouse: left, cursor: point{x: 400}}))
	must(t, s.step(20*ms, reading{mouse: left, cursor: point{x: 410}}))
	must(t, s.step(ms, reading{cursor: point{x: 420}}))
	must(t, s.step(19*ms, reading{mouse: left, cursor: point{x: 430}}))
	must(t, s.step(ms, reading{cursor: point{x: 440}}))
	must(t, s.step(19*ms, reading{cursor: point{x: 450}}))
	equal(t, "ticks", seen(), "50 1; 410 0; 430 2; 440 1")
}

func TestTouchKeepsItsPlaces(t *testing.T) {
	s, seen := watch(t, func(in *Input) string {
		x, _ := in.TouchPosition(7)
		return fmt.Sprint(in.Touches.Down(7), x)
	})
	at := func(x int) reading {
		return reading{touches: []ebiten.TouchID{7}, touchPoints: []touchPoint{{7, point{x: x}}}}
	}
	must(t, s.step(ms, at(10)))
	must(t, s.step(19*ms, at(20)))
	must(t, s.step(20*ms, at(30)))
	must(t, s.step(ms, at(40)))
	must(t, s.step(39*ms, reading{}))
	equal(t, "ticks", seen(), "true 10; true 30; false 40; false 0")
}

func TestInterfaceKeepsAClickFromTheGame(t *testing.T) {
	s, seen := watch(t, func(in *Input) string {
		return fmt.Sprint(in.Mouse.Down(ebiten.MouseButtonLeft), len(in.Clicks), in.WheelY, in.Keys.Down(ebiten.KeyA), len(in.Chars))
	})
	both := reading{mouse: left, wheelY: 1, keys: []ebiten.Key{ebiten.KeyA}, chars: []rune{'a'}}
	s.captured.pointer = true
	must(t, s.step(20*ms, both))
	s.captured = capture{keyboard: true}
	must(t, s.step(20*ms, both))
	must(t, s.step(20*ms, reading{}))
	must(t, s.step(20*ms, both))
	equal(t, "ticks", seen(), "false 0 0 true 1; false 0 1 true 0; false 0 0 false 0; true 1 1 false 0")
}

func TestPadComesMovesAndGoes(t *testing.T) {
	const jump, across = ebiten.StandardGamepadButtonRightBottom, ebiten.StandardGamepadAxisLeftStickHorizontal
	s, seen := watch(t, func(in *Input) string {
		pad := in.Pad(1)
		return fmt.Sprint(in.Connected.Pressed(1), in.Connected.Released(1), pad.Pressed(jump), pad.Down(jump), pad.Released(jump),
			pad.Axis(across), pad.Value(jump), pad.RawAxis(0), in.Pad(0).Axis(across))
	})
	must(t, s.step(20*ms, reading{
		pads: []ebiten.GamepadID{1}, padButtons: []PadButton[ebiten.StandardGamepadButton]{{1, jump}},
		analogs: []analog{{analogID{1, standardAxis, int(across)}, -0.5}, {analogID{1, buttonValue, int(jump)}, 1}, {analogID{1, rawAxis, 0}, 0.25}},
	}))
	must(t, s.step(20*ms, reading{}))
	equal(t, "ticks", seen(), "true false true true false -0.5 1 0.25 0; false true false false true 0 0 0 0")
}
