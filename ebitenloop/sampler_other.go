//go:build android || ios || js || nintendosdk || playstation5

package ebitenloop

import (
	"context"
	"time"
)

// A sampler does nothing here, where the main thread is the system's.
type sampler struct{}

func (sampler) delay(context.Context, time.Duration) {}
