package scheduler

import (
	"math"
	"math/bits"
	"time"
)

const (
	// A slot is 1/3840 s, or 260 µs, so that 60, 30, 20, 64 and 128 Hz all fall
	// on slots exactly. Other rates wait for the end of theirs.
	slotsPerSpan = 3
	span         = time.Second * slotsPerSpan / 3840

	// Waking costs as much as several hundred empty frames, so rooms start on every fourth slot, a
	// millisecond apart. Each further roomsPerGrid take turns between those and the slots halfway.
	phaseSlots   = 4
	roomsPerGrid = 1000

	longestSpread = time.Second

	// Rooms made one after another lie together in memory, so on a large server
	// runs of them share a phase. That halves the CPU that 50,000 rooms use.
	roomsPerRun = 128
	longestRun  = 63

	// A room due beyond the wheel's 267 ms is visited at its rim, which is also
	// the longest before a change of its rate is noticed.
	wheelSlots = 1024

	never = math.MaxInt64
)

type entry struct {
	room *Room
	due  time.Duration
}

// A wheel holds rooms by the slot in which they are due, in constant time each.
type wheel struct {
	origin time.Duration
	cursor int64 // no earlier slot holds a room
	taken  int   // from the cursor's slot
	count  int
	phase  uint64 // of the last room added, as a fraction of its period
	run    int    // further rooms that will share it
	slots  [wheelSlots][]entry
	spare  [][]entry
}

// end is the time by which the rooms in a slot are due.
func (w *wheel) end(slot int64) time.Duration {
	return w.origin + time.Duration(slot)*span/slotsPerSpan
}

// slotOf is the first slot that ends at or after t.
func (w *wheel) slotOf(t time.Duration) int64 {
	return int64(((t-w.origin)*slotsPerSpan + span - 1) / span)
}

// spread returns a start for a new room. Steps of the golden ratio fill a period
// evenly at any count, and with any mix of rates.
func (w *wheel) spread(period, now time.Duration) time.Duration {
	const goldenRatio = 0x9E3779B97F4A7C15
	if w.run--; w.run < 0 {
		w.phase, w.run = w.phase+goldenRatio, min(w.count/roomsPerRun, longestRun)
	}
	phases := max(int64((min(period, longestSpread)+1)*slotsPerSpan/span)/phaseSlots, 1)
	phase, _ := bits.Mul64(w.phase, uint64(phases))
	first := w.slotOf(now)/phaseSlots + 1
	halfway := int64(w.count/roomsPerGrid%2) * phaseSlots / 2
	return w.end((first+(int64(phase)+phases-first%phases)%phases)*phaseSlots + halfway)
}

// add files rooms that are due together, after those already due at now, and
// returns their slot.
func (w *wheel) add(now time.Duration, entries ...entry) int64 {
	if w.count == 0 {
		w.cursor = w.slotOf(now)
	}
	slot := min(max(w.slotOf(max(entries[0].due, now)), w.cursor), w.cursor+wheelSlots-1)
	rooms := &w.slots[uint64(slot)%wheelSlots]
	if last := len(w.spare) - 1; *rooms == nil && last >= 0 {
		*rooms, w.spare = w.spare[last], w.spare[:last]
	}
	*rooms = append(*rooms, entries...)
	w.count += len(entries)
	return slot
}

// next returns the first slot that holds a room, or never.
func (w *wheel) next() int64 {
	if w.count == 0 {
		return never
	}
	slot := w.cursor
	for w.slots[uint64(slot)%wheelSlots] == nil {
		slot++
	}
	return slot
}

// first returns a room of the earliest slot and the end of that, or now if none is due.
func (w *wheel) first(now time.Duration) (*Room, time.Duration) {
	if w.waiting(now, 1) == 0 {
		return nil, now
	}
	slot := w.next()
	rooms := w.slots[uint64(slot)%wheelSlots]
	return rooms[len(rooms)-1].room, w.end(slot)
}

// waiting counts the rooms due at now, up to about most.
func (w *wheel) waiting(now time.Duration, most int) int {
	n := -w.taken
	for slot := w.cursor; n < min(most, w.count) && w.end(slot) <= now; slot++ {
		n += len(w.slots[uint64(slot)%wheelSlots])
	}
	return n
}

// take fills batch with rooms that are due at now, oldest first.
func (w *wheel) take(batch []entry, now time.Duration) (n int) {
	for n < len(batch) && w.count > 0 && w.end(w.cursor) <= now {
		rooms := &w.slots[uint64(w.cursor)%wheelSlots]
		copied := copy(batch[n:], (*rooms)[w.taken:])
		n, w.taken, w.count = n+copied, w.taken+copied, w.count-copied
		if w.taken < len(*rooms) {
			break
		}
		if *rooms != nil {
			clear(*rooms)
			w.spare = append(w.spare, (*rooms)[:0])
		}
		*rooms, w.taken = nil, 0
		w.cursor++
	}
	return n
}
