package graph

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// A state that leaves the process is varints: a version; the number of blocks, and for each its type, its count
// and whether it is an object that the world began with, by name; the number of maps, and the same of each; and then the
// contents of each block and map. A pointer is a block, and the indexes that lead to a value inside it.
const exportVersion = 1

// deepest bounds interfaces inside interfaces, which are written by recursion.
const deepest = 1000

const include = "name it with snapshot.Include, so that both processes begin with it, or send the inputs instead"

type exporter struct {
	*view
	data  []byte
	mapAt map[address]int
	depth int

	// What is being written, for errors.
	region int32
	base   address
	holder address // the interface that it is in, or nil
	err    error
}

// Export appends the save in a form that a world in another process can restore, or says which field keeps it here.
func (s *Save) Export(data []byte) ([]byte, error) {
	switch {
	case s.exported != nil:
		return append(data, s.exported...), nil
	case s.err != nil:
		return data, s.err
	case s.world == nil:
		return data, errors.New("nothing has been saved into this State")
	}
	e := &exporter{view: newView(s.world, s), data: data, mapAt: map[address]int{}}
	maps := e.writeHeader()
	for _, b := range e.blocks {
		e.region, e.base = b.region, startOf(b.image)
		for offset := uintptr(0); offset < b.size && e.err == nil; offset += b.plan.Size {
			e.write(add(e.base, offset), b.plan)
		}
	}
	for _, index := range maps {
		r := &s.regions[index]
		e.region, e.base = index, startOf(s.image[r.offset:])
		e.number(uint64(r.count))
		for _, entry := range e.entriesOf(r.at, r.plan) {
			e.write(entry, r.plan.Elem)
		}
	}
	if e.err != nil {
		return data, e.err
	}
	return e.data, nil
}

// Import makes s a save from another process. Its bytes are checked when it is restored.
func (s *Save) Import(data []byte) error {
	if len(data) == 0 || data[0] != exportVersion {
		return errors.New("this is not a State, or is one from a later release")
	}
	*s = Save{exported: append([]byte(nil), data...)}
	return nil
}

func (e *exporter) number(n uint64) { e.data = appendNumbers(e.data, n) }

func (e *exporter) refuse(at address, plan *shape.Plan, reason string) {
	if e.err != nil {
		return
	}
	r := &e.save.regions[e.region]
	path := e.save.pathTo(r.parent, r.from, nil)
	if e.holder != nil {
		at, plan = e.holder, nil
	}
	if at != nil {
		path = e.save.pathTo(e.region, uintptr(at)-uintptr(e.base), plan)
	}
	e.err = fmt.Errorf("%s cannot leave the process: %s", path, reason)
}

// writeHeader returns the regions of the maps.
func (e *exporter) writeHeader() (maps []int32) {
	e.data = appendNumbers(e.data, exportVersion, uint64(len(e.blocks)))
	for _, b := range e.blocks {
		e.region = b.region
		e.writeType(nil, b.plan)
		e.number(uint64(b.size / max(b.plan.Size, 1)))
		name, anchored := e.anchors.nameOf(b.identity())
		switch {
		case b.first == e.root.UnsafePointer() && b.plan == e.plan && b.size == e.plan.Size:
			e.number(theRoot)
		case uintptr(e.root.UnsafePointer())-uintptr(b.first) < b.size:
			e.refuse(nil, nil, "it holds the world itself")
		case anchored:
			e.data = appendNumbers(e.data, anAnchor, name)
		default:
			e.number(aNewBlock)
		}
	}
	for index, r := range e.save.regions {
		if r.kind == entries {
			e.mapAt[r.at], maps = len(maps), append(maps, int32(index))
		}
	}
	e.number(uint64(len(maps)))
	for _, index := range maps {
		e.region = index
		r := &e.save.regions[index]
		e.writeType(nil, r.plan)
		if name, anchored := e.anchors.nameOf(identity{r.at, r.plan, aMap}); anchored {
			e.data = appendNumbers(e.data, anAnchor, name)
		} else {
			e.number(aNewBlock)
		}
	}
	return maps
}

func (b *block) identity() identity {
	return identity{b.first, b.plan, int(b.size / max(b.plan.Size, 1))}
}

// What a block or a map is.
const (
	aNewBlock = iota
	anAnchor
	theRoot
)

func (e *exporter) writeType(at address, plan *shape.Plan) {
	if e.anchors.types[plan.ID] != plan {
		e.refuse(at, nil, fmt.Sprintf("the world had no %v when it began; %s", plan.Type, include))
	}
	e.number(plan.ID)
}

func (e *exporter) write(at address, plan *shape.Plan) {
	switch {
	case plan.Empty(), plan.Role == shape.Pool:
	case plan.Unchecked:
		e.refuseUnlessZero(at, plan, "it is unchecked, so it may rest on addresses")
	case plan.Role != shape.State:
		e.refuse(at, plan, fmt.Sprintf("a %v has no form outside it", plan.Type))
	case plan.Opaque():
		e.writeOpaque(at, plan)
	case plan.IsAddress():
		e.refuseUnlessZero(at, plan, "it holds an address")
	case isNumber(plan):
		e.number(bitsAt(at, plan))
	default:
		e.writeComposite(at, plan)
	}
}

func (e *exporter) refuseUnlessZero(at address, plan *shape.Plan, reason string) {
	if !valueAt(plan.Type, at).IsZero() {
		e.refuse(at, plan, reason)
	}
}

func (e *exporter) writeComposite(at address, plan *shape.Plan) {
	switch plan.Kind {
	case reflect.Complex64:
		e.number(*as[uint64](at))
	case reflect.Complex128:
		e.data = appendNumbers(e.data, *as[uint64](at), *as[uint64](add(at, 8)))
	case reflect.String:
		e.data = appendText(e.data, *as[string](at))
	case reflect.Struct:
		e.writeFields(at, plan)
	case reflect.Array:
		for offset := uintptr(0); offset < plan.Size; offset += plan.Elem.Size {
			e.write(add(at, offset), plan.Elem)
		}
	case reflect.Interface:
		e.writeInterface(at, plan)
	default:
		e.writeReference(at, plan)
	}
}

func (e *exporter) writeFields(at address, plan *shape.Plan) {
	if plan.Type.PkgPath() == "math/big" {
		e.number(shape.WordSize) // Its digits are words.
	}
	for _, field := range plan.Fields {
		switch {
		case field.LeftOut || field.Plan.Size == 0:
		case field.Unchecked:
			e.refuseUnlessZero(add(at, field.Offset), field.Plan, "it is unchecked, so it may rest on addresses")
		default:
			e.write(add(at, field.Offset), field.Plan)
		}
	}
}

func (e *exporter) writeOpaque(at address, plan *shape.Plan) {
	key, _ := opaqueAt(at, plan)
	if key.word == nil {
		e.number(0)
		return
	}
	name, known := e.anchors.opaqueNames[key]
	if !known || !e.anchors.opaque[name].IsValid() {
		e.refuse(at, plan, fmt.Sprintf("it is a %v that the world did not have when it began; %s", key.typ, include))
	}
	e.data = appendNumbers(e.data, 1, name)
}

// What an interface holds.
const (
	nothing = iota
	anOpaque
	aValue
)

func (e *exporter) writeInterface(at address, plan *shape.Plan) {
	if as[interfaceHeader](at).typ == 0 {
		e.number(nothing)
		return
	}
	d := e.dynamicOf(at, plan)
	if d.isOpaque() {
		e.number(anOpaque)
		e.writeOpaque(at, plan)
		return
	}
	e.number(aValue)
	e.writeType(at, d.plan)
	if e.depth == deepest {
		e.refuse(at, plan, fmt.Sprintf("it has interfaces more than %d deep", deepest))
	}
	if e.err != nil {
		return
	}
	// An error inside the value is put down to the interface, as the value is not in the region.
	e.depth++
	outer := e.holder
	if outer == nil {
		e.holder = at
	}
	e.write(held(at, d.boxed), d.plan)
	e.depth, e.holder = e.depth-1, outer
}

func (e *exporter) writeReference(at address, plan *shape.Plan) {
	to := *as[address](at)
	if to == nil {
		e.number(0)
		return
	}
	e.number(1)
	switch {
	case plan.Kind == reflect.Map:
		e.number(uint64(e.mapAt[to]))
	case plan.Kind == reflect.Slice:
		slice := as[sliceHeader](at)
		e.data = appendNumbers(e.data, uint64(slice.cap), uint64(slice.len))
		if slice.cap > 0 && !plan.Elem.Empty() {
			e.writePlace(at, plan, to)
		}
	case !plan.Elem.Empty():
		if !e.keepsIdentity(&e.blocks[e.blockAt(to)]) && IsStatic(to) {
			e.refuse(at, plan, "it points to a package's variable, which would come back as a copy; "+include)
		}
		e.writePlace(at, plan, to)
	}
}

// keepsIdentity reports whether a block is restored into an object that the other process already has.
func (e *exporter) keepsIdentity(b *block) bool {
	_, anchored := e.anchors.nameOf(b.identity())
	return anchored || b.size == b.plan.Size && b.first == e.root.UnsafePointer()
}

// writePlace writes where a pointer or a slice leads: a block, an item of that, and each index inside the item.
func (e *exporter) writePlace(at address, reference *shape.Plan, to address) {
	index := e.blockAt(to)
	plan, offset := e.blocks[index].plan, uintptr(to)-uintptr(e.blocks[index].first)
	e.data = appendNumbers(e.data, uint64(index), uint64(offset/plan.Size))
	for offset %= plan.Size; plan != reference.Elem || offset > 0; {
		inner, part := plan.Inner(offset)
		if part.Plan == nil {
			e.refuse(at, reference, "it points into a value of another type, or into one that is left out")
			return
		}
		e.number(uint64(inner + 1))
		plan, offset = part.Plan, offset-part.Offset
	}
	e.number(0)
}
