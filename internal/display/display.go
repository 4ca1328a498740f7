// Package display is the first stage of a frame. From the times at which the host
// comes back, it learns whether there is a display, and where its refreshes are.
package display

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// A Display follows the host's calls. The zero value is ready to use, and without VSync so is nil.
type Display struct {
	rhythm   smooth.Rhythm
	fallback fallback
	ready    time.Duration // when the host last came back from its swap
}

// Configure takes a change of settings, in a loop whose last frame began at lastFrame.
func (d *Display) Configure(set, old *stage.Settings, lastFrame time.Duration) {
	if !set.VSync {
		return
	}
	if !old.VSync {
		d.ready = lastFrame
	}
	if set.Replans(old) {
		d.fallback = fallback{}
	}
	if !old.VSync || set.Cap != old.Cap {
		d.rhythm.Forget() // Under another cap the host comes back at other times.
	}
	d.rhythm.Hint(set.Hint.Float())
}

// Hear takes in a call, whether or not it will begin a frame, and writes the View.
func (d *Display) Hear(f *stage.Frame) {
	if !f.Set.VSync {
		return
	}
	ready := f.Now - f.Waited
	interval := exact.SubClamped(ready, d.ready)
	d.ready = max(ready, d.ready)
	if f.Set.MayFallBack && interval >= 0 {
		d.fallback.watch(f, min(interval, ready-f.LastFrame), d.rhythm.LockedPeriod())
	}
	if f.Fallback, f.Probe = d.fallback.period, d.fallback.probe; d.fallback.on() || interval < 0 {
		d.rhythm.Forget() // No display chose this moment.
		return
	}
	f.Stray = d.rhythm.Observe(interval, f.Waited > 0)
	f.Refresh = d.rhythm.Refresh()
}

// Restart says that a frame has no past.
func (d *Display) Restart(f *stage.Frame) {
	if f.Set.VSync {
		d.ready, d.fallback.probe = f.Now, 0
		d.rhythm.Forget()
	}
}

// Rate returns the last rate that was locked to, in Hz or zero, and whether the lock holds.
func (d *Display) Rate() (hz float64, locked bool) {
	if period := d.rhythm.LockedPeriod(); period > 0 {
		hz = float64(time.Second) / period
	}
	return hz, d.rhythm.Refresh().Grip == stage.Locked
}

// PictureNeeded returns when the work of the frame under way should end, so as not to miss
// the next refresh, or while vsync fails the next frame.
func (d *Display) PictureNeeded(plan stage.Plan) time.Duration {
	if d.fallback.on() {
		return plan.Due
	}
	refresh := d.rhythm.Refresh()
	period := time.Duration(max(refresh.Period, float64(time.Millisecond)))
	refreshes := max(plan.LastFrame-d.ready+refresh.Offset, 0)/period + 1
	needed := exact.AddClamped(d.ready, refreshes*period-refresh.Offset)
	// The host comes back a little after the true refresh, and the swap takes time.
	return exact.SubClamped(needed, min(time.Millisecond+2*d.rhythm.Wobble(), period/4))
}
