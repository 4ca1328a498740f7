//go:build !android && !ios && !js && !nintendosdk && !playstation5

package ebitenloop

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

const (
	// pollingTime is left for Ebitengine's own work, where a frame should begin on time.
	pollingTime = time.Millisecond

	// longestDelay keeps the window answering its system.
	longestDelay = 250 * time.Millisecond

	// A delay hides the end of the swap, from which the loop learns the display. So one frame in
	// lookEvery has none, nor has any while the loop finds the rhythm, up to a limit.
	lookEvery   = 24
	longestLook = 3 * time.Second

	// A resize on Windows forces a few frames that read no input, which is no reason to give up.
	mostUnheld = 10
)

// A pollDelay makes Ebitengine read its input at the end of the loop's wait.
//
// Ebitengine shows a picture, reads input and calls Update, with no call to the game
// between the first two. A wait in Draw would hold back the picture, and one in
// Update would age the input. But input is read on the main thread, and pictures
// are shown from another, so keeping the main thread busy waits just between them.
type pollDelay struct {
	loop *gameloop.Loop

	naps     chan nap      // to the main thread
	returned chan struct{} // from occupy
	occupied bool
	delayed  bool // since the last poll
	asleep   atomic.Bool
	unheld   int    // polls in a row that a delay did not hold up
	occupy   func() // made once, as a closure allocates

	frames  int
	looking time.Duration // since the loop was last locked
}

type nap struct {
	ctx    context.Context //nolint:containedctx // It is on its way to the main thread.
	length time.Duration
}

func newPollDelay(loop *gameloop.Loop) *pollDelay {
	s := &pollDelay{loop: loop, naps: make(chan nap), returned: make(chan struct{}, 1)}
	clock := gameloop.SystemClock(gameloop.LowPower)
	sleep := func() {
		n := <-s.naps
		_ = clock.SleepUntil(n.ctx, clock.Now()+n.length) // The frame's own wait reports the context's end.
		s.asleep.Store(false)
	}
	s.occupy = func() {
		ebiten.RunOnMainThread(sleep)
		s.returned <- struct{}{}
	}
	return s
}

// delay keeps Ebitengine from reading input until a frame is due. It does not wait
// itself, so the frame must still wait for what is left.
func (s *pollDelay) delay(ctx context.Context, due time.Duration) {
	length := due - s.loop.Now()
	if !s.loop.VSync() {
		length -= pollingTime
	} else if s.looks(length) {
		return
	}
	if s.unheld >= mostUnheld || length < pollingTime {
		return
	}
	if s.occupied {
		<-s.returned
	}
	s.asleep.Store(true)
	go s.occupy()
	select {
	case s.naps <- nap{ctx, min(length, longestDelay)}:
		s.occupied, s.delayed = true, true
	case <-s.returned:
		s.occupied = false // Ebitengine is not running.
	}
}

func (s *pollDelay) looks(untilDue time.Duration) bool {
	s.frames, s.looking = s.frames+1, s.looking+max(untilDue, 0)
	if _, locked := hook.Of(s.loop).Display(); locked {
		s.looking = 0
	}
	return s.frames%lookEvery == 0 || s.looking > 0 && s.looking < longestLook
}

// polled is called once Ebitengine has read its input. If delays never hold that up,
// there is no main thread apart from the game's.
func (s *pollDelay) polled() {
	if !s.delayed {
		return
	}
	s.delayed = false
	if s.unheld++; !s.asleep.Load() {
		s.unheld = 0
	} else if s.unheld == mostUnheld {
		hook.Of(s.loop).InputIsEarly()
	}
}
