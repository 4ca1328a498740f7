package codec

import (
	"encoding/binary"
	"reflect"
	"strings"
	"unsafe"
)

// Replays of format 2 may hold packedButtons, which was ebitenloop.Buttons, where a game now has an input.State.
// It is two lists of varints: the buttons that are held, each with its ticks, and the changes, each with 1 for a press.
type packedButtons struct {
	lists struct {
		long string // all of the bytes, if they do not fit in the room
		size uint16
		room [46]byte
	}
}

const mostPackedButtons = 2048

func (p *planner) wasPackedButtons(t reflect.Type, path string) bool {
	return p.only[path+".lists"] == "struct" && strings.HasSuffix(t.PkgPath(), "/gameloop/input") && strings.HasPrefix(t.Name(), "State[")
}

func (r *reader) readPackedButtons(n *node, at unsafe.Pointer) error {
	var packed packedButtons
	if err := r.read(n.packed, unsafe.Pointer(&packed)); err != nil {
		return err
	}
	data := []byte(packed.lists.long)
	if len(data) == 0 {
		data = packed.lists.room[:min(int(packed.lists.size), len(packed.lists.room))]
	}
	next := func() int64 { // Zeros at the end were left out.
		value, width := binary.Varint(data)
		data = data[max(width, 0):]
		return value
	}
	state := reflect.NewAt(n.typ, at)
	hold, change := state.MethodByName("HoldFor"), state.MethodByName("Change")
	button := reflect.New(hold.Type().In(0)).Elem()
	numbers := []reflect.Value{button}
	if button.Kind() == reflect.Struct && button.NumField() == 2 { // A pad, and its button.
		numbers = []reflect.Value{button.Field(0), button.Field(1)}
	}
	nextButton := func() reflect.Value {
		for _, number := range numbers {
			number.SetInt(next())
		}
		return button
	}
	for _, number := range numbers {
		if !number.CanInt() || !number.CanSet() {
			return n.refuse(errMalformed)
		}
	}
	for range min(next(), mostPackedButtons) {
		hold.Call([]reflect.Value{nextButton(), reflect.ValueOf(int(next()))})
	}
	for range min(next(), mostPackedButtons) {
		change.Call([]reflect.Value{nextButton(), reflect.ValueOf(next() == 1)})
	}
	return nil
}
