package scheduler

import "unsafe"

// prefetch hints that the first cache line of room and the first nine of loop,
// which hold all that a frame uses, will be needed. It reads nothing.
//
//go:noescape
func prefetch(room, loop unsafe.Pointer)
