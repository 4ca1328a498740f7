//go:build !linux

package wait

import "time"

// Only Linux offers a sleep that Go's scheduler does not hear of.
func canHold() bool { return false }

func hold(time.Duration) bool { return false }
