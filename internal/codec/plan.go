package codec

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// mostParts keeps a type that points to a whole game from taking for ever.
const mostParts = 10_000

// A node says how one part of a type is coded.
type node struct {
	typ       reflect.Type
	kind      reflect.Kind
	size      uintptr
	path      string
	offset    uintptr // in its struct
	fields    []*node
	key, item *node
	own       *ownCoder // if set, it does the work
	packed    *node     // if set, the bytes are of packedButtons
}

func (n *node) refuse(reason error) error { return fmt.Errorf("%s: %w", n.path, reason) }

// A planner makes the nodes of a type, and its layout.
type planner struct {
	hasWords bool
	only     map[string]string      // if set, the kind at each path; fields with other paths are left out
	open     map[reflect.Type]*node // the types that this part is inside of
	layout   []string
}

func kindsOf(layout []string) map[string]string {
	kinds := map[string]string{}
	for _, part := range layout {
		path, kind, _ := strings.Cut(part, " ")
		kinds[path] = kind
	}
	return kinds
}

func (p *planner) plan(t reflect.Type, path string) (*node, error) {
	if outer := p.open[t]; outer != nil {
		p.layout = append(p.layout, path+" as "+outer.path)
		return &node{path: path, size: t.Size(), item: outer}, nil
	}
	n := &node{typ: t, kind: t.Kind(), size: t.Size(), path: path}
	if len(p.layout) > mostParts {
		return nil, n.refuse(fmt.Errorf("the type has more than %d parts", mostParts))
	}
	if p.wasPackedButtons(t, path) {
		var err error
		n.packed, err = p.plan(reflect.TypeFor[packedButtons](), path)
		return n, err
	}
	if hasBinaryCoder(t) {
		p.layout, n.own = append(p.layout, path+" binary"), binaryCoder(t)
		p.planByFields(n)
		return n, nil
	}
	if isBig(t) && p.only[path] != "struct" { // Its fields depend on the size of a word.
		p.layout, n.own = append(p.layout, path+" json"), jsonCoder(t)
		return n, nil
	}
	p.hasWords = p.hasWords || t == reflect.TypeFor[big.Word]()
	before := len(p.layout)
	err := p.planParts(n)
	if (err != nil || p.only[path] == "json") && hasTextCoder(t) {
		p.layout, n.own = append(p.layout[:before], path+" json"), jsonCoder(t)
		return n, nil
	}
	return n, err
}

func (p *planner) planParts(n *node) (err error) {
	p.open[n.typ] = n
	defer delete(p.open, n.typ)
	kind := n.kind.String()
	if n.kind == reflect.Array {
		kind = "[" + strconv.Itoa(n.typ.Len()) + "]"
	}
	p.layout = append(p.layout, n.path+" "+kind)
	switch n.kind {
	case reflect.Struct:
		return p.planFields(n)
	case reflect.Pointer:
		n.item, err = p.plan(n.typ.Elem(), n.path+"*")
	case reflect.Map:
		if n.key, err = p.plan(n.typ.Key(), n.path+"[key]"); err != nil {
			return err
		}
		fallthrough
	case reflect.Array, reflect.Slice:
		n.item, err = p.plan(n.typ.Elem(), n.path+"[]")
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.Uintptr, reflect.UnsafePointer:
		return n.refuse(fmt.Errorf("the %v %v cannot be restored; tag it `json:\"-\"` to leave it out, or give its owner AppendBinary and UnmarshalBinary", n.kind, n.typ))
	}
	return err
}

// planFields goes by name, so that moving a field changes nothing.
func (p *planner) planFields(n *node) error {
	byName := func(a, b reflect.StructField) int { return strings.Compare(a.Name, b.Name) }
	for _, field := range slices.SortedFunc(n.typ.Fields(), byName) {
		path := n.path + "." + field.Name
		if !p.wants(field, path) {
			continue
		}
		part, err := p.plan(field.Type, path)
		if err != nil {
			return err
		}
		part.offset, n.fields = field.Offset, append(n.fields, part)
	}
	return nil
}

// wants goes by an older layout, if there is one, as that may have locks and fields that have been tagged since.
func (p *planner) wants(field reflect.StructField, path string) bool {
	if p.only != nil {
		return p.only[path] != "" && field.Name != "_" && field.Tag.Get("json") != "-"
	}
	return !leftOut(field)
}

func leftOut(field reflect.StructField) bool {
	return shape.LeftOut(field) || field.Tag.Get("json") == "-" || isLock(field.Type)
}

func isLock(t reflect.Type) bool {
	return t == reflect.TypeFor[sync.Mutex]() || t == reflect.TypeFor[sync.RWMutex]()
}

func isBig(t reflect.Type) bool {
	return t == reflect.TypeFor[big.Int]() || t == reflect.TypeFor[big.Rat]() || t == reflect.TypeFor[big.Float]()
}
