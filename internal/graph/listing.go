package graph

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// A Listing is a state as a tree of text, which needs none of its types. It has what a checksum covers.
type Listing struct {
	lines []line // each after its parent
	cut   bool   // it lacks its last lines
}

// A line is one value. A pointer has the line of what it points to.
type line struct {
	parent int32
	same   int32 // the line that has this object already, plus one
	label  string
	value  string

	// Numbers in a row are packed, each in so many bytes.
	kind    reflect.Kind
	width   uint8
	numbers []byte

	// Where a number is in a live world, its plan, and its value.
	live address
	plan *shape.Plan
	bits uint64
}

// A lister makes a listing, breadth first, so that each object has its shortest path.
type lister struct {
	*view
	Listing
	queue, maps []visit
	lineOf      map[identity]int32
	visited     map[identity]bool
	savedAs     map[identity]address // of customs
}

type visit struct {
	line int32
	identity
}

type identity struct {
	at    address
	plan  *shape.Plan
	count int // of a slice's items, or zero for one value
}

// List returns the listing of the world as it is now.
func (w *World) List() *Listing { return w.list(new(Save)) }

// ListSave returns the listing of a save. One from another process must be of a world like w.
func (w *World) ListSave(s *Save) (*Listing, error) {
	if s.world != nil && s.err == nil {
		return s.world.list(s), nil
	}
	own, err := w.own(s)
	if err != nil {
		return nil, err
	}
	return w.list(own), nil
}

// World returns the world that was saved, or nil if that is in another process.
func (s *Save) World() *World { return s.world }

func (w *World) list(s *Save) *Listing {
	l := &lister{view: newView(w, s), lineOf: map[identity]int32{}, visited: map[identity]bool{}, savedAs: map[identity]address{}}
	for _, c := range s.customs {
		l.savedAs[identity{at: c.live.UnsafePointer(), plan: c.plan}] = c.saved.UnsafePointer()
	}
	l.queue = append(l.queue, visit{l.newLine(-1, ""), identity{at: w.root.UnsafePointer(), plan: w.plan}})
	if roots := l.roots(); len(roots) > 0 {
		first := reflect.ValueOf(roots).UnsafePointer()
		l.queue = append(l.queue, visit{l.newLine(0, "included"), identity{first, w.anyPlan, len(roots)}})
	}
	// Maps go last, so that their keys can be named by where else they are.
	for len(l.queue)+len(l.maps) > 0 && !l.cut {
		if len(l.queue) > 0 {
			next := l.queue[0]
			l.queue = l.queue[1:]
			l.visit(next)
		} else {
			next := l.maps[0]
			l.maps = l.maps[1:]
			l.visitMap(next)
		}
		l.cut = len(l.lines) > mostLines
	}
	return &l.Listing
}

// mostLines bounds the memory of a listing.
const mostLines = 4 << 20

func (l *lister) roots() []any {
	if l.save.world != nil {
		return l.save.roots
	}
	l.gather()
	return l.included
}

func (l *lister) newLine(parent int32, label string) int32 {
	l.lines = append(l.lines, line{parent: parent, label: label})
	return int32(len(l.lines) - 1)
}

// isNew notes the line of an object, or else makes the line refer to the one that has it.
func (l *lister) isNew(v visit) bool {
	first, seen := l.lineOf[v.identity]
	if seen && first != v.line || l.visited[v.identity] { // A chain of pointers has one line, and may be a ring.
		l.lines[v.line].same = first + 1
		return false
	}
	l.lineOf[v.identity], l.visited[v.identity] = v.line, true
	return true
}

func (l *lister) visit(v visit) {
	switch {
	case !l.isNew(v):
	case v.count == 0:
		l.describe(v.line, place{v.at, l.read(v.at)}, v.plan)
	default:
		l.describeItems(v.line, place{v.at, l.read(v.at)}, v.plan, v.count)
	}
}

// A place is where a value is or was, or nil for a copy, and where to read it.
type place struct{ live, at address }

func (p place) plus(offset uintptr) place {
	if p.live != nil {
		p.live = add(p.live, offset)
	}
	return place{p.live, add(p.at, offset)}
}

func (l *lister) describe(index int32, p place, plan *shape.Plan) {
	switch {
	case len(plan.Leaves) == 0, plan.Opaque():
	case plan.Role != shape.State:
		l.describeStandIn(index, p, plan)
	case plan.Kind == reflect.Struct:
		if id := (identity{at: p.live, plan: plan}); p.live != nil && len(plan.Fields) > 1 {
			l.lineOf[id] = cmp.Or(l.lineOf[id], index)
		}
		for _, field := range plan.Fields {
			if !field.LeftOut && !field.Unchecked && len(field.Plan.Leaves) > 0 {
				l.describe(l.newLine(index, "."+field.Name), p.plus(field.Offset), field.Plan)
			}
		}
	case plan.Kind == reflect.Array:
		l.describeItems(index, p, plan.Elem, plan.Type.Len())
	case plan.Kind == reflect.Pointer, plan.Kind == reflect.Slice, plan.Kind == reflect.Map:
		l.describeReference(index, p.at, plan)
	case plan.Kind == reflect.Interface:
		l.describeInterface(index, p.at, plan)
	default:
		line := &l.lines[index]
		line.value += scalarText(p.at, plan)
		if isNumber(plan) {
			line.live, line.plan, line.bits = p.live, plan, bitsAt(p.at, plan)
		}
	}
}

func (l *lister) describeItems(index int32, first place, item *shape.Plan, count int) {
	if len(item.Leaves) == 0 {
		return
	}
	if !isNumber(item) {
		for i := range count {
			l.describe(l.newLine(index, fmt.Sprintf("[%d]", i)), first.plus(uintptr(i)*item.Size), item)
		}
		return
	}
	line := &l.lines[index]
	line.kind, line.width, line.live, line.plan = item.Kind, uint8(item.Size), first.live, item
	if item.Kind == reflect.Int || item.Kind == reflect.Uint {
		line.width = 8
	}
	for i := range uintptr(count) {
		end := len(line.numbers) + int(line.width)
		line.numbers = binary.LittleEndian.AppendUint64(line.numbers, contentsAt(add(first.at, i*item.Size), item))[:end]
	}
}

func (l *lister) describeReference(index int32, at address, plan *shape.Plan) {
	to := *as[address](at)
	switch {
	case plan.Kind == reflect.Slice:
		length := as[sliceHeader](at).len
		l.lines[index].value += fmt.Sprint("length ", length)
		if length > 0 && len(plan.Elem.Links) > 0 {
			l.queue = append(l.queue, visit{index, identity{to, plan.Elem, length}})
		} else if length > 0 {
			l.describeItems(index, place{to, l.read(to)}, plan.Elem, length)
		}
	case plan.Kind == reflect.Map:
		l.maps = append(l.maps, visit{index, identity{at: to, plan: plan, count: aMap}})
	case to == nil:
		l.lines[index].value += "nil"
	case len(plan.Elem.Leaves) > 0:
		l.queue = append(l.queue, visit{index, identity{at: to, plan: plan.Elem}})
	}
}

func (l *lister) describeInterface(index int32, at address, plan *shape.Plan) {
	if as[interfaceHeader](at).typ == 0 || l.dynamicOf(at, plan).isOpaque() {
		l.lines[index].value += "nil"
		return
	}
	d := l.dynamicOf(at, plan)
	l.lines[index].value += d.plan.Type.String() + " "
	if !d.boxed || len(d.plan.Links) == 0 {
		l.describe(index, place{at: held(at, d.boxed)}, d.plan)
		return
	}
	// A copy of its own, as whether two interfaces share one cannot be seen.
	value := reflect.New(d.plan.Type)
	value.Elem().Set(valueAt(d.plan.Type, held(at, true)))
	l.queue = append(l.queue, visit{index, identity{at: value.UnsafePointer(), plan: d.plan}})
}

func (l *lister) describeStandIn(index int32, p place, plan *shape.Plan) {
	if plan.Role == shape.Reflected {
		if to, referent := l.referent(p.at); referent != nil && !referent.Empty() {
			l.queue = append(l.queue, visit{index, identity{at: to, plan: referent}})
		}
		return
	}
	saved, found := l.savedAs[identity{at: p.live, plan: plan}]
	if !found {
		into := reflect.New(plan.Saver.As)
		plan.Saver.Save(reflect.NewAt(plan.Type, p.at), into)
		saved = into.UnsafePointer()
	}
	l.queue = append(l.queue, visit{index, identity{at: saved, plan: plan.Elem}})
}

func (l *lister) visitMap(v visit) {
	type entry struct {
		label string
		at    address
	}
	var all []entry
	key, value := v.plan.Elem.Fields[0], v.plan.Elem.Fields[1]
	for _, at := range l.entriesOf(v.at, v.plan) {
		all = append(all, entry{"[" + l.keyText(at, key.Plan, 2) + "]", at})
	}
	if len(all) > 0 && !l.isNew(v) {
		return
	}
	l.lines[v.line].value += fmt.Sprint("length ", len(all))
	slices.SortFunc(all, func(a, b entry) int { return cmp.Or(len(a.label)-len(b.label), strings.Compare(a.label, b.label)) })
	for _, e := range all {
		index := l.newLine(v.line, e.label)
		if value.Plan.Size > 0 {
			l.describe(index, place{at: add(e.at, value.Offset)}, value.Plan)
		}
		if len(key.Plan.Links) > 0 {
			l.describe(l.newLine(index, ".(key)"), place{at: e.at}, key.Plan)
		}
	}
}

// keyText writes a map's key. A pointer is the path of its object, or else its contents, to some depth.
func (l *lister) keyText(at address, plan *shape.Plan, depth int) string {
	var parts []string
	for _, leaf := range plan.Leaves {
		at, plan := add(at, leaf.Offset), leaf.Plan
		switch {
		case plan.Type == reflect.TypeFor[reflect.Type]():
			parts = append(parts, fmt.Sprint(*as[reflect.Type](at)))
		case plan.Role != shape.State, plan.Opaque(), plan.Kind == reflect.Slice, plan.Kind == reflect.Map:
		case plan.Kind == reflect.Array:
			for i := range uintptr(plan.Type.Len()) {
				parts = append(parts, l.keyText(add(at, i*plan.Elem.Size), plan.Elem, depth))
			}
		case plan.Kind != reflect.Pointer && plan.Kind != reflect.Interface:
			parts = append(parts, scalarText(at, plan))
		case *as[uintptr](at) == 0 || depth == 0:
		case plan.Kind == reflect.Interface:
			d := l.dynamicOf(at, plan)
			parts = append(parts, l.keyText(held(at, d.boxed), d.plan, depth-1))
		default:
			parts = append(parts, l.pointerText(*as[address](at), plan.Elem, depth-1))
		}
	}
	return strings.Join(parts, ", ")
}

func (l *lister) pointerText(to address, plan *shape.Plan, depth int) string {
	if index, seen := l.lineOf[identity{at: to, plan: plan}]; seen {
		return l.path(index)
	}
	return "&{" + l.keyText(l.read(to), plan, depth) + "}"
}

func scalarText(at address, plan *shape.Plan) string {
	switch plan.Kind {
	case reflect.String:
		return fmt.Sprintf("%q", *as[string](at))
	case reflect.Complex64, reflect.Complex128:
		return fmt.Sprint(valueAt(plan.Type, at).Complex())
	}
	return numberText(plan.Kind, contentsAt(at, plan))
}

func (l *Listing) path(index int32) string {
	var steps []string
	for ; index >= 0; index = l.lines[index].parent {
		steps = append(steps, l.lines[index].label)
	}
	return joinPath(steps)
}
