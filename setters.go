package gameloop

import (
	"cmp"
	"time"
)

// SetTickRate changes the rate of the simulation. Progress toward the next
// tick is kept, up to one new step; any more is dropped, not run as a burst.
func (l *Loop) SetTickRate(r Rate) error {
	return l.set("SetTickRate", r.check("TickRate"), func(s *settings) { s.tickRate = r.or(sixty) })
}

// SetFrameRate changes the cap on frames. The zero Rate restores the default.
func (l *Loop) SetFrameRate(r Rate) error {
	return l.set("SetFrameRate", checkFrameRate(r), func(s *settings) { s.frameRate = r })
}

// SetVariable switches between a fixed step and one tick a frame.
func (l *Loop) SetVariable(on bool) {
	_ = l.set("SetVariable", nil, func(s *settings) { s.variable = on })
}

// SetVSync says whether the host waits for the display.
func (l *Loop) SetVSync(on bool) {
	_ = l.set("SetVSync", nil, func(s *settings) { s.vsync = on })
}

// SetLowLatency cuts input lag under VSync. A frame normally reads input, works, and then waits for
// the display. With low latency the loop waits first, for as long as it can without missing the
// refresh, so the input is fresher. [Stats].Delay says by how much.
//
// The loop learns how long the work takes from [Loop.BeginWait]. Without that call, or without a
// steady refresh rate, it delays nothing, and [Stats].NoDelay says why. While every frame runs exactly
// one tick, Alpha is 1, so that the newest state is drawn.
func (l *Loop) SetLowLatency(on bool) {
	_ = l.set("SetLowLatency", nil, func(s *settings) { s.lowLatency = on })
}

// SetTickBudget makes [Loop.Ticks] stop once a frame's ticks have taken d, having run at least
// one, so that a game at a high speed keeps its frame rate. The rest are dropped, or owed under
// [Loop.SetCatchUp]. Zero means no budget, and the limit is 24 hours.
func (l *Loop) SetTickBudget(d time.Duration) error {
	invalid := checkRange("TickBudget", d, longestMaxLag)
	return l.set("SetTickBudget", invalid, func(s *settings) { s.tickBudget = d })
}

// SetMaxLag changes the most lateness that one frame catches up. Zero restores
// the default.
func (l *Loop) SetMaxLag(d time.Duration) error {
	return l.set("SetMaxLag", checkMaxLag(d), func(s *settings) { s.maxLag = cmp.Or(d, defaultMaxLag) })
}

// SetSpeed sets how fast game time runs, from 0 to 1000. It changes how many
// fixed ticks run, never their size, so results do not depend on it.
func (l *Loop) SetSpeed(speed float64) error {
	return l.set("SetSpeed", checkRange("Speed", speed, highestSpeed), func(s *settings) { s.speed = speed })
}

// SetRefreshHint changes [Config].RefreshHint, as when a window moves to
// another monitor.
func (l *Loop) SetRefreshHint(r Rate) error {
	return l.set("SetRefreshHint", r.check("RefreshHint"), func(s *settings) { s.refreshHint = r })
}

// SetDisplayLock changes [Config].DisplayLock.
func (l *Loop) SetDisplayLock(tolerance float64) error {
	return l.set("SetDisplayLock", checkDisplayLock(tolerance), func(s *settings) { s.displayLock = tolerance })
}

// TickRate returns the rate of the simulation.
func (l *Loop) TickRate() Rate { return l.current().tickRate }

// FrameRate returns the cap. By default that is the tick rate, or with VSync the
// zero Rate, which stands for the display's. A cap that is set no longer follows
// the tick rate, even if it was read from here.
func (l *Loop) FrameRate() Rate {
	s := l.current()
	if s.vsync {
		return s.frameRate
	}
	return s.frameCap()
}

// Variable reports whether the loop runs one tick a frame.
func (l *Loop) Variable() bool { return l.current().variable }

// VSync reports whether the loop expects its host to wait for the display.
func (l *Loop) VSync() bool { return l.current().vsync }

// LowLatency reports whether low latency has been asked for.
func (l *Loop) LowLatency() bool { return l.current().lowLatency }

// MaxLag returns the most lateness that one frame catches up.
func (l *Loop) MaxLag() time.Duration { return l.current().maxLag }

// Speed returns how fast game time runs; 1 is real time.
func (l *Loop) Speed() float64 { return l.current().speed }

// RefreshHint returns the hint given, not the measured rate in [Stats].
func (l *Loop) RefreshHint() Rate { return l.current().refreshHint }

// DisplayLock returns the tolerance for running in step with the display.
func (l *Loop) DisplayLock() float64 { return l.current().displayLock }

// Paused reports whether the loop is paused.
func (l *Loop) Paused() bool { return l.current().paused }
