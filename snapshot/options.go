package snapshot

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// An Option tells [Auto] what the types of a world do not.
type Option struct{ apply func(*settings) }

type settings struct {
	rules   []shape.Rule
	sources []iter.Seq[any]
	limit   int
	err     error
}

func rule(r shape.Rule) Option { return Option{func(s *settings) { s.rules = append(s.rules, r) }} }

// ruleFor takes a pointer type to mean what it points to, as that is how most types are written.
func ruleFor[T any](fields []string) shape.Rule {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return shape.Rule{Type: t, Fields: fields}
}

// Ignore says that a type is not state, for one that you cannot tag. A save notes which T a pointer leads to, and
// never looks inside. With the names of fields, it ignores only those, as the tag `gameloop:"-"` does.
func Ignore[T any](fields ...string) Option {
	r := ruleFor[T](fields)
	r.LeftOut = true
	return rule(r)
}

// Unchecked has a type saved, but left out of the checksum and of [Diff]. It is for state that differs between
// machines and does not matter, such as a table that is ordered by addresses. With the names of fields, it leaves
// out only those, as the tag `gameloop:"unchecked"` does.
func Unchecked[T any](fields ...string) Option {
	r := ruleFor[T](fields)
	r.Unchecked = true
	return rule(r)
}

// Custom supplies the saving of a type that cannot be walked, such as a handle to C memory. Save copies a T into
// a zero S or an older save, and restore copies it back. Neither may leave the two sharing anything that
// changes. The checksum and [Diff] go by the S. A state that has a T cannot leave the process.
func Custom[T, S any](save func(from *T, into *S), restore func(into *T, from *S)) Option {
	if save == nil || restore == nil {
		return refuse(fmt.Errorf("the Custom for %v needs both functions", reflect.TypeFor[T]()))
	}
	return rule(shape.Rule{Type: reflect.TypeFor[T](), Saver: &shape.Saver{
		As:      reflect.TypeFor[S](),
		Save:    func(live, saved reflect.Value) { save(live.Interface().(*T), saved.Interface().(*S)) },
		Restore: func(live, saved reflect.Value) { restore(live.Interface().(*T), saved.Interface().(*S)) },
	}})
}

// Include adds state that the world does not point to. Pass it pointers to package variables, or to
// the variables that a closure has captured.
//
// It also helps a state to leave the process, as for a replay or a spectator. Such a state can refer
// only to the images, functions, package variables and dynamic types that the world had when [Auto]
// was called. If the game uses others later, pass them to Include, with a sample value for each type.
func Include(roots ...any) Option { return IncludeEach(slices.Values(slices.Clone(roots))) }

// IncludeEach is Include for roots that come and go, such as the components that an ECS keeps behind
// untyped pointers. It ranges over roots at each save and checksum, and needs them in the same order on every machine.
func IncludeEach(roots iter.Seq[any]) Option {
	if roots == nil {
		return refuse(errors.New("the sequence of IncludeEach is nil"))
	}
	return Option{func(s *settings) { s.sources = append(s.sources, roots) }}
}

// Limit sets the most bytes in one save. The default is 256 MiB.
func Limit(bytes int) Option {
	if bytes <= 0 {
		return refuse(fmt.Errorf("a Limit must be positive, not %d", bytes))
	}
	return Option{func(s *settings) { s.limit = bytes }}
}

func refuse(err error) Option { return Option{func(s *settings) { s.err = errors.Join(s.err, err) }} }
