package ebitenloop

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/replay"
)

func describeButtons[B comparable](b *input.Buttons[B]) (text string) {
	for button := range b.Held() {
		text += fmt.Sprintln(button, b.HeldTicks(button))
	}
	return text + fmt.Sprint(maps.Collect(b.Changes()))
}

func describeAll(in *Input) string {
	x, y := in.CursorPosition()
	touchX, touchY := in.TouchPosition(7)
	return fmt.Sprintln(
		describeButtons(&in.Keys), describeButtons(&in.Mouse), describeButtons(&in.Touches), describeButtons(&in.Gamepads),
		describeButtons(&in.RawGamepads), describeButtons(&in.Connected), in.WheelX, in.WheelY, in.Chars, in.Clicks, in.Closing,
		x, y, touchX, touchY, in.Pad(1).Axis(2), in.Pad(1).RawAxis(3),
	)
}

// busyTicks yields 200 ticks with input of every kind, and with pauses between some.
func busyTicks(yield func(gameloop.Tick, *Input) bool) {
	in, random := new(Input), rand.New(rand.NewPCG(1, 2))
	sometimes := func() bool { return random.IntN(3) > 0 }
	for i := range 200 {
		in.pending.reading = reading{
			keys:       appendIf(sometimes(), appendIf(sometimes(), nil, ebiten.KeyA), ebiten.KeyF12),
			mouse:      appendIf(sometimes(), nil, ebiten.MouseButtonRight),
			touches:    appendIf(sometimes(), nil, ebiten.TouchID(7)),
			pads:       appendIf(sometimes(), nil, ebiten.GamepadID(1)),
			padButtons: appendIf(sometimes(), nil, PadButton[ebiten.StandardGamepadButton]{1, 4}),
			rawButtons: appendIf(sometimes(), nil, PadButton[ebiten.GamepadButton]{1, 9}),
			chars:      appendIf(sometimes(), nil, '語'),
			analogs:    []analog{{analogID{1, standardAxis, 2}, random.Float64()}, {analogID{1, rawAxis, 3}, -1}},
			cursor:     point{i, -i}, touchPoints: []touchPoint{{7, point{2 * i, 3}}},
			wheelX: random.Float64(), wheelY: 1, closing: sometimes(),
		}
		if in.take(capture{}); i%9 == 0 {
			in.discard()
		}
		tick := gameloop.Hz(60).Tick(int64(i))
		if in.update(tick); !yield(tick, in) {
			return
		}
	}
}

func TestReplayHasAllThatATickSees(t *testing.T) {
	var file bytes.Buffer
	recorder, err := replay.NewRecorder[Input](&file, replay.Header{})
	must(t, err)
	for tick, in := range busyTicks {
		must(t, recorder.Record(tick, in))
	}
	must(t, recorder.Close())
	released, err := os.ReadFile("testdata/version1.replay")
	must(t, err)
	for _, data := range [][]byte{file.Bytes(), released} {
		player, err := replay.NewPlayer[Input](bytes.NewReader(data))
		must(t, err)
		for tick, in := range busyTicks {
			if got, want := describeAll(player.Input(tick)), describeAll(in); got != want {
				t.Fatalf("tick %d has\n%s, want\n%s", tick.Index, got, want)
			}
		}
	}
}

func TestInputRefusesWhatItCannotSaveOrRead(t *testing.T) {
	in := Input{Chars: []rune("abc")}
	data, err := in.AppendBinary(nil)
	must(t, err)
	bad := [][]byte{append(slices.Clone(data), 0), append([]byte{2}, data[1:]...), {1, 1}, {1, 0xfe, 0xff, 0xff, 0x7f}}
	for length := range data {
		bad = append(bad, data[:length])
	}
	for _, data := range bad {
		if new(Input).UnmarshalBinary(data) == nil {
			t.Errorf("%v was read", data)
		}
	}
	if n := testing.AllocsPerRun(10, func() { data, _ = in.AppendBinary(data[:0]); _ = in.UnmarshalBinary(data) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
	in.DroppedFiles = fs.FS(fstest.MapFS{})
	if _, err := in.AppendBinary(nil); err == nil {
		t.Error("dropped files were quietly left out")
	}
}
