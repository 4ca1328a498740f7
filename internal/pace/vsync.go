package pace

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/display"
	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/latency"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

const (
	// slowestDisplay is 23.9 Hz. A slower rhythm is the game's doing.
	slowestDisplay = 42 * float64(time.Millisecond)

	// A shorter delay gains nothing that can be felt, and cannot be told from a late return.
	shortestDelay = 600 * time.Microsecond
)

var noRhythm smooth.Refresh

// A VSync is what a pacer needs for a host that waits for the display. The zero value is ready to use.
type VSync struct {
	display display.Display
	fitter  fitter
	latency *latency.Estimator // or nil
	delayTo time.Duration      // from the last frame to the latest safe start of the next, or zero

	// Of the last call.
	call    display.Call
	view    display.View
	refresh *smooth.Refresh // the view's, unless the fitter knows it to be false
	delay   time.Duration

	// Of the last frame.
	run     smooth.Run
	delayed time.Duration
	doubt   latency.Doubt // of the next
}

// Status is what statistics say of the display.
type Status struct {
	Rate   float64 // the last that was locked to, in Hz, or zero
	Locked bool
	Delay  time.Duration // of the last frame
	Doubt  latency.Doubt // why the next has none
	Missed int64         // refreshes, in all
}

// Status returns what is known of the display.
func (v *VSync) Status() Status {
	rate, locked := v.display.Rate()
	return Status{Rate: rate, Locked: locked, Delay: v.delayed, Doubt: v.doubt, Missed: v.display.Missed()}
}

func (v *VSync) configure(set, old *Settings, lastFrame time.Duration) {
	v.latency = set.Latency
	v.display.Configure(display.Settings{
		Cap: set.Cap, Hint: set.Hint, MayFallBack: set.MayFallBack, LowLatency: set.Latency != nil,
	})
	if old.VSync == nil {
		v.display.Start(lastFrame)
	}
	if set.replans(old) {
		v.fitter, v.delayTo = fitter{}, 0
	}
}

func (v *VSync) restart(now time.Duration) {
	v.display.Restart(now)
	v.fitter, v.delayTo = fitter{fallback: v.fitter.fallback}, 0
}

// due moves the cap's deadline to suit the display, and for low latency if that is in force.
func (v *VSync) due(byCap, lastFrame time.Duration, lowLatency bool) time.Duration {
	due := exact.AddClamped(byCap, v.fitter.shift)
	if lowLatency && v.delayTo > 0 {
		return max(due, lastFrame+v.delayTo)
	}
	return due
}

// undelayedDue is the deadline with no low latency.
func (v *VSync) undelayedDue(s *schedule) time.Duration { return v.due(s.due(false), s.last, false) }

// hear takes in a call, whether or not it will begin a frame, and returns how long low latency put it off.
func (v *VSync) hear(wake Wake, s *schedule) (delay time.Duration) {
	call := &v.call
	call.Now, call.Waited, call.ByNext = wake.Now, wake.Waited, wake.ByNext
	call.LastFrame, call.Window = s.last, s.window()
	call.Due = v.due(s.due(false), s.last, v.latency != nil)
	call.Delayed = v.latency != nil && call.Due > v.undelayedDue(s)
	v.display.Hear(call, &v.view)

	v.refresh = &v.view.Refresh
	if v.fitter.hear(s, &v.view, wake.ByNext) {
		v.refresh = &noRhythm
	}
	v.delay = 0
	if call.Delayed {
		undelayed := max(v.undelayedDue(s), wake.Now-v.view.Waited)
		if call.Due > undelayed {
			v.delay = max(min(wake.Now, call.Due+mostUncounted)-undelayed, 0)
		}
	}
	return v.delay
}

// nearestToDeadline reports whether an early call came at the refresh that is nearest the deadline.
func (v *VSync) nearestToDeadline(s *schedule, late time.Duration) bool {
	return late-v.refresh.Lag >= -leeway(s, v.refresh)
}

// onRefresh returns how long after the last frame this one counts as beginning, so that deltas are whole
// refreshes. By the cap alone it would be scheduled.
func (v *VSync) onRefresh(scheduled exact.Duration, elapsed time.Duration, onTime bool) exact.Duration {
	if !onTime {
		v.fitter.onTimer = false
	}
	if v.refresh.Lock == smooth.Unlocked {
		return scheduled
	}
	refreshed := elapsed - v.view.Waited - v.refresh.Lag
	return v.fitter.onRefresh(scheduled, refreshed, elapsed-v.delay-refreshed, v.view.Waited != v.delay, v.refresh)
}

// fit completes the beat of a frame that has begun, and moves the next deadline.
func (v *VSync) fit(s *schedule, byNext bool, beat *Beat) {
	refresh := v.refresh
	if refresh.Lock != smooth.Unlocked {
		beat.Paced = true
		beat.OnDisplay = refresh.Period <= slowestDisplay || !s.capped()
	}
	if beat.OnDisplay {
		beat.Expected = max(beat.Expected, time.Duration(refresh.Period))
	}
	v.run.Period, v.run.Doubt, v.run.Locked = refresh.Period, refresh.Doubt, refresh.Lock == smooth.Locked
	if s.capped() {
		v.run = v.fitter.fit(s, refresh, v.view.Waited, byNext)
	}
	v.run.Lag = beat.Lag - v.delay
	beat.DelayGrew = v.delay - v.delayed
	v.delayed, v.delayTo = v.delay, 0
	beat.Run = &v.run
}

// aim plans the next frame's start for as late as still makes the refresh that will show it.
func (v *VSync) aim(s *schedule, worked time.Duration, presented bool) {
	if v.refresh.Lock != smooth.Locked {
		v.doubt = latency.NoRhythm
		return
	}
	call, view, period := &v.call, &v.view, time.Duration(v.refresh.Period)
	lead, doubt := v.latency.Learn(latency.Frame{
		Period: period, Unsure: time.Duration(v.refresh.Doubt), Wobble: view.Wobble, Interval: view.Interval,
		Worked: worked, Spare: view.Aimed - call.LastFrame - worked,
		Early: view.Aimed - (call.Now - view.Waited), Late: call.Now - call.Due,
		Presented: presented, Delayed: v.delay > 0, Missed: view.Missed > 0, Blind: view.Blind,
	})
	switch {
	case s.capped() && !call.ByNext:
		doubt = latency.HostKeepsCap
	case !v.run.Locked:
		doubt = latency.CapIsUneven
	}
	v.doubt = doubt
	if doubt != "" {
		return
	}
	refreshAfter := func(t time.Duration) time.Duration { return view.Seen + (max(t-view.Seen, 0)/period+1)*period }
	shown := refreshAfter(call.Now)
	undelayed := v.undelayedDue(s)
	next := refreshAfter(max(shown, undelayed+min(period/4, onTimeWindow)))
	if start := next - lead; start > max(shown, undelayed)+shortestDelay {
		v.delayTo = start - call.Now
	} else {
		v.doubt = latency.NoRoom
	}
}
