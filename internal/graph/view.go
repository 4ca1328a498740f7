package graph

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// A view reads a save by the addresses that its values had. What the save lacks never changes, or is no
// state, and is read where it is. So the view of an empty save is the live world.
type view struct {
	*World
	save    *Save
	blocks  []block // in order, and apart
	entries map[address]int32
}

// A block is regions that overlap, as the outermost of them: so many values in a row.
type block struct {
	first  address
	plan   *shape.Plan
	size   uintptr
	image  []byte
	region int32
}

func (b *block) end() uintptr { return uintptr(b.first) + b.size }

func newView(w *World, s *Save) *view {
	v := &view{World: w, save: s, entries: map[address]int32{}}
	var all []block
	for i, r := range s.regions {
		if r.kind == entries {
			v.entries[r.at] = int32(i)
		} else if r.kind != fixed {
			all = append(all, block{first: r.at, plan: r.plan, size: uintptr(r.count) * r.plan.Size, region: int32(i)})
		}
	}
	slices.SortFunc(all, func(a, b block) int {
		return cmp.Or(cmp.Compare(uintptr(a.first), uintptr(b.first)), cmp.Compare(b.size, a.size), b.plan.Depth-a.plan.Depth)
	})
	for len(all) > 0 {
		merged, count := all[0], 1
		// A region that was cut goes on in the one that begins where it ends.
		for goesOnAt := merged.goesOnAt(s); count < len(all); count++ {
			next := &all[count]
			if uintptr(next.first) >= merged.end() && uintptr(next.first) != goesOnAt {
				break
			}
			merged.size, goesOnAt = max(merged.size, next.end()-uintptr(merged.first)), max(goesOnAt, next.goesOnAt(s))
		}
		merged.image = alignedLike(merged.first, merged.size)
		for _, part := range all[:count] {
			r := &s.regions[part.region]
			copyRuns(merged.image[uintptr(part.first)-uintptr(merged.first):], s.image[r.offset:][:part.size], r.plan, r.count)
		}
		v.blocks, all = append(v.blocks, merged), all[count:]
	}
	return v
}

func (b *block) goesOnAt(s *Save) uintptr {
	if s.regions[b.region].cut {
		return b.end()
	}
	return 0
}

// alignedLike returns room in which each value is aligned as it is at an address.
func alignedLike(at address, size uintptr) []byte {
	skew := uintptr(at) % 8
	return make([]byte, (skew+size+15)&^7)[skew:][:size]
}

// blockAt returns the index of the block that has an address, or -1.
func (v *view) blockAt(at address) int {
	after, _ := slices.BinarySearchFunc(v.blocks, uintptr(at)+1, func(b block, at uintptr) int {
		return cmp.Compare(uintptr(b.first), at)
	})
	if after == 0 || uintptr(at) >= v.blocks[after-1].end() {
		return -1
	}
	return after - 1
}

// read returns where to read what was at an address.
func (v *view) read(at address) address {
	i := v.blockAt(at)
	if i < 0 {
		return at
	}
	return add(startOf(v.blocks[i].image), uintptr(at)-uintptr(v.blocks[i].first))
}

// entriesOf returns where to read each entry of a map.
func (v *view) entriesOf(m address, plan *shape.Plan) (all []address) {
	if i, saved := v.entries[m]; saved {
		r := &v.save.regions[i]
		for n := range r.count {
			all = append(all, startOf(v.save.image[r.offset+n*int(plan.Elem.Size):]))
		}
		return all
	}
	for access := v.open(m, plan); access.next(); {
		entry := reflect.New(plan.Elem.Type)
		entry.Elem().Set(valueAt(plan.Elem.Type, access.entry))
		all = append(all, entry.UnsafePointer())
	}
	return all
}
