package codec

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gameloop-go/gameloop/internal/graph"
)

// KeepIdentity makes the codec refuse a value whose pointers would not be the same to each other once decoded.
// That matters to a state, which a game changes and compares, and not to an input, which it only reads.
func (c *Codec[T]) KeepIdentity() *Codec[T] {
	c.keepsIdentity = true
	return c
}

// A claim is memory that a field refers to.
type claim struct {
	from, to uintptr
	node     *node
}

const identityCure = "keep an index in its place, or save the game with snapshot.Auto"

// note takes a pointer, slice or map of so many items.
func (w *writer) note(n *node, value reflect.Value, count int) error {
	size := uintptr(count) * n.item.size
	if n.kind == reflect.Map {
		size = 1
	}
	if w.claims == nil || size == 0 {
		return nil
	}
	if n.kind == reflect.Pointer && graph.IsStatic(value.UnsafePointer()) {
		return n.refuse(errors.New("it points to a package's variable, and would come back as a copy; " + identityCure))
	}
	w.claims = append(w.claims, claim{value.Pointer(), value.Pointer() + size, n})
	return nil
}

// checkClaims names two fields that refer to the same memory.
func checkClaims(claims []claim) error {
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(claims); i++ {
		if first, second := claims[i-1], claims[i]; second.from < first.to {
			return second.node.refuse(fmt.Errorf("it shares memory with %s, and would come back as a copy; %s", first.node.path, identityCure))
		}
	}
	return nil
}
