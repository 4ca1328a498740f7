package replay

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/gameloop-go/gameloop/internal/codec"
)

// RecordLoad records that the game has been set to a state, as by a load or a restart, and goes on
// from whichever tick is recorded next. The state is stored as an input is, up to 16 MiB. A [Scrubber]
// plays the result. A state that cannot be stored ends the replay, with an error that names the field. That
// includes one whose pointers share memory, unless it is a snapshot.State.
func RecordLoad[I, S any](r *Recorder[I], state *S) error {
	if r == nil {
		return nil
	}
	return r.attempt(func() error {
		coder, err := codec.New[S]("state", mostStateBytes)
		if err != nil {
			return err
		}
		data, err := coder.KeepIdentity().Append(nil, state)
		r.loaded = &load{Layout: coder.Layout(), state: data}
		return err
	})
}

// A load is a state that the game was set to. It is stored as a line of JSON, and the state's bytes.
type load struct {
	NextTick int64    `json:"nextTick"`
	Kind     loadKind `json:"kind,omitempty"`
	Layout   []string `json:"layout"`

	state []byte
	at    int64 // on the tape
}

// A loadKind is empty for a load that has a state.
type loadKind string

const (
	jump    loadKind = "jump"    // the game keeps its state, and leaves out some ticks
	restart loadKind = "restart" // it goes back to the state in which the replay began, or that was last loaded at the same tick
)

func (l *load) encode() ([]byte, error) {
	line, err := json.Marshal(l)
	if len(line) >= mostHeaderBytes {
		err = fmt.Errorf("the names of the state's fields take more than %d bytes", mostHeaderBytes)
	}
	return append(append(line, '\n'), l.state...), err
}

func parseLoad(at int64, data []byte) (load, error) {
	line, state, _ := bytes.Cut(data, []byte("\n"))
	l := load{state: state, at: at}
	if len(line) >= mostHeaderBytes || json.Unmarshal(line, &l) != nil || l.NextTick < 0 {
		return l, errDamaged
	}
	return l, nil
}

func decodeLoad[S any](l *load, arch string, into *S) error {
	coder, err := codec.ForLayout[S]("state", mostStateBytes, l.Layout)
	if err != nil {
		return err
	}
	if err := checkWords(coder.HasWords(), arch); err != nil {
		return err
	}
	return coder.Decode(l.state, into)
}
