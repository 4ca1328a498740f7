//go:build !android && !ios && !js && !nintendosdk && !playstation5

package ebitenloop

import (
	"context"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
)

const (
	// pollingTime is left for a late timer and for Ebitengine's own work.
	pollingTime = 2 * time.Millisecond

	// longestDelay keeps the window answering its system.
	longestDelay = 250 * time.Millisecond
)

// A pollDelay makes Ebitengine read its input at the end of a cap's wait.
//
// Ebitengine shows a picture, reads input and calls Update, with no call to the game
// between the first two. A wait in Draw would hold back the picture, and one in
// Update would age the input. But input is read on the main thread, and pictures
// are shown from another, so keeping the main thread busy waits just between them.
type pollDelay struct {
	naps     chan nap      // to the main thread
	returned chan struct{} // from occupy
	occupied bool
	occupy   func() // made once, as a closure allocates
}

type nap struct {
	ctx    context.Context //nolint:containedctx // It is on its way to the main thread.
	length time.Duration
}

// delay keeps Ebitengine from reading input until a frame is nearly due. It does
// not wait itself, so the frame must still wait for what is left.
func (s *pollDelay) delay(ctx context.Context, untilDue time.Duration) {
	if untilDue < 2*pollingTime {
		return
	}
	if s.occupy == nil {
		s.prepare()
	}
	if s.occupied {
		<-s.returned
	}
	go s.occupy()
	select {
	case s.naps <- nap{ctx, min(untilDue-pollingTime, longestDelay)}:
		s.occupied = true
	case <-s.returned:
		s.occupied = false // Ebitengine is not running.
	}
}

func (s *pollDelay) prepare() {
	s.naps, s.returned = make(chan nap), make(chan struct{}, 1)
	clock := gameloop.StandardClock()
	sleep := func() {
		n := <-s.naps
		_ = clock.SleepUntil(n.ctx, clock.Now()+n.length) // The frame's own wait reports the context's end.
	}
	s.occupy = func() {
		ebiten.RunOnMainThread(sleep)
		s.returned <- struct{}{}
	}
}
