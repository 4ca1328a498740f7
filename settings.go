package gameloop

import (
	"cmp"
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/latency"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// settings are what any goroutine may set and the driver only reads.
type settings struct {
	frameRate                Rate // zero: the default
	refreshHint              Rate
	lowLatency, inputIsEarly bool
	onDemand                 bool
	targetSpeed              float64 // of the clock that is followed, or zero
	timeSettings
}

// timeSettings say how game time passes. An [Engine] keeps them to itself.
type timeSettings struct {
	tickRate                       Rate
	speed, slowMotion, displayLock float64
	maxLag, tickBudget             time.Duration
	catchUp                        gametime.CatchUp
	variable, vsync, paused        bool
}

func newSettings(config *Config) settings {
	return settings{
		frameRate: config.FrameRate, refreshHint: config.RefreshHint, lowLatency: config.LowLatency, onDemand: config.OnDemand,
		timeSettings: timeSettings{
			tickRate: config.TickRate.or(sixty), speed: 1, slowMotion: 1, maxLag: cmp.Or(config.MaxLag, defaultMaxLag),
			variable: config.Variable, vsync: config.VSync, displayLock: config.DisplayLock,
		},
	}
}

// frameCap resolves the default frame rate.
func (s *settings) frameCap() Rate {
	if s.vsync {
		return s.frameRate.or(unlimited)
	}
	return s.frameRate.or(s.tickRate)
}

// gameSpeed returns the speed of game time, with all that has a say in it.
func (s *settings) gameSpeed() float64 {
	if s.speed > 0 && s.targetSpeed > 0 {
		return s.targetSpeed
	}
	return min(s.speed*s.slowMotion, highestSpeed)
}

// catchUpWithRoom returns the limits of catching up, raised if they would slow the game or never repay a tick.
func (s *settings) catchUpWithRoom() gametime.CatchUp {
	limits, frames := s.catchUp, s.frameCap()
	if frames == unlimited {
		if !s.vsync {
			return limits
		}
		frames = sixty
	}
	usualTicks := int64(s.tickRate.Hz() * s.gameSpeed() / frames.Hz())
	limits.MostTicks = max(limits.MostTicks, usualTicks+1)
	return limits
}

func (s *settings) delaysFrames() bool { return s.lowLatency && !s.inputIsEarly }

// tickEachFrame reports whether frames and fixed ticks go at the same pace.
func (s *settings) tickEachFrame() bool {
	speed := s.gameSpeed()
	nearlyOne := speed == 1 || s.targetSpeed > 0 && math.Abs(speed-1) <= defaultMaxSlew
	return s.frameCap().period() == s.tickRate.period() && nearlyOne && !s.variable && !s.paused && !s.vsync
}

// forPacer returns the settings as the first step takes them.
func (r *requests) forPacer() pace.Settings {
	s := &r.settings
	set := pace.Settings{
		Cap: s.frameCap().period(), Hint: s.refreshHint.period(), Paused: s.paused, TickEachFrame: s.tickEachFrame(),
		MayFallBack: s.frameRate == Rate{} || s.paused && s.frameRate == unlimited,
	}
	if s.vsync {
		set.VSync = r.vsync
	}
	if s.delaysFrames() {
		set.Latency = r.latency
	}
	return set
}

// forGameTime returns them as the other two do.
func (r *requests) forGameTime() gametime.Settings {
	s := &r.settings
	set := gametime.Settings{
		Step: s.tickRate.period(), Speed: s.gameSpeed(), MaxLag: s.maxLag, Variable: s.variable, Paused: s.paused,
		LowLatency: s.delaysFrames(), Rounded: s.vsync || s.frameCap() != unlimited, TickEachFrame: s.tickEachFrame(),
	}
	if s.catchUp.MostTicks > 0 {
		set.CatchUp = r.catchUp
	}
	if !s.variable {
		set.MaxLag += s.catchUp.MostOwed
	}
	return set
}

// takeSettings puts any change in force. The ticks of a frame under way are not affected.
func (s *state) takeSettings() {
	if !s.stale {
		return
	}
	s.stale = false
	pacing := s.forPacer()
	s.pacer.Configure(&pacing, &s.pacing)
	s.pacing = pacing

	oldSpeed := s.inForce.Speed
	s.inForce = s.forGameTime()
	if s.inForce.Speed != oldSpeed {
		s.shortfall = meter.Shortfall{}
	}
	if s.inForce.CatchUp != nil {
		*s.inForce.CatchUp = s.settings.catchUpWithRoom()
	}
	s.flow.Cadence = nil
	if s.settings.vsync {
		s.flow.Cadence, s.cadence.DisplayLock = s.cadence, s.settings.displayLock
	}
}

// set edits the settings for the method of that name, unless its argument was invalid.
func (l *Loop) set(method string, invalid error, edit func(*settings)) error {
	if invalid != nil {
		return invalid
	}
	s := l.lock()
	defer l.unlock()
	before := s.settings
	edit(&s.settings)
	if s.settings.timeSettings != before.timeSettings {
		if err := s.maySteer(method); err != nil {
			s.settings = before
			return err
		}
	}
	if s.settings != before {
		s.announce(before, l.clock.Now())
	}
	return nil
}

// change is set for a caller that has the lock, and needs no permission.
func (s *state) change(clock Clock, edit func(*settings)) {
	before := s.settings
	edit(&s.settings)
	if s.settings != before {
		s.announce(before, clock.Now())
	}
}

// announce tells the driver, even if it is asleep, that the settings have changed at now.
func (s *state) announce(before settings, now time.Duration) {
	// A host that asks Due may have waited under the cap that this replaces, though no frame saw it.
	if stood := exact.SubClamped(now, s.changedAt); s.stale && stood >= time.Millisecond {
		s.commands.planned = max(s.commands.planned, min(before.frameCap().Period(), stood))
	}
	s.stale, s.changedAt, s.requested = true, now, true
	s.makeFeatures()
	s.chooseTiming()
	s.rouse()
}

// rouse has a driver that waits, and a host that was told that nothing is due, ask again.
func (s *state) rouse() {
	if s.napping != nil {
		s.napping.Wake()
	}
	if d := &s.demand; d.toldIdle && d.wakeHost != nil {
		d.toldIdle = false
		go d.wakeHost() // It may call the loop.
	}
}

// makeFeatures makes those that the settings ask for, if they are new.
func (r *requests) makeFeatures() {
	if r.settings.vsync && r.vsync == nil {
		r.vsync, r.cadence = new(pace.VSync), new(smooth.Cadence)
	}
	if r.settings.lowLatency && r.latency == nil {
		r.latency = new(latency.Estimator)
	}
	if r.settings.catchUp.MostTicks > 0 && r.catchUp == nil {
		r.catchUp = new(gametime.CatchUp)
	}
}

func (l *Loop) current() settings {
	defer l.unlock()
	return l.lock().settings
}
