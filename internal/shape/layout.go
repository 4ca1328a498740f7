package shape

import (
	"reflect"
	"strconv"
)

// WordSize is that of a pointer.
const WordSize = strconv.IntSize / 8

// A Layout is a type with its nested structs and arrays flattened, so that a walk is a few short loops.
type Layout struct {
	Runs   []Run     // the bytes that are state
	Words  []uintptr // the offsets of the pointers among them, which the collector must see
	Links  []Part    // what leads to more state, or needs care
	Leaves []Part    // what a checksum covers

	Depth int // of nesting, so that a struct is told from its only field
	laid  bool
}

// A Run is a stretch of bytes.
type Run struct{ From, To uintptr }

// A Part is a value inside another.
type Part struct {
	Offset uintptr
	Plan   *Plan
}

// Whole reports whether all of the type's bytes are state.
func (p *Plan) Whole() bool { return len(p.Runs) == 1 && p.Runs[0] == Run{0, p.Size} }

// Empty reports whether there is nothing to save in a value of the type.
func (p *Plan) Empty() bool { return p.Role == LeftAlone || p.Size == 0 }

// IsAddress reports whether the type holds an address, which no two processes share. A uintptr with a name of its
// own is taken for a number, such as a kind of collision.
func (p *Plan) IsAddress() bool {
	return p.Kind == reflect.UnsafePointer || p.Type == reflect.TypeFor[uintptr]()
}

// Opaque reports whether the type is a reference that is saved, but never followed.
func (p *Plan) Opaque() bool {
	return p.Role == State &&
		(p.Kind == reflect.Func || p.Kind == reflect.Chan || p.Kind == reflect.Pointer && p.Elem.Role == LeftAlone)
}

func (p *Plan) lay() {
	if p.laid {
		return
	}
	p.laid = true
	switch {
	case p.Empty():
	case p.Role == Reflected:
		p.copyWhole()
		p.Links, p.Leaves = []Part{{0, p}}, []Part{{0, p}}
	case p.Role != State:
		p.Links = []Part{{0, p}}
		if p.Role == Custom {
			p.Leaves = p.Links
		}
	case p.Kind == reflect.Struct:
		p.layFields()
	case p.Kind == reflect.Array:
		p.layItems()
	default:
		p.layScalar()
	}
	if p.Unchecked {
		p.Leaves = nil
	}
}

func (p *Plan) copyWhole() { p.Runs, p.Words = []Run{{0, p.Size}}, appendWords(nil, p.Type, 0) }

func (p *Plan) layScalar() {
	p.copyWhole()
	switch p.Kind {
	case reflect.Pointer, reflect.Slice:
		if !p.Elem.Empty() {
			p.Links = []Part{{0, p}}
		}
	case reflect.Map, reflect.Interface, reflect.UnsafePointer:
		p.Links = []Part{{0, p}}
	}
	if !p.IsAddress() {
		p.Leaves = []Part{{0, p}}
	}
}

func (p *Plan) layFields() {
	for i, field := range p.Fields {
		if field.LeftOut {
			continue
		}
		field.Plan.lay()
		end := p.Size
		if i+1 < len(p.Fields) {
			end = p.Fields[i+1].Offset
		}
		p.include(field.Plan, field.Offset)
		if field.Plan.Whole() {
			p.addRun(field.Offset+field.Plan.Size, end) // Copying the padding saves a run.
		}
		for _, leaf := range field.Plan.Leaves {
			if !field.Unchecked {
				p.Leaves = append(p.Leaves, Part{field.Offset + leaf.Offset, leaf.Plan})
			}
		}
	}
	if p.IsEntry() {
		p.copyWhole() // An entry is put back as one, so it has to keep even what is left out.
	}
}

func (p *Plan) layItems() {
	p.Elem.lay()
	if len(p.Elem.Leaves) > 0 {
		p.Leaves = []Part{{0, p}}
	}
	if p.Elem.Whole() && len(p.Elem.Words) == 0 {
		p.Runs, p.Depth = []Run{{0, p.Size}}, p.Elem.Depth+1
		return
	}
	for i := range uintptr(p.Type.Len()) {
		p.include(p.Elem, i*p.Elem.Size)
	}
}

// include adds all but the leaves of a value at an offset.
func (p *Plan) include(inner *Plan, offset uintptr) {
	p.Depth = max(p.Depth, inner.Depth+1)
	for _, run := range inner.Runs {
		p.addRun(offset+run.From, offset+run.To)
	}
	for _, word := range inner.Words {
		p.Words = append(p.Words, offset+word)
	}
	for _, link := range inner.Links {
		p.Links = append(p.Links, Part{offset + link.Offset, link.Plan})
	}
}

func (p *Plan) addRun(from, to uintptr) {
	if last := len(p.Runs) - 1; last >= 0 && p.Runs[last].To == from {
		p.Runs[last].To = to
	} else {
		p.Runs = append(p.Runs, Run{from, to})
	}
}

// appendWords appends the offset of every pointer in a value of type t.
func appendWords(words []uintptr, t reflect.Type, offset uintptr) []uintptr {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func, reflect.Slice, reflect.String:
		return append(words, offset)
	case reflect.Interface:
		return append(words, offset+WordSize) // Its first word is a type, which is never collected.
	case reflect.Struct:
		for field := range t.Fields() {
			words = appendWords(words, field.Type, offset+field.Offset)
		}
	case reflect.Array:
		inner := appendWords(nil, t.Elem(), 0)
		for i := 0; i < t.Len() && len(inner) > 0; i++ {
			for _, word := range inner {
				words = append(words, offset+uintptr(i)*t.Elem().Size()+word)
			}
		}
	}
	return words
}

// Inner returns the field or item that holds the byte at an offset, and its index. The plan is nil if there is none.
func (p *Plan) Inner(offset uintptr) (index int, part Part) {
	if p.Role == State && p.Kind == reflect.Array && offset < p.Size {
		return int(offset / p.Elem.Size), Part{offset - offset%p.Elem.Size, p.Elem}
	}
	for i, field := range p.Fields {
		if !field.LeftOut && offset >= field.Offset && offset < field.Offset+field.Plan.Size {
			return i, Part{field.Offset, field.Plan}
		}
	}
	return 0, Part{}
}

// Label returns the path to a value of some plan at an offset inside one of p, such as ".body.points[2]".
func (p *Plan) Label(offset uintptr, of *Plan) (label string) {
	for p != of || offset > 0 {
		index, part := p.Inner(offset)
		switch {
		case part.Plan == nil:
			return label
		case p.Kind == reflect.Array:
			label += "[" + strconv.Itoa(index) + "]"
		case !p.IsEntry():
			label += "." + p.Fields[index].Name
		}
		p, offset = part.Plan, offset-part.Offset
	}
	return label
}
