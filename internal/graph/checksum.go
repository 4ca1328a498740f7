package graph

import (
	"fmt"
	"reflect"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// A checksum must not depend on addresses, nor on the order of any map, and yet must tell which object each
// pointer leads to. So objects are named by where they are found. The walk goes breadth first, and each pointer
// offers its object a name: a hash of the name and contents of the value that holds the pointer. An object
// takes the least of those offered from the level above it. The checksum adds up, for each object and each
// entry of a map, a hash of its name, its contents and the names of the objects that it points to.

// A node is an object, the items of a slice, or a map.
type node struct {
	at    address
	plan  *shape.Plan
	count int // or aMap
	name  uint64
	level int32

	pointee bool // a pointer leads to it
}

const aMap = -1

// A group is the hash of a node or an entry, which still lacks the names of its edges.
type group struct {
	hash uint64
	end  int // of its edges
}

// A summer keeps the storage of a checksum's walk.
type summer struct {
	nodes   []node
	edges   []int32 // to nodes
	groups  []group
	level   int32
	customs []custom
	used    int // of those

	opaque    func(name uint64, at address, plan *shape.Plan) // if set, hears of each reference that is not followed
	container func(name uint64, id identity)                  // and of each slice and map
}

// Checksum returns a hash of the world's contents.
func (w *World) Checksum() uint64 {
	sum := w.walkSum()
	clear(w.summer.nodes)
	return sum
}

func (w *World) walkSum() (sum uint64) {
	s := &w.summer
	s.nodes, s.edges, s.groups, s.level, s.used = s.nodes[:0], s.edges[:0], s.groups[:0], -1, 0
	w.seen.reset()
	w.link(w.root.UnsafePointer(), w.plan, 1)
	if first := w.gather(); len(w.included) > 0 {
		w.link(first, w.anyPlan, len(w.included))
	}
	w.closeGroup(0)

	for i := 0; i < len(s.nodes); i++ { //nolint:intrange // The nodes grow.
		if i > w.limit/8 {
			panic(fmt.Errorf("snapshot: the state passes the limit of %d bytes; see snapshot.Limit", w.limit))
		}
		n := &s.nodes[i]
		at, plan, count, name := n.at, n.plan, n.count, n.name
		s.level = n.level
		if count != aMap {
			w.closeGroup(w.hashItems(name, at, plan, count))
			continue
		}
		for access := w.open(at, plan); access.next(); {
			w.closeGroup(w.hashValue(name, access.entry, plan.Elem))
		}
	}

	start := 0
	for _, g := range s.groups {
		for _, edge := range s.edges[start:g.end] {
			g.hash = mix(g.hash, s.nodes[edge].name)
		}
		sum, start = sum+g.hash, g.end
	}
	return sum
}

// closeGroup offers names to the objects that the group points to.
func (w *World) closeGroup(hash uint64) {
	s, start := &w.summer, 0
	if len(s.groups) > 0 {
		start = s.groups[len(s.groups)-1].end
	}
	for i, edge := range s.edges[start:] {
		if n := &s.nodes[edge]; n.level > s.level {
			n.name = min(n.name, mix(hash, uint64(i)))
		}
	}
	s.groups = append(s.groups, group{hash, len(s.edges)})
}

// link adds an edge to a node that has an identity.
func (w *World) link(at address, plan *shape.Plan, count int) {
	seen, found := w.seen.find(uintptr(at), uint64(count)<<32|uint64(plan.Number))
	if found {
		w.summer.edges = append(w.summer.edges, int32(seen.value))
		return
	}
	seen.value = uintptr(len(w.summer.nodes))
	w.linkNew(at, plan, count)
}

func (w *World) linkNew(at address, plan *shape.Plan, count int) {
	s := &w.summer
	s.edges, s.nodes = append(s.edges, int32(len(s.nodes))), append(s.nodes, node{})
	n := &s.nodes[len(s.nodes)-1]
	n.at, n.plan, n.count, n.name, n.level = at, plan, count, ^uint64(0), s.level+1
}

func (w *World) hashItems(hash uint64, first address, plan *shape.Plan, count int) uint64 {
	if len(plan.Leaves) == 0 {
		return hash
	}
	if plan.Size == 1 && isNumber(plan) {
		return hashBytes(hash, bytesAt(first, uintptr(count)))
	}
	for i := range uintptr(count) {
		hash = w.hashValue(hash, add(first, i*plan.Size), plan)
	}
	return hash
}

func (w *World) hashValue(hash uint64, value address, plan *shape.Plan) uint64 {
	for _, leaf := range plan.Leaves {
		if at := add(value, leaf.Offset); isNumber(leaf.Plan) {
			hash = mix(hash, contentsAt(at, leaf.Plan))
		} else {
			hash = w.hashLeaf(hash, at, leaf.Plan)
		}
	}
	return hash
}

func (w *World) hashLeaf(hash uint64, at address, plan *shape.Plan) uint64 {
	if plan.Role != shape.State {
		return w.hashStandIn(hash, at, plan)
	}
	switch plan.Kind {
	case reflect.String:
		return hashBytes(hash, bytesOf(*as[string](at)))
	case reflect.Complex64:
		return mix(mix(hash, float32Bits(at)), float32Bits(add(at, 4)))
	case reflect.Complex128:
		return mix(mix(hash, float64Bits(at)), float64Bits(add(at, 8)))
	case reflect.Array:
		return w.hashItems(hash, at, plan.Elem, plan.Type.Len())
	case reflect.Slice:
		return w.hashSlice(hash, as[sliceHeader](at), plan.Elem)
	case reflect.Interface:
		return w.hashInterface(hash, at, plan)
	case reflect.Map:
		length := valueAt(plan.Type, at).Len()
		w.noteContainer(hash, identity{*as[address](at), plan, aMap})
		if length > 0 {
			w.link(*as[address](at), plan, aMap)
		}
		return mix(hash, uint64(length))
	}
	to := *as[address](at)
	switch {
	case plan.Opaque(): // A server has no images, so not even nil counts.
		w.noteOpaque(hash, at, plan)
		return mix(hash, 0)
	case to == nil:
		return mix(hash, 0)
	case len(plan.Elem.Leaves) > 0:
		w.link(to, plan.Elem, 1)
		w.summer.nodes[w.summer.edges[len(w.summer.edges)-1]].pointee = true
	}
	return mix(hash, 1)
}

func (w *World) noteOpaque(hash uint64, at address, plan *shape.Plan) {
	if w.summer.opaque != nil {
		w.summer.opaque(hash, at, plan)
	}
}

func (w *World) noteContainer(hash uint64, id identity) {
	if w.summer.container != nil && id.at != nil {
		w.summer.container(mix(hash, id.plan.ID), id)
	}
}

func (w *World) hashSlice(hash uint64, slice *sliceHeader, item *shape.Plan) uint64 {
	w.noteContainer(hash, identity{slice.first, item, slice.cap})
	hash = mix(hash, uint64(slice.len))
	if len(item.Links) == 0 {
		return w.hashItems(hash, slice.first, item, slice.len)
	}
	if slice.len > 0 {
		w.link(slice.first, item, slice.len)
	}
	return hash
}

func (w *World) hashInterface(hash uint64, at address, plan *shape.Plan) uint64 {
	if as[interfaceHeader](at).typ == 0 {
		return mix(hash, 0)
	}
	d := w.dynamicOf(at, plan)
	switch {
	case d.isOpaque():
		w.noteOpaque(hash, at, plan)
		return mix(hash, 0)
	case d.boxed && len(d.plan.Links) > 0:
		w.linkNew(held(at, true), d.plan, 1) // Whether two interfaces share a copy cannot be seen.
		return mix(hash, d.plan.ID)
	}
	return w.hashValue(mix(hash, d.plan.ID), held(at, d.boxed), d.plan)
}

func (d dynamic) isOpaque() bool { return d.plan.Opaque() || d.plan.Role == shape.LeftAlone }

// hashStandIn hashes what the game saves a value as, or what a reflect.Value refers to.
func (w *World) hashStandIn(hash uint64, at address, plan *shape.Plan) uint64 {
	if plan.Role == shape.Custom {
		c := customAt(&w.summer.customs, w.summer.used, at, plan)
		w.summer.used++
		plan.Saver.Save(c.live, c.saved)
		w.linkNew(c.saved.UnsafePointer(), plan.Elem, 1)
	} else if to, referent := w.referent(at); referent != nil && !referent.Empty() {
		w.link(to, referent, 1)
	}
	return mix(hash, 1)
}
