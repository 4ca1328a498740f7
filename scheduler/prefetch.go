package scheduler

import "unsafe"

// lookahead is enough rooms to cover the latency of main memory.
const lookahead = 3

// prefetchAhead starts loading a room that follows batch[i]. Tens of thousands
// do not fit in any cache, and waiting for each would cost more than its frame.
func prefetchAhead(batch []entry, i int) {
	if i+lookahead < len(batch) {
		e := &batch[i+lookahead]
		prefetch(unsafe.Pointer(e.room), unsafe.Pointer(e.loop))
	}
}
