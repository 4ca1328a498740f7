//go:build android || ios || js || nintendosdk || playstation5

package ebitenloop

import (
	"context"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

// A pollDelay does nothing here, where the main thread is the system's.
type pollDelay struct{}

func newPollDelay(loop *gameloop.Loop) *pollDelay {
	hook.Of(loop).InputIsEarly()
	return nil
}

func (*pollDelay) delay(context.Context, time.Duration) {}
func (*pollDelay) polled()                              {}
