//go:build !linux

package scheduler_test

import "time"

// blockThread blocks only its goroutine here.
func blockThread(d time.Duration) { time.Sleep(d) }
