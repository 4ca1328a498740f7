//go:build !windows

package wait

import "time"

var origin = time.Now()

// Now reads the monotonic clock. Go takes it from CLOCK_MONOTONIC on Linux and
// from mach_absolute_time on macOS, both finer than a microsecond.
func Now() time.Duration { return time.Since(origin) }
