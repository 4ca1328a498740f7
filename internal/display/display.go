// Package display learns, from the times at which the host comes back, whether there is a
// display and where its refreshes are.
package display

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

const (
	// mostGuessed bounds how far from its refresh an unseen return is put.
	mostGuessed = 500 * time.Microsecond

	// believeAfter is in frames. A first guess that is too slow for a display gives way to shortestLikely.
	believeAfter   = 600
	shortestLikely = time.Second / 240
)

// Settings are those of a loop that bear on its display.
type Settings struct {
	Cap, Hint   exact.Duration // periods, or zero
	MayFallBack bool           // a cap may be imposed if vsync fails
	LowLatency  bool
}

// A Call is the host's offer of a frame, and the plan that it comes upon.
type Call struct {
	Now, Waited time.Duration
	LastFrame   time.Duration // the clock when that began
	Due         time.Duration // when this one should
	Window      time.Duration // how far from that it is still on time

	ByNext  bool // Next did the waiting
	Delayed bool // Due is later than the cap asks, for low latency
}

// A View is what a call shows of the display.
type View struct {
	Refresh          smooth.Refresh
	Waited           time.Duration  // since the host came back from its swap
	Interval, Wobble time.Duration  // since the return before; and how far returns usually are from their refresh
	Seen             time.Duration  // the refresh at which it did
	Aimed            time.Duration  // the refresh that the last picture was meant for
	Missed           int64          // the refreshes by which it was late
	Fallback         exact.Duration // the period of the cap to impose while vsync fails, or zero
	Probe            time.Duration  // how late to start the next frame, to see if it works again

	Blind bool // the host waited out of sight, so its return is a guess, and so is Waited
	Stray bool // the host came back too early for a refresh
}

// A Display follows the host's calls. The zero value is ready to use.
type Display struct {
	set      Settings
	rhythm   smooth.Rhythm
	fallback fallback
	ready    time.Duration // when the host last came back from its swap
	missed   int64         // refreshes, in all

	fastest float64 // the period that the game may fill, or zero
	slower  int     // frames that have been locked to a longer one
}

// Configure takes a change of settings.
func (d *Display) Configure(set Settings) {
	if set.Cap != d.set.Cap || set.MayFallBack != d.set.MayFallBack {
		d.fallback = fallback{}
	}
	if set.Cap != d.set.Cap {
		d.rhythm.Forget() // Under another cap the host comes back at other times.
	}
	if set.Hint != d.set.Hint || set.Cap != d.set.Cap {
		d.fastest = set.Hint.Float()
	}
	d.rhythm.Hint(set.Hint.Float())
	d.set = set
}

// Start says that the host has begun to wait for the display, in a loop whose last frame began at lastFrame.
func (d *Display) Start(lastFrame time.Duration) {
	d.fallback, d.fastest = fallback{}, d.set.Hint.Float()
	d.Restart(lastFrame)
}

// Restart says that the frame at now has no past.
func (d *Display) Restart(now time.Duration) {
	d.ready, d.fallback.probe = now, 0
	d.rhythm.Forget()
}

// Hear takes in a call, whether or not it will begin a frame, and writes the view.
func (d *Display) Hear(call *Call, view *View) {
	*view = View{}
	view.Waited = call.Waited
	if d.rhythm.Locked() {
		d.compare(call, view)
	}
	ready := call.Now - view.Waited
	interval := exact.SubClamped(ready, d.ready)
	d.ready = max(ready, d.ready)
	if d.set.MayFallBack && interval >= 0 {
		d.fallback.watch(call, d.busy(call, ready, interval), d.set.Hint.Whole, d.rhythm.LockedPeriod())
	}
	if d.fallback.on() || interval < 0 {
		view.Fallback, view.Probe = d.fallback.period, d.fallback.probe
		d.rhythm.Forget() // No display chose this moment.
		return
	}
	view.Stray = d.rhythm.Observe(interval, view.Waited > 0)
	d.rhythm.Read(&view.Refresh)
	view.Seen, view.Interval, view.Wobble = ready-view.Refresh.Offset, interval, d.rhythm.Wobble()
	if d.rhythm.Locked() {
		d.noteFastest(view.Refresh.Period)
	}
}

// compare sets the host's return against the refresh that was expected.
func (d *Display) compare(call *Call, view *View) {
	period, offset := d.rhythm.Grid()
	ready := call.Now - call.Waited
	view.Aimed = d.refreshAfter(call.LastFrame, period, offset)

	// A host that sleeps until Due by itself comes back at our time, which says nothing of the display.
	// It is taken to have left its swap as it did when that was last seen.
	if (call.ByNext || call.Delayed) && call.Due > view.Aimed+mostGuessed {
		sinceDue, untilMiss := ready-call.Due, period-(call.Due-view.Aimed)%period
		view.Blind = sinceDue >= 0 && sinceDue < untilMiss/2
	}
	if view.Blind {
		view.Waited = call.Now - view.Aimed - min(max(offset, -mostGuessed), mostGuessed)
	} else if late := ready - view.Aimed; late > period*3/10 { // A cap can make three refreshes look like one.
		view.Missed = max(int64((late+period/2)/period), 1)
		d.missed += view.Missed
	}
}

// refreshAfter returns the first refresh after t, and after the host's return.
func (d *Display) refreshAfter(t, period, offset time.Duration) time.Duration {
	return exact.AddClamped(d.ready, (max(t-d.ready+offset, 0)/period+1)*period-offset)
}

// busy is how long the host kept the loop waiting, which a delay only seems to shorten.
func (d *Display) busy(call *Call, ready, interval time.Duration) time.Duration {
	if d.set.LowLatency && d.rhythm.Locked() {
		return interval
	}
	return min(interval, ready-call.LastFrame)
}

// noteFastest is slow to believe in a slower display. A game that fills the time that it is
// offered would bear out any such belief.
func (d *Display) noteFastest(period float64) {
	d.slower++
	if d.fastest == 0 || period < 1.5*d.fastest || d.slower > believeAfter {
		d.fastest, d.slower = period, 0
	}
}

// Missed returns the refreshes that have been missed in all.
func (d *Display) Missed() int64 { return d.missed }

// Rate returns the last rate that was locked to, in Hz or zero, and whether the lock holds.
func (d *Display) Rate() (hz float64, locked bool) {
	if period := d.rhythm.LockedPeriod(); period > 0 {
		hz = float64(time.Second) / period
	}
	return hz, d.rhythm.Locked()
}

// PictureNeeded returns when the work of the frame under way should end, so as not to miss
// the next refresh, or while vsync fails the next frame.
func (d *Display) PictureNeeded(lastFrame, due time.Duration) time.Duration {
	if d.fallback.on() {
		return due
	}
	period, offset := d.rhythm.Grid()
	if d.fastest > 0 {
		period = min(period, time.Duration(d.fastest))
	} else if d.rhythm.Guessing() && period > slowestFallback {
		period = shortestLikely
	}
	period = max(period, time.Millisecond)
	needed := d.refreshAfter(lastFrame, period, offset)
	// The host comes back a little after the true refresh, and the swap takes time.
	return exact.SubClamped(needed, min(time.Millisecond+2*d.rhythm.Wobble(), period/4))
}
