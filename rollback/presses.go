package rollback

import (
	"reflect"
	"slices"

	"github.com/gameloop-go/gameloop/internal/codec"
)

// mostEvidence bounds a field's score, so that a few ticks can change what it is taken for.
const mostEvidence = 8

// A pressFinder learns which fields of an input last for one tick, as "just pressed" does, and which stay set, as
// a stick does. A prediction must repeat only the second kind. Peers need not agree on this, as they do not
// share predictions.
type pressFinder[I any] struct {
	before, after I
	fields        []inputField
}

type inputField struct {
	before, after reflect.Value // in the finder's two inputs
	stays         int           // how many more times it stayed set than it went back to zero
}

func newPressFinder[I any]() *pressFinder[I] {
	f := new(pressFinder[I])
	f.addFields(reflect.ValueOf(&f.before).Elem(), reflect.ValueOf(&f.after).Elem())
	return f
}

func (f *pressFinder[I]) addFields(before, after reflect.Value) {
	t := before.Type()
	hasOwnForm := reflect.PointerTo(t).Implements(reflect.TypeFor[codec.Binary]())
	switch {
	case t == reflect.TypeFor[Buttons](): // It never holds presses.
	case t.Kind() == reflect.Struct && !hasOwnForm:
		for i := range t.NumField() {
			f.addFields(settable(before.Field(i)), settable(after.Field(i)))
		}
	case t.Kind() == reflect.Array && t.Len() <= mostInputBytes:
		for i := range t.Len() {
			f.addFields(before.Index(i), after.Index(i))
		}
	default:
		f.fields = append(f.fields, inputField{before: before, after: after})
	}
}

// settable lifts reflect's ban on setting an unexported field.
func settable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// learn takes a player's true inputs of two ticks in a row.
func (f *pressFinder[I]) learn(before, after I) {
	f.before, f.after = before, after
	for i := range f.fields {
		switch field := &f.fields[i]; {
		case field.before.IsZero():
		case field.after.IsZero():
			field.stays = max(field.stays-1, -mostEvidence)
		default:
			field.stays = min(field.stays+1, mostEvidence)
		}
	}
}

// isUnsure reports whether an input has a field set that could as well be a press as stay set.
func (f *pressFinder[I]) isUnsure(in I) bool {
	f.after = in
	return slices.ContainsFunc(f.fields, func(field inputField) bool { return field.stays == 0 && !field.after.IsZero() })
}

// withoutPresses returns an input with only the fields that are known to stay set.
func (f *pressFinder[I]) withoutPresses(in I) I {
	f.after = in
	for _, field := range f.fields {
		if field.stays <= 0 {
			field.after.SetZero()
		}
	}
	return f.after
}
