package input_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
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

func TestStateSaysWhenItIsFull(t *testing.T) {
	var keys input.Buttons[int]
	for key := range 17 {
		keys.PushNext(key, true)
		keys.Update(gameloop.Tick{})
		if state := keys.State(); state.Overflowed != (key == 16) || state.Down(key) == state.Overflowed {
			t.Errorf("with key %d: %+v", key, state)
		}
	}
}
