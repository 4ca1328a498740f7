package graph

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// A Save is a world at one moment. The zero value is ready to be saved into.
type Save struct {
	world   *World
	regions []region
	image   []byte    // the bytes of each, laid out as in memory
	words   []address // the pointers among those, in order, where the collector can see them
	customs []custom
	pools   []*sync.Pool
	roots   []any // that the game included
	err     error

	exported []byte // in place of all that, for a save from another process
}

// A region is so many values in a row, or a map.
type region struct {
	at     address
	plan   *shape.Plan
	count  int
	offset int    // in the image
	sum    uint64 // of a map's entries

	// How the walk came here, for errors.
	from   uintptr // the offset of the link, in the parent
	parent int32
	kind   regionKind

	cut bool // it ends where another region of the same array begins
}

type regionKind uint8

const (
	pointee regionKind = iota
	items              // of a slice
	entries            // of a map
	fixed              // values that never change, as in an interface, and only lead to more
)

// regionBytes is about what a region takes beside its image.
const regionBytes = 64

// A custom is a value that the game saves.
type custom struct {
	plan        *shape.Plan
	live, saved reflect.Value // pointers
}

// An untyped is an unsafe.Pointer, which is safe to restore only if what it points to is saved by another way,
// or is part of the program, as a type is.
type untyped struct {
	to     address
	region int32
	from   uintptr
}

type extent struct{ from, to uintptr }

// Err returns why the save is not whole.
func (s *Save) Err() error { return s.err }

// A saver is one walk. Its regions are also its queue.
type saver struct {
	*World
	*Save
	current int32 // the region that is being copied
	customs int   // in use
}

// Save saves the world, and reuses the storage of an older save. A failure is the save's Err.
func (w *World) Save(into *Save) {
	oldRegions, oldWords := into.regions, into.words
	into.regions, into.image, into.words, into.pools = oldRegions[:0], into.image[:0], oldWords[:0], into.pools[:0]
	into.world, into.err, into.exported = w, nil, nil
	s := saver{World: w, Save: into, current: -1}
	into.regions = append(into.regions, region{at: w.root.UnsafePointer(), plan: w.plan, count: 1, parent: -1})
	if len(w.plan.Links) > 0 || len(w.sources) > 0 {
		s.begin()
	}
	for s.current = 0; int(s.current) < len(into.regions) && into.err == nil; s.current++ {
		s.copyRegion()
	}
	if len(w.untyped) > 0 {
		s.checkUntyped()
	}
	// What an older and larger save held must be free to be collected.
	clear(oldRegions[min(len(into.regions), len(oldRegions)):])
	clear(oldWords[min(len(into.words), len(oldWords)):])
	clear(into.customs[s.customs:])
	into.customs = into.customs[:s.customs]
}

func (s *saver) begin() {
	s.seen.reset()
	root, _ := s.seen.find(uintptr(s.root.UnsafePointer())+s.plan.Size, uint64(s.plan.Number))
	root.value = uintptr(s.root.UnsafePointer())
	first := s.gather()
	clear(s.roots)
	s.roots = append(s.roots[:0], s.included...)
	if len(s.included) > 0 {
		s.reach(first, s.anyPlan, len(s.included), fixed, 0)
	}
}

// reach queues the part of a region that has not been. Regions are known by their ends, as all slices of one
// array have the same, so that it is saved once however many there are.
func (s *saver) reach(at address, plan *shape.Plan, count int, kind regionKind, from uintptr) {
	seen, found := s.seen.find(uintptr(at)+uintptr(count)*plan.Size, uint64(plan.Number))
	if found {
		if uintptr(at) >= seen.value {
			return
		}
		count = int((seen.value - uintptr(at)) / plan.Size)
	}
	seen.value = uintptr(at)
	s.regions = append(s.regions, region{})
	r := &s.regions[len(s.regions)-1]
	r.at, r.plan, r.count, r.from, r.parent, r.kind, r.cut = at, plan, count, from, s.current, kind, found
}

func (s *saver) copyRegion() {
	r := &s.regions[s.current]
	at, plan, count, kind := r.at, r.plan, r.count, r.kind
	r.offset = len(s.image)
	if kind == entries {
		s.copyMap(at, plan)
		return
	}
	if kind != fixed {
		image, fits := s.reserve(uintptr(count) * plan.Size)
		if !fits {
			return
		}
		s.copyValues(image, at, plan, count)
	}
	for i := uintptr(0); i < uintptr(count) && len(plan.Links) > 0; i++ {
		s.followAll(add(at, i*plan.Size), plan, i*plan.Size, kind == fixed)
	}
}

// reserve returns room in the image, which stays aligned for any type.
func (s *saver) reserve(size uintptr) (image []byte, fits bool) {
	start := len(s.image)
	if uint64(size)+uint64(start)+regionBytes*uint64(len(s.regions)) > uint64(s.limit) {
		s.fail(0, nil, fmt.Sprintf("with it the state passes the limit of %d bytes; see snapshot.Limit", s.limit))
		return nil, false
	}
	padded := int(size+7) &^ 7
	s.image = slices.Grow(s.image, padded)[:start+padded]
	return s.image[start:][:size], true
}

// copyValues never reads what is left out, which another goroutine may be writing.
func (s *Save) copyValues(image []byte, at address, plan *shape.Plan, count int) {
	copyRuns(image, bytesAt(at, uintptr(len(image))), plan, count)
	for i := uintptr(0); i < uintptr(count) && len(plan.Words) > 0; i++ {
		for _, word := range plan.Words {
			s.words = append(s.words, *as[address](add(at, i*plan.Size+word)))
		}
	}
}

func copyRuns(to, from []byte, plan *shape.Plan, count int) {
	if plan.Whole() {
		copy(to, from)
		return
	}
	for i := range uintptr(count) {
		for _, run := range plan.Runs {
			copy(to[i*plan.Size+run.From:], from[i*plan.Size+run.From:i*plan.Size+run.To])
		}
	}
}

func (s *saver) copyMap(m address, plan *shape.Plan) {
	access, entry := s.open(m, plan), plan.Elem
	count, sum := access.variable.Len(), uint64(0)
	image, fits := s.reserve(uintptr(count) * entry.Size)
	for offset := uintptr(0); fits && access.next(); offset += entry.Size {
		s.copyValues(image[offset:][:entry.Size], access.entry, entry, 1)
		sum += hashBytes(0, bytesAt(access.entry, entry.Size))
		s.followAll(access.entry, entry, offset, true)
	}
	r := &s.regions[s.current]
	r.count, r.sum = count, sum
}

// followAll follows the links of a value that is at an offset in the current region. A copy is one in
// a map or an interface, which has no address of its own.
func (s *saver) followAll(value address, plan *shape.Plan, offset uintptr, isCopy bool) {
	for _, link := range plan.Links {
		if at := add(value, link.Offset); link.Plan.Role == shape.State {
			s.follow(at, link.Plan, offset+link.Offset)
		} else {
			s.takeCare(at, link.Plan, offset+link.Offset, isCopy)
		}
	}
}

func (s *saver) follow(at address, plan *shape.Plan, from uintptr) {
	if plan.Kind == reflect.Interface {
		s.followInterface(at, plan, from)
		return
	}
	to := *as[address](at)
	switch {
	case to == nil:
	case plan.Kind == reflect.Pointer:
		s.reach(to, plan.Elem, 1, pointee, from)
	case plan.Kind == reflect.Map:
		s.reach(to, plan, 1, entries, from)
	case plan.Kind == reflect.UnsafePointer:
		s.untyped = append(s.untyped, untyped{to, s.current, from})
	case as[sliceHeader](at).cap > 0: // A game may reslice past the length.
		s.reach(to, plan.Elem, as[sliceHeader](at).cap, items, from)
	}
}

func (s *saver) followInterface(at address, plan *shape.Plan, from uintptr) {
	if as[interfaceHeader](at).typ == 0 {
		return
	}
	switch d := s.dynamicOf(at, plan); {
	case len(d.plan.Links) == 0:
	case d.boxed:
		s.reach(held(at, true), d.plan, 1, fixed, from)
	default:
		s.followAll(held(at, false), d.plan, from, true)
	}
}

func (s *saver) takeCare(at address, plan *shape.Plan, from uintptr, isCopy bool) {
	switch {
	case plan.Role == shape.Reflected:
		if to, referent := s.referent(at); referent != nil && !referent.Empty() {
			s.reach(to, referent, 1, pointee, from)
		}
	case plan.Role == shape.Refused:
		s.fail(from, plan, fmt.Sprintf("a %v cannot be walked; %s", plan.Type, cures))
	case isCopy:
		s.fail(from, plan, fmt.Sprintf("a %v in a map or an interface cannot be restored in place; keep a pointer to it", plan.Type))
	case plan.Role == shape.Pool:
		s.pools = append(s.pools, as[sync.Pool](at))
	default:
		c := customAt(&s.Save.customs, s.customs, at, plan)
		s.customs++
		plan.Saver.Save(c.live, c.saved)
	}
}

const cures = "tag the field `gameloop:\"-\"` if it is not state, or use snapshot.Ignore or snapshot.Custom"

// customAt returns the custom at an index for the value at an address, with the storage that was there if it suits.
func customAt(customs *[]custom, index int, at address, plan *shape.Plan) *custom {
	if index == len(*customs) {
		*customs = append(*customs, custom{})
	}
	c := &(*customs)[index]
	if c.plan != plan {
		c.plan, c.saved = plan, reflect.New(plan.Saver.As)
	}
	c.live = reflect.NewAt(plan.Type, at)
	return c
}

func (s *saver) checkUntyped() {
	s.extents = s.extents[:0]
	for _, r := range s.regions {
		if r.kind != entries {
			s.extents = append(s.extents, extent{uintptr(r.at), uintptr(r.at) + uintptr(r.count)*r.plan.Size})
		}
	}
	slices.SortFunc(s.extents, func(a, b extent) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(s.extents); i++ {
		s.extents[i].to = max(s.extents[i].to, s.extents[i-1].to)
	}
	for _, u := range s.untyped {
		after, _ := slices.BinarySearchFunc(s.extents, uintptr(u.to)+1, func(e extent, at uintptr) int { return cmp.Compare(e.from, at) })
		switch {
		case after > 0 && uintptr(u.to) < s.extents[after-1].to, s.static[u.to]:
		case IsStatic(u.to):
			s.static[u.to] = true
		default:
			s.current = u.region
			s.fail(u.from, nil, "an unsafe.Pointer leads to memory of no known type; name that with snapshot.Include, "+cures)
		}
	}
	s.untyped = slices.Delete(s.untyped, 0, len(s.untyped))
}

// fail keeps the first failure, which is of a value at an offset in the current region.
func (s *saver) fail(offset uintptr, plan *shape.Plan, reason string) {
	if s.err == nil {
		s.err = fmt.Errorf("%s: %s", s.pathTo(s.current, offset, plan), reason)
	}
}
