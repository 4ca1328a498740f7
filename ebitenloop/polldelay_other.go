//go:build android || ios || js || nintendosdk || playstation5

package ebitenloop

import (
	"context"
	"time"
)

// A pollDelay does nothing here, where the main thread is the system's.
type pollDelay struct{}

func (pollDelay) delay(context.Context, time.Duration) {}
