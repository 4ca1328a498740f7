package browser

import (
	"cmp"
	"context"
	"iter"
	"syscall/js"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/internal/host"
)

// A page that is not hidden, yet has had no animation frame through this many
// timers in a row, counts as hidden. One could be the doing of a long script.
const (
	missesToHide = 2
	missLength   = 125 * time.Millisecond
)

// Config adjusts Frames. The zero value pauses a hidden page.
type Config struct {
	_ struct{}

	// Unfocused applies while the page is visible but does not have the focus. The default is BackgroundRun.
	Unfocused gameloop.Background

	// Hidden applies while the page cannot be seen, and while it gets no animation
	// frames, as in an iframe that is scrolled out of view. The default is
	// Unfocused, but BackgroundPause in place of BackgroundRun.
	Hidden gameloop.Background
}

// Frames yields each frame, and whether to draw it, until the caller breaks or
// ctx ends. It then releases its callbacks. Only a policy that ticks in the
// background yields frames that need no drawing.
//
// Frames sets the loop's VSync itself. It panics on an unknown policy, and
// outside a page's main thread.
func Frames(ctx context.Context, loop *gameloop.Loop, config Config) iter.Seq2[gameloop.Frame, bool] {
	if err := host.Check(config.Unfocused, config.Hidden); err != nil {
		panic("browser: " + err.Error())
	}
	config.Unfocused = cmp.Or(config.Unfocused, gameloop.BackgroundRun)
	switch {
	case config.Hidden == gameloop.BackgroundRun:
		config.Hidden = gameloop.BackgroundTick // A hidden page has no frames to run by.
	case config.Unfocused == gameloop.BackgroundRun:
		config.Hidden = cmp.Or(config.Hidden, gameloop.BackgroundPause)
	default:
		config.Hidden = cmp.Or(config.Hidden, config.Unfocused)
	}
	return func(yield func(gameloop.Frame, bool) bool) {
		page := openPage(loop.Now())
		defer page.close()
		d := driver{page: page, config: config, background: host.Background{Loop: loop}, yield: yield}
		hook.Of(loop).SetWaker(func() { page.wake(js.Undefined()) })
		defer hook.Of(loop).SetWaker(nil)
		page.onInput(func() { loop.RequestFrame(0) })
		for d.request(); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-page.woken:
				if !d.turn() {
					return
				}
				loop.BeginWait()
				d.rest()
			}
		}
	}
}

type driver struct {
	page       *page
	config     Config
	background host.Background
	yield      func(gameloop.Frame, bool) bool
	misses     int // timers since the last animation frame
}

func (d *driver) hidden() bool { return d.page.hidden() || d.misses >= missesToHide }

func (d *driver) request() {
	d.page.requestFrame() // also while hidden, as a page may be shown with no event to say so
	switch {
	case !d.hidden():
		d.page.requestTimer(missLength)
	case d.config.Hidden != gameloop.BackgroundPause:
		d.page.requestTimer(d.background.Interval(d.config.Hidden))
	}
}

// rest leaves nothing pending while the loop idles, but for a timer for its next request.
func (d *driver) rest() {
	loop := d.background.Loop
	due, idles := hook.Of(loop).IdleUntil()
	if !idles || due <= loop.Now() {
		return
	}
	d.page.cancel()
	if d.misses = 0; due != gameloop.Never {
		d.page.requestTimer(min(due-loop.Now(), time.Hour)) // A browser's timer overflows after 24 days.
	}
}

// turn answers one callback, and reports whether the game goes on.
func (d *driver) turn() bool {
	now, isFrame := d.page.take()
	d.misses = min(d.misses+1, missesToHide)
	if isFrame || d.page.hidden() {
		d.misses = 0
	}
	// Asking first keeps the frames coming even if the body blocks for a while.
	d.request()
	if d.hidden() {
		return d.background.Turn(now, d.config.Hidden, func(frame gameloop.Frame, _ bool) bool {
			return d.config.Hidden == gameloop.BackgroundPause || d.yield(frame, false)
		})
	}
	if !isFrame {
		return true
	}
	policy := gameloop.BackgroundRun
	if d.config.Unfocused != policy && !d.page.focused() {
		policy = d.config.Unfocused
	}
	if more := d.background.Turn(now, policy, d.yield); !more || policy != gameloop.BackgroundRun {
		return more
	}
	d.background.Loop.SetVSync(true)
	frame, ok := d.background.Loop.AdvanceTo(now)
	return !ok || d.yield(frame, true)
}
