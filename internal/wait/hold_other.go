//go:build !linux

package wait

import "time"

// Only Linux offers a sleep that Go's scheduler does not hear of.
const canHold = false

func hold(time.Duration) bool { return false }
