//go:build !linux

package wait

import "time"

// processCPU counts the process as always busy, as no P is kept on these systems.
func processCPU() time.Duration { return Now() }
