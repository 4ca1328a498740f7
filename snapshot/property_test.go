package snapshot_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop/snapshot"
)

// A cell is the one recursive type. Generated types hang from its interface, and point back to cells.
type cell struct {
	Number int
	Next   *cell
	Thing  any
}

var leafTypes = []reflect.Type{
	reflect.TypeFor[int](), reflect.TypeFor[int8](), reflect.TypeFor[uint16](), reflect.TypeFor[bool](), reflect.TypeFor[float32](),
	reflect.TypeFor[float64](), reflect.TypeFor[complex128](), reflect.TypeFor[string](), reflect.TypeFor[struct{}](),
	reflect.TypeFor[*cell](), reflect.TypeFor[*int](), reflect.TypeFor[any](), reflect.TypeFor[cell](),
}

func drawType(t *rapid.T, depth int) reflect.Type {
	if depth == 0 {
		return rapid.SampledFrom(leafTypes).Draw(t, "leaf")
	}
	inner := drawType(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	switch rapid.IntRange(0, 5).Draw(t, "kind") {
	case 0:
		return reflect.PointerTo(inner)
	case 1:
		return reflect.SliceOf(inner)
	case 2:
		return reflect.ArrayOf(rapid.IntRange(0, 3).Draw(t, "length"), inner)
	case 3:
		keys := []reflect.Type{reflect.TypeFor[int](), reflect.TypeFor[string](), reflect.TypeFor[[2]int8](), reflect.TypeFor[*cell]()}
		return reflect.MapOf(rapid.SampledFrom(keys).Draw(t, "key"), inner)
	}
	return reflect.StructOf([]reflect.StructField{
		{Name: "A", Type: inner}, {Name: "B", Type: drawType(t, depth-1)}, {Name: "C", Type: drawType(t, 0)},
	})
}

// A mutator changes a world at random. It keeps nothing of the world, so what that drops can be collected.
type mutator struct {
	*rand.Rand
	types []reflect.Type
	root  *cell
}

// variables lists what can be set, in an order that depends only on the world's contents.
func variables(root *cell) (all []reflect.Value, text string) {
	var out strings.Builder
	type place struct {
		at uintptr
		t  reflect.Type
	}
	seen := map[place]int{}
	var walk func(v reflect.Value)
	isNew := func(v reflect.Value) bool {
		number, found := seen[place{v.Pointer(), v.Type()}]
		if !found {
			number = len(seen)
			seen[place{v.Pointer(), v.Type()}] = number
		}
		fmt.Fprint(&out, "#", number)
		return !found
	}
	walk = func(v reflect.Value) {
		if v.CanSet() {
			all = append(all, v)
		}
		switch v.Kind() {
		case reflect.Pointer:
			if !v.IsNil() && v.Type().Elem().Size() > 0 && isNew(v) {
				walk(v.Elem())
			}
		case reflect.Interface:
			if !v.IsNil() {
				fmt.Fprint(&out, v.Elem().Type())
				walk(v.Elem())
			}
		case reflect.Struct:
			for _, field := range v.Fields() {
				walk(field)
			}
		case reflect.Array:
			for _, item := range v.Seq2() {
				walk(item)
			}
		case reflect.Slice:
			fmt.Fprint(&out, v.Len(), "/", v.Cap())
			for _, item := range v.Slice(0, v.Cap()).Seq2() {
				walk(item.Addr())
			}
		case reflect.Map:
			if v.IsNil() || !isNew(v) {
				break
			}
			keys := v.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(keyText(a), keyText(b)) })
			for _, key := range keys {
				fmt.Fprint(&out, keyText(key))
				walk(v.MapIndex(key))
			}
		default:
			fmt.Fprint(&out, v)
		}
		out.WriteString(";")
	}
	walk(reflect.ValueOf(root))
	return all, out.String()
}

// keyText sorts the cells that are keys, which nothing else points to or changes.
func keyText(key reflect.Value) string { return fmt.Sprint(reflect.Indirect(key)) }

func (m *mutator) step() {
	all, _ := variables(m.root)
	for range 6 {
		m.change(all[m.IntN(len(all))], all, 2)
	}
}

func (m *mutator) other(all []reflect.Value, t reflect.Type) (reflect.Value, bool) {
	like := slices.DeleteFunc(slices.Clone(all), func(v reflect.Value) bool { return v.Type() != t })
	if len(like) == 0 || m.IntN(2) == 0 {
		return reflect.Value{}, false
	}
	return like[m.IntN(len(like))], true
}

func (m *mutator) fresh(t reflect.Type, all []reflect.Value, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	m.change(v, all, depth-1)
	return v
}

func (m *mutator) change(v reflect.Value, all []reflect.Value, depth int) {
	switch t := v.Type(); {
	case v.CanInt():
		v.SetInt(m.Int64N(200) - 100)
	case v.CanUint():
		v.SetUint(m.Uint64N(1000))
	case v.CanFloat():
		v.SetFloat(m.Float64())
	case v.CanComplex():
		v.SetComplex(complex(m.Float64(), 1))
	case t.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	case t.Kind() == reflect.String:
		v.SetString(strings.Repeat("ab", m.IntN(9)))
	case t.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			m.change(field, all, depth)
		}
	case t.Kind() == reflect.Array:
		for _, item := range v.Seq2() {
			m.change(item, all, depth)
		}
	case depth < 0:
	case m.IntN(12) == 0:
		v.SetZero()
	default:
		m.changeReference(v, all, depth)
	}
}

func (m *mutator) changeReference(v reflect.Value, all []reflect.Value, depth int) {
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		target, shared := m.other(all, t.Elem()) // which may be in the middle of anything
		if !shared {
			target = m.fresh(t.Elem(), all, depth)
		}
		v.Set(target.Addr())
	case reflect.Interface:
		v.Set(m.fresh(m.types[m.IntN(len(m.types))], all, depth))
	case reflect.Slice:
		source, shared := m.other(all, t)
		if !shared || source.Cap() == 0 {
			source = reflect.MakeSlice(t, 4, 4)
			m.change(source.Index(m.IntN(4)), all, depth-1)
		}
		from := m.IntN(source.Cap())
		end := source.Cap() - m.IntN(source.Cap()-from)*m.IntN(2)
		v.Set(source.Slice3(from, from+m.IntN(end-from+1), end))
	default:
		if source, shared := m.other(all, t); shared {
			v.Set(source)
		}
		if v.IsNil() {
			v.Set(reflect.MakeMap(t))
		}
		key := m.fresh(t.Key(), nil, 0)
		if key.Kind() == reflect.Pointer {
			key = reflect.ValueOf(&cell{Number: int(m.Int32())})
		}
		v.SetMapIndex(key, m.fresh(t.Elem(), all, depth))
		if keys := v.MapKeys(); m.IntN(4) == 0 {
			v.SetMapIndex(slices.MinFunc(keys, func(a, b reflect.Value) int { return strings.Compare(keyText(a), keyText(b)) }), reflect.Value{})
		}
	}
}

// A generated is a world whose every step is given by a seed.
type generated struct {
	game
	root  *cell
	types []reflect.Type
}

func generate(types []reflect.Type) generated {
	root := new(cell)
	var samples []any
	for _, t := range types {
		samples = append(samples, reflect.New(t).Interface())
	}
	return generated{auto(root, snapshot.Include(samples...)), root, types}
}

func (g generated) step(seed uint64) {
	(&mutator{rand.New(rand.NewPCG(seed, 0)), g.types, g.root}).step()
}

func (g generated) text() string {
	_, text := variables(g.root)
	return text
}

func drawTypes(t *rapid.T) []reflect.Type {
	return []reflect.Type{drawType(t, 1), drawType(t, 2), drawType(t, 3), drawType(t, 4), reflect.TypeFor[*cell]()}
}

func TestRollingBackAnyGraphEqualsAStraightRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const steps = 12
		types, seed := drawTypes(t), rapid.Uint64().Draw(t, "seed")
		straight, rolled := generate(types), generate(types)
		var texts [steps]string
		var sums [steps]uint64
		var saves [steps]snapshot.State
		for i := range steps {
			straight.step(seed + uint64(i))
			rolled.step(seed + uint64(i))
			texts[i], sums[i] = straight.text(), straight.Checksum()
			rolled.Save(&saves[i])
		}
		for round := range 6 {
			rolled.step(^seed + uint64(round))
			if round == 2 {
				runtime.GC()
			}
			i := rapid.IntRange(0, steps-2).Draw(t, "save")
			rolled.Restore(&saves[i])
			rolled.step(seed + uint64(i+1))
			if rolled.text() != texts[i+1] || rolled.Checksum() != sums[i+1] {
				t.Fatalf("after save %d it is\n%s, not\n%s", i, rolled.text(), texts[i+1])
			}
			if differences := snapshot.Diff(saved(rolled), &saves[i+1]); len(differences) > 0 {
				t.Fatalf("equal states differ in %v", differences)
			}
			if differs := len(snapshot.Diff(&saves[i], &saves[i+1])) > 0; differs != (sums[i] != sums[i+1]) {
				t.Fatalf("Diff and the checksum disagree on\n%s and\n%s", texts[i], texts[i+1])
			}
			rolled.Save(&saves[i+1])
		}
	})
}

func TestAnyGraphKeepsItsIdentityInAnotherProcess(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		types, seed := drawTypes(t), rapid.Uint64().Draw(t, "seed")
		here, there := generate(types), generate(types)
		for i := range uint64(12) {
			here.step(seed + i)
			there.step(^seed + i)
		}
		state, err := sent(here)
		if err == nil {
			err = snapshot.Load(there, state)
		}
		if err != nil {
			t.Fatal(err)
		}
		for i := range uint64(4) {
			if here.text() != there.text() || here.Checksum() != there.Checksum() {
				t.Fatalf("after %d more steps it is\n%s, not\n%s", i, there.text(), here.text())
			}
			here.step(i)
			there.step(i)
		}
	})
}

// Any bytes must give an error or a world that can be walked.
func FuzzLoad(f *testing.F) {
	types := []reflect.Type{reflect.TypeFor[[]cell](), reflect.TypeFor[map[string][2]*int](), reflect.TypeFor[*cell]()}
	for seed := range uint64(8) {
		g := generate(types)
		for i := range uint64(10) {
			g.step(seed*10 + i)
		}
		f.Add(must(saved(g).AppendBinary(nil)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var state snapshot.State
		root := new(cell)
		g := auto(root, snapshot.Include(new([]cell), new(map[string][2]*int), new(*cell)), snapshot.Limit(1<<20))
		before := g.Checksum()
		if state.UnmarshalBinary(data) != nil || snapshot.Load(g, &state) != nil {
			equal(t, "the checksum after a refusal", g.Checksum(), before)
		}
		snapshot.Diff(saved(g), &state)
	})
}
