package gameloop

import (
	"cmp"
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// settings are what any goroutine may set and the driver only reads.
type settings struct {
	tickRate    Rate
	frameRate   Rate // zero: the default
	refreshHint Rate
	speed       float64
	displayLock float64
	maxLag      time.Duration
	variable    bool
	vsync       bool
	paused      bool
}

// frameCap resolves the default frame rate.
func (s *settings) frameCap() Rate {
	if s.vsync {
		return s.frameRate.or(unlimited)
	}
	return s.frameRate.or(s.tickRate)
}

// takeSettings passes changed settings on to the stages. The caller holds mu.
func (l *Loop) takeSettings() {
	if l.stagesStale.Load() {
		l.configureStages()
	}
}

// configureStages gives each stage its copy of the settings. The ticks of a frame
// under way are not affected.
func (l *Loop) configureStages() {
	l.stagesStale.Store(false)
	s := &l.settings
	step, period, hint := s.tickRate.period(), s.frameCap().period(), s.refreshHint.period()
	if l.smoothing != nil {
		// Under another cap the host comes back at other times.
		if s.vsync != l.pacer.VSync() || period != l.pacer.Cap() {
			l.smoothing.rhythm.Forget()
		}
		l.smoothing.rhythm.Hint(hint.Float())
		l.smoothing.cadence.Configure(smooth.Settings{Lock: s.displayLock, Speed: s.speed, Variable: s.variable, Paused: s.paused})
	}
	l.pacer.Configure(pace.Settings{
		Cap: period, Hint: hint.Whole, VSync: s.vsync, MayFallBack: s.frameRate == Rate{}, Paused: s.paused,
		TickEachFrame: period == step && s.speed == 1 && !s.variable && !s.paused && !s.vsync,
	})
	l.flow = gametime.Flow{MaxLag: s.maxLag, Speed: s.speed, Paused: s.paused}
	if l.steering != nil && !s.variable {
		l.flow.MaxLag += l.steering.limits.MostOwed // The gate drops what cannot be owed.
	}
	l.stepper.Configure(gametime.Settings{Step: step, Variable: s.variable, Paused: s.paused})
}

// change edits the settings.
func (l *Loop) change(edit func(*settings)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.settings
	edit(&l.settings)
	if l.settings != before {
		l.announceChange()
	}
}

// announceChange tells the driver of new settings, even if it is asleep. The
// caller holds mu.
func (l *Loop) announceChange() {
	l.stagesStale.Store(true)
	if l.settings.vsync && l.smoothing == nil {
		l.smoothing = new(smoothing) // Here, as a frame must not allocate.
	}
	if l.sleeper != nil {
		l.sleeper.Wake()
	}
}

// changeUnless applies edit only if its value passed the check that gave err.
func (l *Loop) changeUnless(err error, edit func(*settings)) error {
	if err == nil {
		l.change(edit)
	}
	return err
}

func (l *Loop) current() settings {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.settings
}

// SetTickRate changes the rate of the simulation. Progress toward the next
// tick is kept, up to one new step; any more is dropped, not run as a burst.
func (l *Loop) SetTickRate(r Rate) error {
	return l.changeUnless(r.check("TickRate"), func(s *settings) { s.tickRate = r.or(sixty) })
}

// SetFrameRate changes the cap on frames. The zero Rate restores the default.
func (l *Loop) SetFrameRate(r Rate) error {
	return l.changeUnless(checkFrameRate(r), func(s *settings) { s.frameRate = r })
}

// SetVariable switches between a fixed step and one tick a frame.
func (l *Loop) SetVariable(on bool) { l.change(func(s *settings) { s.variable = on }) }

// SetVSync says whether the host waits for the display.
func (l *Loop) SetVSync(on bool) { l.change(func(s *settings) { s.vsync = on }) }

// SetMaxLag changes the most lateness that one frame catches up. Zero restores
// the default.
func (l *Loop) SetMaxLag(d time.Duration) error {
	return l.changeUnless(checkMaxLag(d), func(s *settings) { s.maxLag = cmp.Or(d, defaultMaxLag) })
}

// SetSpeed sets how fast game time runs, from 0 to 1000. It changes how many
// fixed ticks run, never their size, so results do not depend on it.
func (l *Loop) SetSpeed(speed float64) error {
	return l.changeUnless(checkRange("Speed", speed, highestSpeed), func(s *settings) { s.speed = speed })
}

// SetRefreshHint changes [Config].RefreshHint, as when a window moves to
// another monitor.
func (l *Loop) SetRefreshHint(r Rate) error {
	return l.changeUnless(r.check("RefreshHint"), func(s *settings) { s.refreshHint = r })
}

// SetDisplayLock changes [Config].DisplayLock.
func (l *Loop) SetDisplayLock(tolerance float64) error {
	return l.changeUnless(checkDisplayLock(tolerance), func(s *settings) { s.displayLock = tolerance })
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
