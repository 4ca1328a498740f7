package graph

import (
	"reflect"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// anchors are what a world began with. Another process that began with the same has the same names for it, so a
// state that goes there can refer to it: to a package's variable, an image or a function, or a type in an interface.
type anchors struct {
	types map[uint64]*shape.Plan // by ID; nil where two have the same

	objects map[uint64]identity // by name; zero where two have the same
	names   map[identity]uint64

	// References that are not followed, each as a variable of its own type.
	opaque      map[uint64]reflect.Value
	opaqueNames map[opaqueKey]uint64
}

type opaqueKey struct {
	typ  reflect.Type
	word address
}

// Anchor notes what the world has now as what it began with.
func (w *World) Anchor() {
	a := &anchors{
		types: map[uint64]*shape.Plan{}, objects: map[uint64]identity{}, names: map[identity]uint64{},
		opaque: map[uint64]reflect.Value{}, opaqueNames: map[opaqueKey]uint64{},
	}
	w.summer.opaque = func(name uint64, at address, plan *shape.Plan) {
		if key, value := opaqueAt(at, plan); key.word != nil {
			a.noteOpaque(name, key, value)
		}
	}
	w.summer.container = a.noteObject
	w.walkSum()
	w.summer.opaque, w.summer.container = nil, nil

	for _, n := range w.summer.nodes {
		if n.pointee {
			a.noteObject(n.name, identity{n.at, n.plan, 1})
		}
	}
	for _, plan := range w.planner.All() {
		if _, taken := a.types[plan.ID]; taken {
			a.types[plan.ID] = nil
		} else {
			a.types[plan.ID] = plan
		}
	}
	w.anchors = a
}

// noteObject gives an object the least of its names, as the order of a walk differs between processes.
func (a *anchors) noteObject(name uint64, id identity) {
	if known, taken := a.objects[name]; taken && known != id {
		a.objects[name] = identity{}
		return
	}
	a.objects[name] = id
	if known, named := a.names[id]; !named || name < known {
		a.names[id] = name
	}
}

func (a *anchors) noteOpaque(name uint64, key opaqueKey, value reflect.Value) {
	if known, taken := a.opaque[name]; taken && !sameOpaque(known, value) {
		a.opaque[name] = reflect.Value{}
		return
	}
	a.opaque[name] = value
	if known, named := a.opaqueNames[key]; !named || name < known || !a.opaque[known].IsValid() {
		a.opaqueNames[key] = name
	}
}

func sameOpaque(a, b reflect.Value) bool {
	return a.IsValid() && a.Type() == b.Type() && wordOf(a) == wordOf(b)
}

// wordOf returns the first word of a variable, which for a reference is all of it.
func wordOf(variable reflect.Value) address {
	if variable.Type().Size() < shape.WordSize || variable.Kind() == reflect.Struct {
		return startOf(byValue[:]) // One that is held by value, such as context.Background, is known by its type.
	}
	return *as[address](variable.Addr().UnsafePointer())
}

var byValue [1]byte

// opaqueAt returns a copy of a reference that is not followed, or of the one in an interface.
func opaqueAt(at address, plan *shape.Plan) (opaqueKey, reflect.Value) {
	value := valueAt(plan.Type, at)
	if plan.Kind == reflect.Interface {
		value = value.Elem()
	}
	variable := reflect.New(value.Type()).Elem()
	variable.Set(value)
	return opaqueKey{value.Type(), wordOf(variable)}, variable
}

// nameOf returns the name of an object that the world began with.
func (a *anchors) nameOf(id identity) (name uint64, anchored bool) {
	name, anchored = a.names[id]
	return name, anchored && a.objects[name] == id
}
