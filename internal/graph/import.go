package graph

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/gameloop-go/gameloop/internal/shape"
)

var errOtherWorld = errors.New("it is of a world with other types, or one that began otherwise")

// An importer builds a state that was exported. It trusts none of the bytes.
type importer struct {
	*World
	reader
	blocks []arrival
	maps   []reflect.Value // that references lead to
	drafts []reflect.Value // with their entries, as for a block
	room   int             // bytes that may still be allocated
	depth  int
}

// An arrival is a block. Pointers lead to first. It is written at draft, which for an object that the
// world already has is apart from it, so that nothing changes before a restore.
type arrival struct {
	first, draft address
	plan         *shape.Plan
	count        int
}

// load returns a save that restores an exported state. Its objects are new, so it is good for one restore.
func (w *World) load(data []byte) (*Save, error) {
	in := &importer{World: w, reader: reader{data: data[1:]}, room: w.limit}
	in.readHeader()
	for _, b := range in.blocks {
		for i := uintptr(0); i < uintptr(b.count) && in.err == nil; i++ {
			in.read(add(b.draft, i*b.plan.Size), b.plan)
		}
	}
	for _, m := range in.drafts {
		in.readEntries(m)
	}
	if len(in.data) > 0 {
		in.fail(errMalformed)
	}
	if in.err != nil {
		return nil, fmt.Errorf("the state from another process cannot be restored: %w", in.err)
	}
	return in.saveOfDrafts(), nil
}

// saveOfDrafts returns a save that writes the drafts over the objects that the world already has.
func (in *importer) saveOfDrafts() *Save {
	s := &Save{world: in.World}
	begin := func(r region, size uintptr) (image []byte) {
		r.offset, r.parent = len(s.image), -1
		s.regions, s.image = append(s.regions, r), append(s.image, make([]byte, (size+7)&^7)...)
		return s.image[r.offset:][:size]
	}
	for _, b := range in.blocks {
		if b.first == b.draft {
			continue
		}
		s.copyValues(begin(region{at: b.first, plan: b.plan, count: b.count}, uintptr(b.count)*b.plan.Size), b.draft, b.plan, b.count)
		for _, link := range b.plan.Links {
			for i := uintptr(0); i < uintptr(b.count) && link.Plan.Role == shape.Pool; i++ {
				s.pools = append(s.pools, as[sync.Pool](add(b.first, i*b.plan.Size+link.Offset)))
			}
		}
	}
	for i, draft := range in.drafts {
		if live, plan := in.maps[i].UnsafePointer(), in.planner.Of(draft.Type()); live != draft.UnsafePointer() {
			entry := plan.Elem
			image := begin(region{at: live, plan: plan, count: draft.Len(), kind: entries}, uintptr(draft.Len())*entry.Size)
			for access := in.open(draft.UnsafePointer(), plan); access.next(); image = image[entry.Size:] {
				s.copyValues(image[:entry.Size], access.entry, entry, 1)
				s.regions[len(s.regions)-1].sum += hashBytes(0, bytesAt(access.entry, entry.Size))
			}
		}
	}
	return s
}

func (in *importer) readHeader() {
	hasRoot := false
	for range in.upTo(len(in.data)) {
		plan, count := in.readType(), in.upTo(math.MaxInt32)
		if !in.afford(plan, count) {
			return
		}
		b := arrival{plan: plan, count: count, draft: reflect.MakeSlice(reflect.SliceOf(plan.Type), count, count).UnsafePointer()}
		known := identity{b.draft, plan, count}
		switch in.upTo(theRoot) {
		case anAnchor:
			known = in.anchors.objects[in.number()]
		case theRoot:
			known, hasRoot = identity{in.root.UnsafePointer(), in.plan, 1}, true
		}
		if known.plan != plan || known.count != count {
			in.fail(errOtherWorld)
		}
		b.first = known.at
		in.blocks = append(in.blocks, b)
	}
	if !hasRoot && in.plan.Size > 0 {
		in.fail(errMalformed)
	}
	for range in.upTo(len(in.data)) {
		plan := in.readType()
		if !in.afford(plan, 8) || plan.Kind != reflect.Map || plan.Role != shape.State {
			in.fail(errMalformed)
			return
		}
		draft := reflect.MakeMap(plan.Type)
		known := identity{draft.UnsafePointer(), plan, aMap}
		if in.upTo(anAnchor) == anAnchor {
			known = in.anchors.objects[in.number()]
		}
		if known.plan != plan || known.count != aMap {
			in.fail(errOtherWorld)
			return
		}
		in.maps, in.drafts = append(in.maps, valueAt(plan.Type, address(&known.at))), append(in.drafts, draft)
	}
}

func (in *importer) readType() *shape.Plan {
	plan := in.anchors.types[in.number()]
	if plan == nil {
		in.fail(errOtherWorld)
	}
	return plan
}

// afford reports whether all is well, and so many values fit within the limit.
func (in *importer) afford(plan *shape.Plan, count int) bool {
	if in.err == nil && uint64(count)*uint64(max(plan.Size, 1)) > uint64(in.room) {
		in.fail(fmt.Errorf("it passes the limit of %d bytes", in.limit))
	}
	if in.err != nil {
		return false
	}
	in.room -= count * int(max(plan.Size, 1))
	return true
}

func (in *importer) readEntries(m reflect.Value) {
	plan := in.planner.Of(m.Type()).Elem
	count := in.upTo(len(in.data) + 1)
	for i := 0; i < count && in.afford(plan, 1); i++ {
		entry := reflect.New(plan.Type)
		in.read(entry.UnsafePointer(), plan)
		if key := entry.Elem().Field(0); key.Comparable() {
			m.SetMapIndex(key, entry.Elem().Field(1))
		} else {
			in.fail(errMalformed)
		}
	}
}

// read undoes exporter.write, into a zero value.
func (in *importer) read(at address, plan *shape.Plan) {
	switch {
	case in.err != nil, plan.Empty(), plan.Role != shape.State, plan.Unchecked:
	case plan.IsAddress():
	case plan.Opaque():
		in.readOpaque(at, plan)
	case isNumber(plan):
		bits := in.number()
		setBits(at, plan, bits)
		if bitsAt(at, plan) != bits || plan.Kind == reflect.Bool && bits > 1 {
			in.fail(fmt.Errorf("a number does not fit in this system's %v", plan.Type))
		}
	default:
		in.readComposite(at, plan)
	}
}

func (in *importer) readComposite(at address, plan *shape.Plan) {
	switch plan.Kind {
	case reflect.Complex64:
		*as[uint64](at) = in.number()
	case reflect.Complex128:
		*as[uint64](at), *as[uint64](add(at, 8)) = in.number(), in.number()
	case reflect.String:
		*as[string](at) = string(in.text())
	case reflect.Struct:
		in.readFields(at, plan)
	case reflect.Array:
		for offset := uintptr(0); offset < plan.Size; offset += plan.Elem.Size {
			in.read(add(at, offset), plan.Elem)
		}
	case reflect.Interface:
		in.readInterface(at, plan)
	default:
		if in.upTo(1) == 1 {
			in.readReference(at, plan)
		}
	}
}

func (in *importer) readFields(at address, plan *shape.Plan) {
	if plan.Type.PkgPath() == "math/big" && in.number() != shape.WordSize {
		in.fail(fmt.Errorf("it has a %v from a system with words of another size", plan.Type))
	}
	for _, field := range plan.Fields {
		if !field.LeftOut && !field.Unchecked && field.Plan.Size > 0 {
			in.read(add(at, field.Offset), field.Plan)
		}
	}
}

func (in *importer) readOpaque(at address, plan *shape.Plan) {
	if in.upTo(1) == 1 {
		in.assign(at, plan, in.anchors.opaque[in.number()])
	}
}

func (in *importer) assign(at address, plan *shape.Plan, value reflect.Value) {
	if !value.IsValid() || !value.Type().AssignableTo(plan.Type) {
		in.fail(errOtherWorld)
		return
	}
	valueAt(plan.Type, at).Set(value)
}

func (in *importer) readInterface(at address, plan *shape.Plan) {
	switch in.upTo(aValue) {
	case anOpaque:
		in.readOpaque(at, plan)
	case aValue:
		inner := in.readType()
		if !in.afford(inner, 1) || in.depth == deepest {
			in.fail(errMalformed)
			return
		}
		value := reflect.New(inner.Type)
		in.depth++
		in.read(value.UnsafePointer(), inner)
		in.depth--
		in.assign(at, plan, value.Elem())
	}
}

func (in *importer) readReference(at address, plan *shape.Plan) {
	switch {
	case plan.Kind == reflect.Map:
		if index := in.upTo(len(in.maps) - 1); in.err == nil && in.maps[index].CanConvert(plan.Type) {
			in.assign(at, plan, in.maps[index].Convert(plan.Type))
		} else {
			in.fail(errMalformed)
		}
	case plan.Kind == reflect.Slice:
		capacity := in.upTo(math.MaxInt32)
		length := in.upTo(capacity)
		if capacity > 0 && !plan.Elem.Empty() {
			*as[sliceHeader](at) = sliceHeader{in.readPlace(plan.Elem, capacity), length, capacity}
		} else if in.afford(plan.Elem, capacity) {
			in.assign(at, plan, reflect.MakeSlice(plan.Type, length, capacity))
		}
	case plan.Elem.Empty():
		*as[address](at) = reflect.New(plan.Elem.Type).UnsafePointer()
	default:
		*as[address](at) = in.readPlace(plan.Elem, 1)
	}
}

// readPlace returns a place that has so many values of a plan in a row, or nil.
func (in *importer) readPlace(wanted *shape.Plan, count int) address {
	index := in.upTo(len(in.blocks) - 1)
	if in.err != nil {
		return nil
	}
	b := in.blocks[index]
	item := in.upTo(b.count - 1)
	plan, offset, room := b.plan, uintptr(item)*b.plan.Size, b.count-item
	for step := in.upTo(math.MaxInt32) - 1; step >= 0; step = in.upTo(math.MaxInt32) - 1 {
		switch {
		case plan.Role == shape.State && plan.Kind == reflect.Array && step < plan.Type.Len():
			plan, offset, room = plan.Elem, offset+uintptr(step)*plan.Elem.Size, plan.Type.Len()-step
		case step < len(plan.Fields) && !plan.Fields[step].LeftOut:
			plan, offset, room = plan.Fields[step].Plan, offset+plan.Fields[step].Offset, 1
		default:
			in.fail(errMalformed)
		}
	}
	if plan != wanted || count > room {
		in.fail(errMalformed)
	}
	if in.err != nil {
		return nil
	}
	return add(b.first, offset)
}
