// Package codec turns values into bytes and back, exactly: a value is refused, with its
// field named, or comes back deeply equal, with every float the same to the bit. Fields
// tagged `json:"-"` or `gameloop:"-"` are left out, as their author asked, and so are locks.
package codec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

const (
	// deepest ends a cycle, and keeps hostile bytes from using up the stack.
	deepest = 1000

	// A value may point to so many times its limit of bytes, as few bytes can stand for much.
	mostSwelling = 16
)

var errMalformed = errors.New("its bytes are malformed")

// A Codec is for one type, and one goroutine.
type Codec[T any] struct {
	root   *node
	layout []string
	limit  int
	spent  int64

	keepsIdentity, hasWords bool

	value T // a copy, so that the caller's need not be on the heap
}

// New returns a codec for values of up to limit bytes. Errors call the value by name.
func New[T any](name string, limit int) (*Codec[T], error) { return build[T](name, limit, nil) }

// ForLayout is New for bytes that were written with a layout. T may have gained fields since.
func ForLayout[T any](name string, limit int, layout []string) (*Codec[T], error) {
	c, err := build[T](name, limit, kindsOf(layout))
	if err != nil {
		return nil, err
	}
	for i := range max(len(layout), len(c.layout)) {
		if was, is := entry(layout, i), entry(c.layout, i); was != is {
			return nil, fmt.Errorf("it has %.200q where the type %v has %q", was, reflect.TypeFor[T](), is)
		}
	}
	return c, nil
}

func entry(layout []string, i int) string {
	if i < len(layout) {
		return layout[i]
	}
	return "no more"
}

func build[T any](name string, limit int, only map[string]string) (*Codec[T], error) {
	p := planner{only: only, open: map[reflect.Type]*node{}}
	root, err := p.plan(reflect.TypeFor[T](), name)
	if err != nil {
		return nil, err
	}
	return &Codec[T]{root: root, layout: p.layout, limit: limit, hasWords: p.hasWords}, nil
}

// Layout has the path and kind of each part of T, such as "input.Aim float64". Types with the
// same layout have the same bytes.
func (c *Codec[T]) Layout() []string { return slices.Clone(c.layout) }

// HasWords reports whether the layout has the digits of package big, as older ones may. Those read rightly
// only on a system with words of the same size.
func (c *Codec[T]) HasWords() bool { return c.hasWords }

// Append appends the bytes of a value. For plain data it allocates nothing.
func (c *Codec[T]) Append(data []byte, value *T) ([]byte, error) {
	c.value = *value
	w := writer{data: data, end: len(data) + c.limit, budget: budget{limit: c.limit}}
	if c.keepsIdentity {
		from := uintptr(unsafe.Pointer(value))
		w.claims = []claim{{from, from + c.root.size, c.root}}
	}
	if err := w.write(c.root, unsafe.Pointer(&c.value)); err != nil {
		return data, err
	}
	if err := checkClaims(w.claims); err != nil {
		return data, err
	}
	return w.data, nil
}

// Decode replaces a value with the one in data, and reuses nothing that the old one pointed to.
func (c *Codec[T]) Decode(data []byte, value *T) error {
	var zero T
	c.value = zero
	r := reader{data: data, budget: budget{limit: c.limit}}
	if err := r.read(c.root, unsafe.Pointer(&c.value)); err != nil {
		return err
	}
	if c.spent += r.memory; len(r.data) > 0 {
		return c.root.refuse(errMalformed)
	}
	*value = c.value
	return nil
}

// Spent returns how many bytes all that it has decoded pointed to.
func (c *Codec[T]) Spent() int64 { return c.spent }

// A budget bounds a value in the same way when it is written and when it is read.
type budget struct {
	limit, depth int
	memory       int64
}

// enter goes down to count items of size, behind a pointer, slice or map.
func (b *budget) enter(n *node, count int, size uintptr) error {
	b.depth++
	switch b.memory += int64(count) * int64(max(size, 1)); {
	case b.depth > deepest:
		return n.refuse(fmt.Errorf("it points to itself, or is nested more than %d deep", deepest))
	case b.memory > mostSwelling*int64(b.limit):
		return n.refuse(fmt.Errorf("it passes the limit of %d bytes in memory", mostSwelling*b.limit))
	}
	return nil
}

func (b *budget) leave() { b.depth-- }
