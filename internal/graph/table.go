package graph

// A table remembers what a walk has seen. A Go map would take most of a save's time, and allocate as it is refilled.
type table struct {
	slots []slot // a power of two, and at most half full
	used  int
}

type slot struct {
	at    uintptr // zero if the slot is free
	tag   uint64
	value uintptr
}

const leastSlots = 16

func (t *table) reset() {
	clear(t.slots)
	t.used = 0
}

// find returns the slot of an address and a tag, which it adds if they are new.
func (t *table) find(at uintptr, tag uint64) (s *slot, found bool) {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	// Neighbours in memory get neighbouring slots, which keeps a large table in the cache.
	mask := uint64(len(t.slots) - 1)
	i := uint64(at>>4) + uint64(at>>12)*golden>>32
	for {
		s = &t.slots[i&mask]
		switch {
		case s.at == at && s.tag == tag:
			return s, true
		case s.at == 0:
			s.at, s.tag = at, tag
			t.used++
			return s, false
		}
		i += (uint64(at)+tag)*golden>>32 | 1
	}
}

func (t *table) grow() {
	old := t.slots
	t.slots, t.used = make([]slot, max(2*len(old), leastSlots)), 0
	for _, s := range old {
		if s.at != 0 {
			moved, _ := t.find(s.at, s.tag)
			moved.value = s.value
		}
	}
}
