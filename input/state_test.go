package input_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

func TestStateIsAPlainValue(t *testing.T) {
	var keys input.Buttons[int]
	keys.PushNext(1, true)
	keys.PushNext(2, true)
	keys.Update(gameloop.Tick{})
	keys.PushNext(2, false)
	keys.PushNext(0, true)
	keys.PushNext(3, true)
	keys.PushNext(3, false)
	keys.Update(gameloop.Tick{})
	state := keys.State()
	for key := range 5 {
		if state.Down(key) != keys.Down(key) || state.Pressed(key) != keys.Pressed(key) || state.Released(key) != keys.Released(key) {
			t.Errorf("key %d differs in %+v", key, state)
		}
	}

	var viaJSON, viaGob input.State[int]
	var buffer bytes.Buffer
	text, err := json.Marshal(state)
	err = errors.Join(err, json.Unmarshal(text, &viaJSON), gob.NewEncoder(&buffer).Encode(state), gob.NewDecoder(&buffer).Decode(&viaGob))
	if err != nil || viaJSON != state || viaGob != state {
		t.Errorf("%+v came back as %+v and %+v: %v", state, viaJSON, viaGob, err)
	}

	keys.Update(gameloop.Tick{})
	later := keys.State()
	keys.Update(gameloop.Tick{})
	if later == state || later != keys.State() {
		t.Error("states should be equal just while nothing happens")
	}
}

func TestAStateKeepsAnyNumberOfButtonsAndChanges(t *testing.T) {
	const count = 40
	var keys input.Buttons[int]
	var want []int
	for key := range count {
		keys.PushNext(key, true)
		keys.PushNext(key, key%2 == 0)
		want = append(want, key)
	}
	keys.Update(gameloop.Tick{})
	state, changes := keys.State(), 0
	for key, down := range state.Changes() {
		if key != changes/3*2+min(changes%3, 1) || down != (changes%3 < 2) {
			t.Fatalf("change %d is %d, %v", changes, key, down)
		}
		changes++
	}
	if held := slices.Sorted(state.Held()); !slices.Equal(held, want) || changes != count*3/2 || !state.Released(count-1) {
		t.Errorf("%v are held, after %d changes", held, changes)
	}
	if state != keys.State() || state == keys.CountedState() {
		t.Error("it is not equal to just those that are the same")
	}
	copied := state
	if copied.Hold(count); state.Down(count) || !copied.Down(count) {
		t.Error("a copy is not apart from its original")
	}
}

func TestAQuickTapAndAQuickChordAreDown(t *testing.T) {
	keys := input.Buttons[string]{Modifiers: []string{"ctrl", "shift"}}
	for _, key := range []string{"ctrl", "shift", "left"} {
		keys.PushNext(key, true)
	}
	keys.Update(gameloop.Tick{})
	keys.PushNext("shift", false)
	keys.PushNext("s", true)
	for _, key := range []string{"s", "ctrl", "left"} {
		keys.PushNext(key, false)
	}
	keys.Update(gameloop.Tick{})
	if held := slices.Collect(keys.Held()); !slices.Equal(held, []string{"s", "ctrl"}) || keys.HeldTicks("ctrl") != 2 {
		t.Errorf("%v are down", held)
	}
}

func TestAButtonHeldWithNoPressIsReleasedOnlyIfATickSawIt(t *testing.T) {
	var keys input.Buttons[int]
	keys.Hold(1)
	keys.Hold(2)
	keys.PushNext(2, false)
	keys.Update(gameloop.Tick{})
	if !keys.Down(1) || keys.Pressed(1) || keys.Down(2) || keys.Released(2) {
		t.Errorf("got %+v", keys.State())
	}
	keys.PushNext(1, false)
	if keys.Update(gameloop.Tick{}); !keys.Released(1) {
		t.Error("its release was lost")
	}
}

func TestHeldTicksRefusesAStateWithNoCounts(t *testing.T) {
	var keys input.Buttons[int]
	keys.PushNext(1, true)
	keys.Update(gameloop.Tick{})
	defer func() {
		if recover() == nil || keys.CountedState().HeldTicks(1) != 1 {
			t.Error("it gave a count that it does not have")
		}
	}()
	keys.State().HeldTicks(1)
}

func TestDecodingIntoAStateLeavesItsCopiesAlone(t *testing.T) {
	var a, b input.State[int]
	for key := range 17 {
		a.Hold(key)
		b.Hold(100 + key)
	}
	kept := a
	text, err := json.Marshal(b)
	if err := errors.Join(err, json.Unmarshal(text, &a)); err != nil || a != b || !kept.Down(16) {
		t.Errorf("got %+v and %+v: %v", a, kept, err)
	}
}

func TestAStateWithNoOrderStillHasChanges(t *testing.T) {
	state := input.State[int]{Buttons: [16]int{1, 2}, Flags: [16]uint8{7, 6}}
	var got []int
	for key, down := range state.Changes() {
		got = append(got, map[bool]int{true: key, false: -key}[down])
	}
	if !slices.Equal(got, []int{-1, 1, 2, -2}) {
		t.Errorf("got %v", got)
	}
}

func TestAPressMadeByHandIsDown(t *testing.T) {
	var state input.State[string]
	state.Change("b", true)
	if !state.Down("b") {
		t.Error("it is not")
	}
}
