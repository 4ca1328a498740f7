// Package display is the first stage of a frame. From the times at which the host
// comes back, it learns whether there is a display, and where its refreshes are.
package display

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
	"github.com/gameloop-go/gameloop/internal/stage"
)

const (
	// mostGuessed bounds how far from its refresh an unseen return is put.
	mostGuessed = 500 * time.Microsecond

	// believeAfter is in frames. A first guess that is too slow for a display gives way to shortestLikely.
	believeAfter   = 600
	shortestLikely = time.Second / 240
)

// A Display follows the host's calls. The zero value is ready to use, and without VSync so is nil.
type Display struct {
	rhythm   smooth.Rhythm
	fallback fallback
	ready    time.Duration // when the host last came back from its swap
	missed   int64         // refreshes, in all

	fastest float64 // the period that the game may fill, or zero
	slower  int     // frames that have been locked to a longer one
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
	if set.Hint != old.Hint || set.Cap != old.Cap || !old.VSync {
		d.fastest = set.Hint.Float()
	}
	d.rhythm.Hint(set.Hint.Float())
}

// Hear takes in a call, whether or not it will begin a frame, and writes the View.
func (d *Display) Hear(f *stage.Frame) {
	if !f.Set.VSync {
		return
	}
	d.compare(f)
	ready := f.Now - f.Waited
	interval := exact.SubClamped(ready, d.ready)
	d.ready = max(ready, d.ready)
	if f.Set.MayFallBack && interval >= 0 {
		d.fallback.watch(f, d.busy(f, interval), d.rhythm.LockedPeriod())
	}
	if f.Fallback, f.Probe = d.fallback.period, d.fallback.probe; d.fallback.on() || interval < 0 {
		d.rhythm.Forget() // No display chose this moment.
		return
	}
	f.Stray = d.rhythm.Observe(interval, f.Waited > 0)
	f.Refresh = d.rhythm.Refresh()
	f.Seen = ready - f.Refresh.Offset
	d.noteFastest(&f.Refresh)
}

// compare sets the host's return against the refresh that was expected.
func (d *Display) compare(f *stage.Frame) {
	refresh := d.rhythm.Refresh()
	if refresh.Grip != stage.Locked {
		return
	}
	period, ready := time.Duration(refresh.Period), f.Now-f.Waited
	f.Aimed = d.refreshAfter(f.LastFrame, period, refresh.Offset)

	// A host that sleeps until Due by itself comes back at our time, which says nothing of the display.
	// It is taken to have left its swap as it did when that was last seen.
	sinceDue, untilMiss := ready-f.Due, period-(f.Due-f.Aimed)%period
	if f.Blind = (f.ByNext || f.Delayed) && f.Due > f.Aimed+mostGuessed && sinceDue >= 0 && sinceDue < untilMiss/2; f.Blind {
		f.Waited = f.Now - f.Aimed - min(max(refresh.Offset, -mostGuessed), mostGuessed)
	} else if late := ready - f.Aimed; late > period*3/10 { // A cap can make three refreshes look like one.
		f.Missed = max(int64((late+period/2)/period), 1)
		d.missed += f.Missed
	}
}

// refreshAfter returns the first refresh after t, and after the host's return.
func (d *Display) refreshAfter(t, period, offset time.Duration) time.Duration {
	return exact.AddClamped(d.ready, (max(t-d.ready+offset, 0)/period+1)*period-offset)
}

// busy is how long the host kept the loop waiting, which a delay only seems to shorten.
func (d *Display) busy(f *stage.Frame, interval time.Duration) time.Duration {
	if f.Set.LowLatency && d.rhythm.Refresh().Grip == stage.Locked {
		return interval
	}
	return min(interval, f.Now-f.Waited-f.LastFrame)
}

// noteFastest is slow to believe in a slower display. A game that fills the time that it is
// offered would bear out any such belief.
func (d *Display) noteFastest(refresh *stage.Refresh) {
	if refresh.Grip != stage.Locked {
		return
	}
	if d.slower++; d.fastest == 0 || refresh.Period < 1.5*d.fastest || d.slower > believeAfter {
		d.fastest, d.slower = refresh.Period, 0
	}
}

// Missed returns the refreshes that have been missed in all.
func (d *Display) Missed() int64 { return d.missed }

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
	period := time.Duration(refresh.Period)
	if d.fastest > 0 {
		period = min(period, time.Duration(d.fastest))
	} else if d.rhythm.Guessing() && period > slowestFallback {
		period = shortestLikely
	}
	period = max(period, time.Millisecond)
	needed := d.refreshAfter(plan.LastFrame, period, refresh.Offset)
	// The host comes back a little after the true refresh, and the swap takes time.
	return exact.SubClamped(needed, min(time.Millisecond+2*d.rhythm.Wobble(), period/4))
}
