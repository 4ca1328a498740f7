//go:build !amd64

package scheduler

import "unsafe"

func prefetch(_, _ unsafe.Pointer) {}
