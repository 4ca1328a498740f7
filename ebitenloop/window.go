package ebitenloop

import (
	"context"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

// A wait for Ebitengine that is longer than this is time away, where Ebitengine can stop calling.
const shortestAbsence = 250 * time.Millisecond

// A window is all that an adapter asks of Ebitengine. A [Driver] stands in for it.
type window interface {
	read(*reading)
	vsync() bool
	focused() bool
	hidden() bool
	mayStop() bool // calling the game

	delay(ctx context.Context, due time.Duration)
	polled()

	// stirred reports whether there is input, or a change to the window, since the last call.
	stirred() bool
	// rest has the game called only after an event or at due, until wake.
	rest(due time.Duration)
	wake()
}

type realWindow struct {
	*pollDelay
	*rester
}

func newRealWindow(loop *gameloop.Loop) realWindow {
	return realWindow{newPollDelay(loop), newRester(loop)}
}

func (realWindow) read(r *reading) { r.read() }
func (realWindow) vsync() bool     { return ebiten.IsVsyncEnabled() }
func (realWindow) focused() bool   { return ebiten.IsFocused() }
func (realWindow) hidden() bool    { return isHidden() }

// mayStop is true on Windows, which does not call a game while its title bar is held.
func (realWindow) mayStop() bool {
	return !onDesktop || runtime.GOOS == "windows" || !ebiten.IsRunnableOnUnfocused()
}

// An absence tells when Ebitengine has stopped calling for a while, which it does not say.
type absence struct {
	expected       time.Duration // the next call
	begun, waiting bool
	resting        bool // Ebitengine has been told not to call
	opening        int  // for so many frames more, Ebitengine is still making its window and shaders
}

// idles is called first in each of Ebitengine's frames, and reports whether the loop has no frame for it.
func (a *absence) idles(loop *gameloop.Loop, w window, resized bool) bool {
	if !a.resting && !hook.Of(loop).OnDemand() {
		return false
	}
	if w.stirred() || resized {
		loop.RequestFrame(0)
	}
	if due, idles := hook.Of(loop).IdleUntil(); a.resting && idles && due > loop.Now() {
		return true
	}
	if a.resting {
		a.resting = false
		w.wake()
	}
	return false
}

// rests is called last in each, and lets Ebitengine rest if the loop idles.
func (a *absence) rests(loop *gameloop.Loop, w window) bool {
	due, idles := hook.Of(loop).IdleUntil()
	if idles && a.opening > 0 {
		loop.RequestFrame(0)
		return false
	}
	if a.resting = a.resting || idles && due > loop.Now(); a.resting {
		a.waiting = false
		w.rest(due)
	}
	return a.resting
}

// leave is called as the game hands a frame back.
func (a *absence) leave(loop *gameloop.Loop) {
	if a.opening > 0 {
		hook.Of(loop).Sleep()
		return
	}
	a.expected, a.waiting = max(loop.Now(), loop.Due()), true
}

// over is called as the next frame comes, and reports whether the game has been away.
func (a *absence) over(loop *gameloop.Loop, w window) bool {
	if a.opening > 0 && a.begun {
		a.opening--
		hook.Of(loop).Wake()
	}
	waited := a.waiting && loop.Now()-a.expected > shortestAbsence
	a.waiting, a.begun = false, true
	return waited && w.mayStop()
}
