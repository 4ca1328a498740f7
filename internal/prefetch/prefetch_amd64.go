package prefetch

import "unsafe"

// Room hints that a room and its loop will be needed. It reads nothing.
//
//go:noescape
func Room(room, loop unsafe.Pointer)
