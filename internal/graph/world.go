// Package graph saves, restores, sums and compares everything that can be reached from a Go value.
//
// Nothing is cloned. A save notes the address and the bytes of each object, and keeps it alive. A restore writes
// those bytes back to the same addresses, so every pointer keeps its identity. No walk recurses along pointers,
// so none overflows the stack.
package graph

import (
	"iter"
	"reflect"
	"slices"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// DefaultLimit is the most bytes in a save, unless a game asks for another.
const DefaultLimit = 256 << 20

// A World is a value and all that it leads to. It is for one goroutine.
type World struct {
	planner *shape.Planner
	limit   int
	root    reflect.Value // a pointer
	plan    *shape.Plan   // of what that points to

	// More roots, which the game names, and their plan. The slice is filled before each walk.
	sources  []iter.Seq[any]
	included []any
	include  func(any) bool
	anyPlan  *shape.Plan

	dynamic map[uintptr]dynamic // by an interface's first word
	lastTyp uintptr
	last    dynamic
	maps    []*mapAccess // by the Number of the map's plan

	seen    table
	summer  summer
	anchors *anchors // or nil
	untyped []untyped
	extents []extent
	static  map[address]bool // what IsStatic has said yes to, as asking allocates
}

// A dynamic is the type of a value in an interface.
type dynamic struct {
	plan  *shape.Plan
	boxed bool
}

// NewWorld returns the world that a pointer leads to.
func NewWorld(root reflect.Value, planner *shape.Planner, limit int, sources []iter.Seq[any]) *World {
	w := &World{
		planner: planner, limit: limit, root: root, plan: planner.Of(root.Type().Elem()),
		sources: sources, anyPlan: planner.Of(reflect.TypeFor[any]()), dynamic: map[uintptr]dynamic{},
		static: map[address]bool{},
	}
	w.include = func(root any) bool {
		w.included = append(w.included, root)
		return true
	}
	return w
}

// Of returns the world of a value, with the default rules.
func Of[T any](value *T) *World {
	return NewWorld(reflect.ValueOf(value), shape.Default(), DefaultLimit, nil)
}

// gather asks the game for its further roots, and returns the first.
func (w *World) gather() address {
	clear(w.included)
	w.included = w.included[:0]
	for _, source := range w.sources {
		source(w.include)
	}
	return reflect.ValueOf(&w.included).Elem().UnsafePointer()
}

// dynamicOf returns the type in an interface that is not nil.
func (w *World) dynamicOf(at address, plan *shape.Plan) dynamic {
	typ := as[interfaceHeader](at).typ
	if typ == w.lastTyp {
		return w.last
	}
	d, known := w.dynamic[typ]
	if !known {
		t := valueAt(plan.Type, at).Elem().Type()
		d = dynamic{w.planner.Of(t), isBoxed(t)}
		w.dynamic[typ] = d
	}
	w.lastTyp, w.last = typ, d
	return d
}

// referent returns what a reflect.Value refers to, as a variable. The plan is nil if there is nothing.
func (w *World) referent(at address) (address, *shape.Plan) {
	v := *as[reflect.Value](at)
	switch {
	case !v.IsValid():
		return nil, nil
	case v.CanAddr():
		return v.Addr().UnsafePointer(), w.planner.Of(v.Type())
	case !v.CanInterface():
		return nil, nil
	}
	variable := reflect.New(v.Type())
	variable.Elem().Set(v)
	return variable.UnsafePointer(), w.planner.Of(v.Type())
}

// A mapAccess reads and writes the maps of one type, through one entry, with no allocation.
type mapAccess struct {
	variable, key, value reflect.Value
	holder, entry        address // of the variable, and of the key and value
	iterator             reflect.MapIter
}

// open returns the access to a map. It is good until the next for that type.
func (w *World) open(m address, plan *shape.Plan) *mapAccess {
	if missing := int(plan.Number) + 1 - len(w.maps); missing > 0 {
		w.maps = slices.Grow(w.maps, missing)[:plan.Number+1]
	}
	a := w.maps[plan.Number]
	if a == nil {
		variable, entry := reflect.New(plan.Type), reflect.New(plan.Elem.Type)
		a = &mapAccess{
			variable: variable.Elem(), key: entry.Elem().Field(0), value: entry.Elem().Field(1),
			holder: variable.UnsafePointer(), entry: entry.UnsafePointer(),
		}
		w.maps[plan.Number] = a
	}
	*as[address](a.holder) = m
	a.iterator.Reset(a.variable)
	return a
}

// next copies the map's next entry into a.entry, if there is one.
func (a *mapAccess) next() bool {
	if !a.iterator.Next() {
		return false
	}
	a.key.SetIterKey(&a.iterator)
	a.value.SetIterValue(&a.iterator)
	return true
}
