package ebitenloop

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/replay"
)

func describeButtons[B button](b *input.State[B]) (text string) {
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
		describeButtons(&in.RawGamepads), describeButtons(&in.Connected), in.WheelX, in.WheelY, in.Chars, slices.Collect(in.Clicks()),
		x, y, touchX, touchY, in.Pad(1).Axis(2), in.Pad(1).RawAxis(3),
	)
}

// busyTicks yields 200 ticks with input of every kind, and with pauses between some.
func busyTicks(yield func(gameloop.Tick, *Input) bool) {
	in, p, random := new(Input), newPending(), rand.New(rand.NewPCG(1, 2))
	sometimes := func() bool { return random.IntN(3) > 0 }
	for i := range 200 {
		p.frame.reading = reading{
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
		p.frame.begin()
		if p.take(capture{}); i%9 == 0 {
			p.discard()
		}
		tick := gameloop.Hz(60).Tick(int64(i))
		if p.give(in); !yield(tick, in) {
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

func TestInputRefusesWhatItCannotRead(t *testing.T) {
	in := Input{Chars: "abc"}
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
}

func TestBusyInputIsRecordedWithNoAllocation(t *testing.T) {
	recorder, err := replay.NewRecorder[Input](io.Discard, replay.Header{})
	must(t, err)
	for tick, in := range busyTicks {
		// The recorder's goroutine allocates as it starts, which the mean rounds away.
		equal(t, "allocations", testing.AllocsPerRun(100, func() {
			must(t, recorder.Record(gameloop.Hz(60).Tick(tick.Index), in))
		}), 0)
	}
	must(t, recorder.Close())
}

func FuzzInput(f *testing.F) {
	for tick, in := range busyTicks {
		if data, _ := in.AppendBinary(nil); tick.Index < 5 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var in, again Input
		if in.UnmarshalBinary(data) != nil {
			return
		}
		data, _ = in.AppendBinary(nil)
		if again.UnmarshalBinary(data) == nil {
			equal(t, "the input", describeAll(&again), describeAll(&in))
		}
	})
}
