// Package prefetch starts loading a room and its loop before the scheduler
// needs them. Tens of thousands do not fit in any cache, and waiting for each
// would cost more than its frame.
package prefetch

// How much of the start of each is loaded, in whole cache lines. Tests of the
// two types hold all that a frame uses within these.
const (
	RoomBytes = lineBytes
	LoopBytes = 12 * lineBytes

	lineBytes = 64
)
