package gameloop

import (
	"cmp"
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/display"
	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/latency"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/smooth"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// settings are what any goroutine may set and the driver only reads.
type settings struct {
	frameRate                Rate // zero: the default
	refreshHint              Rate
	lowLatency, inputIsEarly bool
	targetSpeed              float64 // of the clock that is followed, or zero
	timeSettings
}

// timeSettings say how game time passes. An [Engine] keeps them to itself.
type timeSettings struct {
	tickRate                       Rate
	speed, slowMotion, displayLock float64
	maxLag, mostOwed, tickBudget   time.Duration
	mostTicks                      int64
	variable, vsync, paused        bool
}

// frameCap resolves the default frame rate.
func (s *settings) frameCap() Rate {
	if s.vsync {
		return s.frameRate.or(unlimited)
	}
	return s.frameRate.or(s.tickRate)
}

// pace returns the speed of game time, with all that has a say in it.
func (s *settings) pace() float64 {
	if s.speed > 0 && s.targetSpeed > 0 {
		return s.targetSpeed
	}
	return min(s.speed*s.slowMotion, highestSpeed)
}

func (s *settings) forStages() stage.Settings {
	set := stage.Settings{
		Step: s.tickRate.period(), Cap: s.frameCap().period(), Hint: s.refreshHint.period(),
		Speed: s.pace(), DisplayLock: s.displayLock, MaxLag: s.maxLag, MostOwed: s.mostOwed, MostTicks: s.mostTicks,
		Variable: s.variable, VSync: s.vsync, Paused: s.paused, LowLatency: s.lowLatency && !s.inputIsEarly,
		MayFallBack: s.frameRate == Rate{} || s.paused && s.frameRate == unlimited,
	}
	nearlyOne := set.Speed == 1 || s.targetSpeed > 0 && math.Abs(set.Speed-1) <= defaultMaxSlew
	set.TickEachFrame = set.Cap == set.Step && nearlyOne && !s.variable && !s.paused && !s.vsync
	if !s.variable {
		set.MaxLag += s.mostOwed
	}
	return set
}

// takeSettings puts any change in force. The ticks of a frame under way are not affected.
func (s *state) takeSettings() {
	if s.stale {
		old := s.inForce
		s.stale, s.inForce = false, s.settings.forStages()
		if s.inForce.Speed != old.Speed {
			s.reach = meter.Reach{}
		}
		s.display.Configure(&s.inForce, &old, s.pacer.Plan(&old).LastFrame)
		s.pacer.Configure(&s.inForce, &old)
	}
}

// change edits the settings for the method of that name, unless an Engine forbids it.
func (l *Loop) change(method string, edit func(*state)) error {
	s := l.lock()
	defer l.unlock()
	before := s.settings
	edit(s)
	if s.byEngine && s.settings.timeSettings != before.timeSettings {
		s.settings = before
		return s.refuse(method)
	}
	if s.settings != before {
		s.announce(before, l.clock.Now())
	}
	return nil
}

// announce tells the driver, even if it is asleep, that the settings have changed at now.
func (s *state) announce(before settings, now time.Duration) {
	// A host that asks Due may have waited under the cap that this replaces, though no frame saw it.
	if stood := exact.SubClamped(now, s.changedAt); s.stale && stood >= time.Millisecond {
		s.commands.planned = max(s.commands.planned, min(before.frameCap().Period(), stood))
	}
	s.stale, s.changedAt = true, now
	if s.settings.vsync && s.display == nil { // Here, as a frame must not allocate.
		s.display, s.cadence = new(display.Display), new(smooth.Cadence)
	}
	if s.settings.lowLatency && s.latency == nil {
		s.latency = new(latency.Estimator)
	}
	if s.napping != nil {
		s.napping.Wake()
	}
}

// changeUnless is change for a value that has passed the check that gave err.
func (l *Loop) changeUnless(err error, method string, edit func(*settings)) error {
	if err != nil {
		return err
	}
	return l.change(method, func(s *state) { edit(&s.settings) })
}

func (l *Loop) current() settings {
	defer l.unlock()
	return l.lock().settings
}

// SetTickRate changes the rate of the simulation. Progress toward the next
// tick is kept, up to one new step; any more is dropped, not run as a burst.
func (l *Loop) SetTickRate(r Rate) error {
	return l.changeUnless(r.check("TickRate"), "SetTickRate", func(s *settings) { s.tickRate = r.or(sixty) })
}

// SetFrameRate changes the cap on frames. The zero Rate restores the default.
func (l *Loop) SetFrameRate(r Rate) error {
	return l.changeUnless(checkFrameRate(r), "SetFrameRate", func(s *settings) { s.frameRate = r })
}

// SetVariable switches between a fixed step and one tick a frame.
func (l *Loop) SetVariable(on bool) {
	_ = l.change("SetVariable", func(s *state) { s.settings.variable = on })
}

// SetVSync says whether the host waits for the display.
func (l *Loop) SetVSync(on bool) {
	_ = l.change("SetVSync", func(s *state) { s.settings.vsync = on })
}

// SetLowLatency makes a frame under VSync wait first and read its input last: [Loop.Next]
// returns, and [Loop.Due] is, as late as still makes the refresh. The game must mark its
// swap with [Loop.BeginWait]; [Stats].Delay says what it gains. With no steady refresh to aim
// at, nothing is delayed. While every frame runs one tick, Alpha is 1, to draw the newest.
func (l *Loop) SetLowLatency(on bool) {
	_ = l.change("SetLowLatency", func(s *state) { s.settings.lowLatency = on })
}

// InputIsEarly says that the host reads input before the loop can wait, so that low latency
// would gain nothing and is not tried.
func (p *Party) InputIsEarly() {
	_ = p.loop.change("InputIsEarly", func(s *state) { s.settings.inputIsEarly = true })
}

// SetTickBudget makes [Loop.Ticks] stop once a frame's ticks have taken d, having run at least
// one, so that a game at a high speed keeps its frame rate. The rest are dropped, or owed under
// [Loop.SetCatchUp]. Zero means no budget, and the limit is 24 hours.
func (l *Loop) SetTickBudget(d time.Duration) error {
	return l.changeUnless(checkRange("TickBudget", d, longestMaxLag), "SetTickBudget", func(s *settings) { s.tickBudget = d })
}

// SetMaxLag changes the most lateness that one frame catches up. Zero restores
// the default.
func (l *Loop) SetMaxLag(d time.Duration) error {
	return l.changeUnless(checkMaxLag(d), "SetMaxLag", func(s *settings) { s.maxLag = cmp.Or(d, defaultMaxLag) })
}

// SetSpeed sets how fast game time runs, from 0 to 1000. It changes how many
// fixed ticks run, never their size, so results do not depend on it.
func (l *Loop) SetSpeed(speed float64) error {
	return l.changeUnless(checkRange("Speed", speed, highestSpeed), "SetSpeed", func(s *settings) { s.speed = speed })
}

// SetRefreshHint changes [Config].RefreshHint, as when a window moves to
// another monitor.
func (l *Loop) SetRefreshHint(r Rate) error {
	return l.changeUnless(r.check("RefreshHint"), "SetRefreshHint", func(s *settings) { s.refreshHint = r })
}

// SetDisplayLock changes [Config].DisplayLock.
func (l *Loop) SetDisplayLock(tolerance float64) error {
	return l.changeUnless(checkDisplayLock(tolerance), "SetDisplayLock", func(s *settings) { s.displayLock = tolerance })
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
