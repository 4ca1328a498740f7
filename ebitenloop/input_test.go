package ebitenloop

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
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
			got[1], got[2] = got[1]+int(in.WheelY), got[2]+strings.Count(in.Chars, "é")
		})
		s.onMenu = func(in *FrameInput) {
			got[3] += len(appendIf(in.Closing, nil, 0))
			got[4] += len(appendIf(in.DroppedFiles != nil, nil, 0))
		}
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
		return fmt.Sprint(x, len(slices.Collect(in.Clicks())))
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
		return fmt.Sprint(in.Mouse.Down(ebiten.MouseButtonLeft), len(slices.Collect(in.Clicks())), in.WheelY, in.Keys.Down(ebiten.KeyA), len(in.Chars))
	})
	both := reading{mouse: left, wheelY: 1, keys: []ebiten.Key{ebiten.KeyA}, chars: []rune{'a'}}
	s.captured.pointer = true
	must(t, s.step(20*ms, both))
	s.captured = capture{keyboard: true}
	must(t, s.step(20*ms, both))
	must(t, s.step(20*ms, reading{}))
	must(t, s.step(20*ms, both))
	equal(t, "ticks", seen(), "false 0 0 true 1; true 0 1 true 0; false 1 0 false 0; true 1 1 false 0")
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

func keys(down ...ebiten.Key) reading { return reading{keys: down} }

func TestATapOrAChordWithinATickIsDown(t *testing.T) {
	s, seen := watch(t, func(in *Input) string {
		return fmt.Sprint(slices.Collect(in.Keys.Held()), in.Keys.HeldTicks(ebiten.KeyControl), in.Keys.Down(ebiten.KeyS))
	})
	must(t, s.step(20*ms, keys(ebiten.KeyControl, ebiten.KeyA)))
	must(t, s.step(ms, keys(ebiten.KeyControl, ebiten.KeyA, ebiten.KeyS)))
	must(t, s.step(19*ms, keys()))
	must(t, s.step(20*ms, keys(ebiten.KeyControl)))
	must(t, s.step(20*ms, keys()))
	equal(t, "ticks", seen(), "[Control A] 1 false; [S Control] 2 true; [Control] 1 false; [] 0 false")
}

func TestAKeyHeldThroughACaptureIsDownAfterIt(t *testing.T) {
	s, seen := watch(t, func(in *Input) string {
		return fmt.Sprint(in.Keys.Down(ebiten.KeyRight), in.Keys.Pressed(ebiten.KeyRight), in.Keys.Released(ebiten.KeyRight))
	})
	s.captured.keyboard = true
	must(t, s.step(20*ms, keys(ebiten.KeyRight)))
	s.captured.keyboard = false
	must(t, s.step(20*ms, keys(ebiten.KeyRight)))
	must(t, s.step(20*ms, keys()))
	equal(t, "ticks", seen(), "false false false; true false false; false false true")
}

func TestWhatAMenuIsToldOfReachesNoTick(t *testing.T) {
	s, seen := watch(t, func(in *Input) string {
		return fmt.Sprintf("%v %v %q %v", slices.Collect(in.Keys.Held()), maps.Collect(in.Keys.Changes()), in.Chars, in.WheelY)
	})
	all := reading{
		keys: []ebiten.Key{ebiten.KeyP, ebiten.KeyA}, chars: []rune("pa"), wheelY: 1, cursor: point{3, 4},
		touches: []ebiten.TouchID{7}, touchPoints: []touchPoint{{7, point{5, 6}}},
	}
	var menu []string
	for _, ask := range []func(*FrameInput) string{
		func(in *FrameInput) string {
			return fmt.Sprint(in.Keys.Pressed(ebiten.KeyP), in.Keys.Pressed(ebiten.KeyP))
		},
		func(in *FrameInput) string {
			return fmt.Sprint(slices.Collect(in.Keys.Presses())) + fmt.Sprint(in.Wheel())
		},
		func(in *FrameInput) string {
			return in.Chars() + fmt.Sprint(in.CursorPosition()) + fmt.Sprint(in.TouchPosition(7))
		},
	} {
		s.onMenu = func(in *FrameInput) { menu = append(menu, ask(in)) }
		must(t, s.step(20*ms, all))
		s.onMenu = func(*FrameInput) {}
		must(t, s.step(20*ms, reading{}))
	}
	equal(t, "the menu", strings.Join(menu, "; "), "true true; [P A]0 1; pa3 45 6")
	equal(t, "ticks", seen(), `[A] map[A:true] "" 1; [] map[A:false] "" 0; [] map[] "" 0; [] map[] "" 0; `+
		`[P A] map[A:true P:true] "" 1; [] map[A:false P:false] "" 0`)
}

func TestTheWindowIsHeardInAPauseOrAHold(t *testing.T) {
	s, heard := newScript(t, func(*Input) { t.Error("a tick ran") }), 0
	s.onMenu = func(in *FrameInput) { heard += oneIf(in.Closing) }
	s.loop.HoldBefore(0)
	must(t, s.step(20*ms, reading{closing: true}))
	s.loop.Pause()
	must(t, s.step(20*ms, reading{closing: true}))
	equal(t, "requests", heard, 2)
}

func TestInputIsAPlainValue(t *testing.T) {
	var kept []Input
	s := newScript(t, func(in *Input) { kept = append(kept, *in) })
	var every []ebiten.Key // more than there is room for
	for key := range ebiten.KeyMax {
		every = append(every, key)
	}
	for range 2 {
		must(t, s.step(20*ms, reading{keys: every, chars: []rune("héllo")}))
		must(t, s.step(40*ms, reading{}))
	}
	equal(t, "keys", len(slices.Collect(kept[0].Keys.Held())), len(every))
	equal(t, "the same input is equal", kept[0] == kept[3] && kept[1] == kept[4] && kept[0] != kept[1], true)
	equal(t, "no input is the zero value", kept[2] == Input{}, true)
	equal(t, "Repeated", kept[0].Keys.Repeated(ebiten.KeyA, 5, 5) && !kept[1].Keys.Repeated(ebiten.KeyA, 5, 5), true)
}

func TestEveryListOfInputMayBeLeftEarly(t *testing.T) {
	var got []string
	s := newScript(t, func(in *Input) {
		in.Keys.Held()(func(key ebiten.Key) bool { got = append(got, key.String()); return false })
		in.Keys.Changes()(func(key ebiten.Key, _ bool) bool { got = append(got, key.String()); return false })
		in.Clicks()(func(Click) bool { got = append(got, "click"); return false })
	})
	s.onMenu = func(in *FrameInput) {
		in.Keys.Presses()(func(key ebiten.Key) bool { got = append(got, key.String()); return false })
	}
	must(t, s.step(20*ms, reading{keys: []ebiten.Key{ebiten.KeyA, ebiten.KeyB, ebiten.KeyC}, mouse: []ebiten.MouseButton{0, 1}}))
	equal(t, "the first of each", fmt.Sprint(got), "[A B B click]")
}
