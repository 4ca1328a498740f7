package snapshot

import (
	"cmp"
	"fmt"

	"github.com/gameloop-go/gameloop/internal/graph"
)

// A State is one save. The zero value is ready to be saved into, and saving into an older one reuses its storage,
// which a copy of that State shares. It can be restored any number of times, in any order with others.
// Restoring one that is empty, or that has an Err, panics.
type State struct {
	holder //nolint:unused // Package graph reaches it.
}

type holder = graph.Holder //nolint:unused // Likewise.

func (s *State) save() *graph.Save { return graph.SaveIn(s) }

// Err names what could not be saved, or says that the state was too large.
func (s *State) Err() error { return wrap(s.save().Err()) }

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("snapshot: %w", err)
}

// AppendBinary appends the state in a form that another process can restore, if its world began in the same
// state. Pointers keep their identity, or the error names a field that cannot leave the process.
func (s *State) AppendBinary(data []byte) ([]byte, error) {
	data, err := s.save().Export(data)
	return data, wrap(err)
}

// UnmarshalBinary makes s the state that AppendBinary wrote. Give it to [Load], which checks it.
func (s *State) UnmarshalBinary(data []byte) error { return wrap(s.save().Import(data)) }

// Load is Restore for a state from a file or from another machine. If that is damaged or of another
// world, Load returns an error and changes nothing.
func Load[Game interface{ Restore(*State) }](game Game, from *State) error {
	if err := graph.CheckRestore(game, from); err != nil {
		return wrap(err)
	}
	game.Restore(from)
	return nil
}

// A Difference is one value that is not the same in two states.
type Difference struct {
	_ struct{}

	Path string // such as "units[3].hp"
	A, B string // its value in each, shortened if long
}

// String returns the path and both values, as in "units[3].hp: 50 and 42".
func (d Difference) String() string { return graph.Difference{Path: d.Path, A: d.A, B: d.B}.String() }

// Diff lists what differs: at most ten values, those nearest the root first. Like the checksum, it goes by contents
// alone, so the states may be of two worlds. A state that cannot be read is one difference, which says why.
func Diff(a, b *State) []Difference {
	world := cmp.Or(a.save().World(), b.save().World())
	if world == nil {
		return []Difference{{Path: "the whole state", A: "not saved in this process", B: "not saved in this process"}}
	}
	first, errA := world.ListSave(a.save())
	second, errB := world.ListSave(b.save())
	if errA != nil || errB != nil {
		return []Difference{{Path: "the whole state", A: describe(errA), B: describe(errB)}}
	}
	var differences []Difference
	for _, d := range graph.Diff(first, second, graph.MostDifferences) {
		differences = append(differences, Difference{Path: d.Path, A: d.A, B: d.B})
	}
	return differences
}

func describe(err error) string {
	if err == nil {
		return "a save"
	}
	return err.Error()
}
