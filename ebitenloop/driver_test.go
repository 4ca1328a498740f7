package ebitenloop

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/replay"
)

// A listener notes what its menu and its ticks make of their input.
type listener struct {
	menu  func(*FrameInput) string
	tick  func(*Input) string
	heard []string
}

func (l *listener) note(text string) error {
	l.heard = appendIf(text != "", l.heard, text)
	return nil
}

func (l *listener) UpdateMenu(_ gameloop.Frame, in *FrameInput) error { return l.note(l.menu(in)) }
func (l *listener) Update(_ gameloop.Tick, in *Input) error           { return l.note(l.tick(in)) }
func (*listener) Draw(*ebiten.Image, gameloop.Frame)                  {}
func (*listener) Layout(int, int) (int, int)                          { return 1, 1 }

// listen runs a frame after each step, and returns all that was heard.
func listen(t *testing.T, l *listener, steps ...func(*Driver)) string {
	t.Helper()
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	driver, _ := NewDriver(loop, clock, l, Config{})
	equal(t, "the error", driver.Run(time.Second), nil)
	l.heard = nil
	for _, step := range append(steps, func(*Driver) {}) {
		step(driver)
		equal(t, "the error", driver.Run(0), nil)
	}
	return fmt.Sprint(l.heard)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func TestAMenuIsPlayedWithAPad(t *testing.T) {
	const stick, fire = ebiten.StandardGamepadAxisLeftStickVertical, ebiten.StandardGamepadButtonRightBottom
	tilt := func(value float64) func(*Driver) { return func(d *Driver) { d.Tilt(1, stick, value) } }
	l := &listener{
		menu: func(in *FrameInput) string {
			return when(in.Connected.Pressed(1), "came") + when(in.Connected.Released(1), "went") + when(in.PadPressed(fire), "chose") +
				when(in.StickPushed(stick) != 0, fmt.Sprint(in.StickPushed(stick), "@", in.Axis(1, stick)))
		},
		tick: func(in *Input) string {
			return when(in.Connected.Pressed(1), "joined") + when(in.Pad(1).Pressed(fire), "fired") + when(in.Pad(1).Value(fire) == 1, "held")
		},
	}
	got := listen(t, l, tilt(0.5), tilt(0.7), tilt(0.5), tilt(0.7), tilt(0.3), tilt(2), tilt(-1),
		func(d *Driver) { d.PressPad(1, fire); d.ReleasePad(1, fire) },
		func(d *Driver) { d.PressPad(1, fire); d.DisconnectPad(1) })
	equal(t, "heard", got, "[came joined 1@0.7 1@1 -1@-1 chose held went]")
}

func TestTheDriverIsAsAWindow(t *testing.T) {
	l := &listener{menu: func(*FrameInput) string { return "" }, tick: func(in *Input) string {
		x, y := in.TouchPosition(7)
		touched := slices.Contains(slices.Collect(in.Touches.Held()), 7)
		return in.Chars + when(in.Keys.Down(ebiten.KeyShift), "^") + when(touched, fmt.Sprint(x, ",", y))
	}}
	got := listen(t, l,
		func(d *Driver) { d.Type("a\n\tb") },
		func(d *Driver) { d.Press(ebiten.KeyShiftLeft) },
		func(d *Driver) { d.Release(ebiten.KeyShiftLeft) },
		func(d *Driver) { d.Touch(7, 1, 2) },
		func(d *Driver) { d.Touch(7, 3, 4) },
		func(d *Driver) { d.Lift(7) },
		func(d *Driver) { d.Touch(7, 5, 6); d.Lift(7) })
	equal(t, "heard", got, "[ab ^ ^ 1,2 3,4 5,6]")
}

func TestTapsInConsecutiveFramesAreEachAPressWithAPlace(t *testing.T) {
	const fire = ebiten.StandardGamepadButtonRightBottom
	l := &listener{tick: func(*Input) string { return "" }, menu: func(in *FrameInput) string {
		x, _ := in.TouchPosition(1)
		return when(in.PadPressed(fire), "fire") + when(in.Touches.Released(1), fmt.Sprint("lift", x))
	}}
	tap := func(d *Driver) {
		d.PressPad(0, fire)
		d.ReleasePad(0, fire)
		d.Touch(1, 5, 5)
		d.Lift(1)
	}
	equal(t, "heard", listen(t, l, tap, tap), "[fire firelift5 lift5]")
}

func TestAClickThatAMenuConsumedHasNoRelease(t *testing.T) {
	p, in := newPending(), new(Input)
	for i, down := range [][]ebiten.MouseButton{{0}, nil, {0}, nil} {
		p.frame.reading.mouse, p.frame.reading.cursor.x = down, i
		if p.frame.begin(); i == 0 {
			p.frame.Mouse.Pressed(0)
		}
		p.take(capture{})
	}
	p.give(in)
	equal(t, "clicks", fmt.Sprint(slices.Collect(in.Clicks())), "[{{} 0 true 2 0} {{} 0 false 3 0}]")
}

func TestAReplayOfAGamesOwnStructOfButtonsOpens(t *testing.T) {
	type controls struct {
		Keys input.State[ebiten.Key]
		Pads input.State[standardButton]
	}
	player, err := replay.Open[controls]("testdata/buttons.replay")
	equal(t, "the error", err, nil)
	in := player.Input(gameloop.Hz(60).Tick(2))
	got := fmt.Sprint(in.Keys.HeldTicks(ebiten.KeyA), in.Keys.Pressed(ebiten.KeyA), in.Keys.Pressed(ebiten.KeyB), in.Pads.Flags[0])
	equal(t, "tick 2", got, "3 false true 0")
}

func TestATickKnowsWhetherAPadIsStandard(t *testing.T) {
	l := &listener{
		menu: func(*FrameInput) string { return "" },
		tick: func(in *Input) string { return when(in.Pad(0).Standard(), "0") + when(in.Pad(1).Standard(), "1") },
	}
	equal(t, "the standard pads", listen(t, l, func(d *Driver) {
		d.ConnectPad(0)
		d.ConnectPad(1)
		d.next.analogs = append(d.next.analogs, analog{analogID{1, rawLayout, 0}, 1})
	}), "[0 0]")
}
