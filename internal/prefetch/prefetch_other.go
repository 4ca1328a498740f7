//go:build !amd64

package prefetch

import "unsafe"

// Room does nothing on this architecture.
func Room(_, _ unsafe.Pointer) {}
