package graph

import (
	"bytes"
	"errors"
	"sync"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// Restore puts the world back as it was. It writes only what has changed, so a table that is shared
// with other goroutines, or lies in read-only memory, is only read.
func (w *World) Restore(from *Save) error {
	from, err := w.own(from)
	if err != nil {
		return err
	}
	words := from.words
	for i := range from.regions {
		switch r := &from.regions[i]; r.kind {
		case fixed:
		case entries:
			words = w.restoreMap(r, from.image[r.offset:], words)
		default:
			words = restoreValues(r.at, r.plan, r.count, from.image[r.offset:], words)
		}
	}
	for _, pool := range from.pools {
		*pool = sync.Pool{New: pool.New} // It could hand out an object that is in use again.
	}
	for _, c := range from.customs {
		c.plan.Saver.Restore(c.live, c.saved)
	}
	return nil
}

// own returns a save as one of this world, or why it cannot be restored here.
func (w *World) own(s *Save) (*Save, error) {
	switch {
	case s.err != nil:
		return nil, s.err
	case s.exported != nil:
		return w.load(s.exported)
	case s.world == nil:
		return nil, errors.New("nothing has been saved into this State")
	case s.world != w:
		exported, err := s.Export(nil)
		if err != nil {
			return nil, err
		}
		return w.load(exported)
	}
	return s, nil
}

// Check returns the error that Restore would, and changes nothing.
func (w *World) Check(s *Save) error {
	_, err := w.own(s)
	return err
}

// restoreValues returns the words that it has not used.
func restoreValues(at address, plan *shape.Plan, count int, image []byte, words []address) []address {
	size := uintptr(count) * plan.Size
	live, image := bytesAt(at, size), image[:size]
	if plan.Whole() && bytes.Equal(live, image) {
		return words[count*len(plan.Words):]
	}
	// Pointers go first, with their write barriers. Copying their bytes then changes nothing.
	for i := uintptr(0); i < size && len(plan.Words) > 0; i += plan.Size {
		for n, offset := range plan.Words {
			if word := as[address](add(at, i+offset)); *word != words[n] {
				*word = words[n]
			}
		}
		words = words[len(plan.Words):]
	}
	if plan.Whole() {
		copy(live, image)
		return words
	}
	for i := uintptr(0); i < size; i += plan.Size {
		for _, run := range plan.Runs {
			if to, from := live[i+run.From:i+run.To], image[i+run.From:i+run.To]; !bytes.Equal(to, from) {
				copy(to, from)
			}
		}
	}
	return words
}

func (w *World) restoreMap(r *region, image []byte, words []address) []address {
	access, entry := w.open(r.at, r.plan), r.plan.Elem
	fill := func() {
		for i, rest := uintptr(0), words; i < uintptr(r.count); i++ {
			rest = restoreValues(access.entry, entry, 1, image[i*entry.Size:], rest)
			access.variable.SetMapIndex(access.key, access.value)
		}
	}
	if length := access.variable.Len(); length != r.count || access.sum(entry) != r.sum {
		// Writing over the entries keeps the map's storage as it is. That is enough unless there are others.
		if length <= r.count {
			fill()
		}
		if access.variable.Len() != r.count {
			access.variable.Clear()
			fill()
		}
	}
	return words[r.count*len(entry.Words):]
}

// sum adds up the hashes of the bytes of the map's entries, which tells whether any has changed.
func (a *mapAccess) sum(entry *shape.Plan) (sum uint64) {
	for a.next() {
		sum += hashBytes(0, bytesAt(a.entry, entry.Size))
	}
	return sum
}
