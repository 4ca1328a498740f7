package scheduler

import (
	"unsafe"

	"github.com/gameloop-go/gameloop/internal/prefetch"
)

// lookahead is enough rooms to cover the latency of main memory.
const lookahead = 4

// prefetchAhead starts loading a room that follows batch[i].
func prefetchAhead(batch []entry, i int) {
	if i+lookahead < len(batch) {
		e := &batch[i+lookahead]
		prefetch.Room(unsafe.Pointer(e.room), unsafe.Pointer(e.loop))
	}
}
