//go:build !unix && !windows

package wait

import "time"

// ProcessCPU is not available on this system.
func ProcessCPU() time.Duration { return 0 }
