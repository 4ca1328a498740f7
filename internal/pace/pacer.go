// Package pace is the first step of a frame: it decides when frames begin. It is the only owner of
// the deadline. A schedule keeps it, and under vsync a fitter moves it to suit the display.
package pace

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/latency"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// Settings are those of a loop that bear on its deadlines.
type Settings struct {
	Cap  exact.Duration // the period of the frame cap, or zero
	Hint exact.Duration // the display's nominal period, or zero

	VSync   *VSync             // nil unless the host waits for the display
	Latency *latency.Estimator // nil without low latency

	Paused        bool
	MayFallBack   bool // the game set no cap, so one may be imposed if vsync fails
	TickEachFrame bool // frames and fixed ticks go at the same pace
}

// replans reports whether s makes void what was learned of caps under old.
func (s *Settings) replans(old *Settings) bool {
	return s.Cap != old.Cap || s.VSync != old.VSync ||
		s.VSync != nil && s.MayFallBack != old.MayFallBack ||
		s.TickEachFrame && !old.TickEachFrame
}

// pausedOnTimer reports whether the loop is paused with no display to set its pace.
func (s *Settings) pausedOnTimer() bool { return s.Paused && s.VSync == nil }

// A Wake is how the host came to offer a frame. Unless Next did the waiting, it has only Now.
type Wake struct {
	Now, Waited, Overslept time.Duration
	ByNext                 bool
}

// A Beat is the real time between the last frame and the one that begins.
type Beat struct {
	Now     time.Duration
	Elapsed time.Duration  // as measured; negative if the clock went back
	Passed  exact.Duration // what that counts as
	Late    time.Duration  // how late the wake-up was
	Lag     time.Duration  // of the moment at which the frame counts as beginning, behind Now

	Period   exact.Duration // of the cap in force, or zero
	Planned  time.Duration  // the longest period in force since the last frame
	Expected time.Duration  // the longer of the cap's period and the display's

	DelayGrew time.Duration // how much longer low latency put off this frame than the last

	Run *smooth.Run // the frames that this one is among; nil without VSync

	Paced     bool // a cap or a display says how long a frame should be
	OnDisplay bool // a display does
	Overdue   bool // the frame is too late to count as on time
}

// Overran reports whether a frame of this beat that took in so much real time was longer than
// planned, in a loop whose ticks last for step.
func (b *Beat) Overran(taken, step time.Duration) bool {
	expected := max(b.Expected, step)
	if b.OnDisplay {
		return 2*taken > 3*expected
	}
	return b.Overdue && taken > expected+windowOf(b.Period)
}

// A Pacer keeps the frame cap.
type Pacer struct {
	schedule      schedule
	vsync         *VSync // or nil
	pausedOnTimer bool
}

// New returns a pacer to which the first frame, whenever it comes, has no past.
func New() Pacer { return Pacer{schedule: schedule{last: exact.Longest}} }

// Configure takes a change of settings. A new cap moves the deadline at once.
func (p *Pacer) Configure(set, old *Settings) {
	if set.VSync != nil {
		set.VSync.configure(set, old, p.schedule.last)
	}
	if set.replans(old) {
		p.schedule.setPeriod(set.Cap)
	}
	p.vsync, p.pausedOnTimer = set.VSync, set.pausedOnTimer()
}

// Due returns when the next frame should begin.
func (p *Pacer) Due() time.Duration {
	due := p.schedule.due(p.pausedOnTimer)
	if p.vsync != nil {
		return p.vsync.due(due, p.schedule.last, p.vsync.latency != nil)
	}
	return due
}

// DueUnder returns what Due would after Configure, and changes nothing.
func (p *Pacer) DueUnder(set, old *Settings) time.Duration {
	trial := p.schedule
	if set.replans(old) {
		trial.setPeriod(set.Cap)
		return trial.due(set.pausedOnTimer())
	}
	due := trial.due(set.pausedOnTimer())
	if p.vsync != nil {
		return p.vsync.due(due, trial.last, set.Latency != nil)
	}
	return due
}

// LastFrame returns the clock's reading when the last frame began.
func (p *Pacer) LastFrame() time.Duration { return p.schedule.last }

// Start returns when the last frame counts as having begun.
func (p *Pacer) Start() time.Duration {
	return exact.AddClamped(p.schedule.last, p.schedule.start.Whole)
}

// Planned returns the longest period that has been in force since the last frame.
func (p *Pacer) Planned() time.Duration { return p.schedule.planned }

// Window returns how far from its deadline a frame is still on time.
func (p *Pacer) Window() time.Duration { return p.schedule.window() }

// Begin begins a frame and writes its beat, unless the cap refuses a host that does its own waiting.
func (p *Pacer) Begin(wake Wake, beat *Beat) (began bool) {
	s := &p.schedule
	elapsed := s.since(wake.Now)
	undelayed := elapsed // A delay for low latency is left out, so that it does not show in motion.
	if p.vsync != nil {
		undelayed -= p.vsync.hear(wake, s)
	}
	late := s.lateness(undelayed)
	if late < 0 && !wake.ByNext && elapsed >= 0 && p.tooEarly(late) {
		return false
	}

	beat.Now, beat.Elapsed, beat.Late = wake.Now, elapsed, late
	if wake.ByNext {
		beat.Late = wake.Overslept
	}
	beat.Period, beat.Planned, beat.Expected = s.period, s.planned, s.period.Whole
	beat.Paced, beat.Overdue = s.capped(), late > s.window()

	// A paused Next keeps its own, slower time, which the cap must not pull forward.
	onTime := s.onTime(late) && (!wake.ByNext || !s.slowedByPause(p.pausedOnTimer))
	start := exact.Of(undelayed)
	if onTime {
		start = s.deadline
	}
	if p.vsync != nil {
		start = p.vsync.onRefresh(start, elapsed, onTime)
	}
	beat.Passed = s.begin(wake.Now, elapsed, undelayed, start)
	beat.Lag = -s.start.Whole
	if p.vsync != nil {
		p.vsync.fit(s, wake.ByNext, beat)
	}
	return true
}

// tooEarly reports whether an early call is to be refused.
func (p *Pacer) tooEarly(late time.Duration) bool {
	if p.vsync != nil && p.vsync.refresh.Lock != smooth.Unlocked {
		return !p.vsync.nearestToDeadline(&p.schedule, late)
	}
	return late < -p.schedule.period.Whole/4
}

// Skip moves the last frame on the clock, and the deadline with it.
func (p *Pacer) Skip(d time.Duration) { p.schedule.last = exact.AddClamped(p.schedule.last, d) }

// Restart makes the frame that has begun at now one with no past.
func (p *Pacer) Restart(now time.Duration) {
	p.schedule.restart(now)
	if p.vsync != nil {
		p.vsync.restart(now)
	}
}

// NotBefore puts the deadline off to at least gap after the start of this frame.
func (p *Pacer) NotBefore(gap exact.Duration) { p.schedule.notBefore(gap) }

// NotAfter brings the deadline forward to at most gap after the start of this frame.
func (p *Pacer) NotAfter(gap exact.Duration) { p.schedule.notAfter(gap) }

// Delays reports whether low latency is in force, so that each frame must call Aim.
func (p *Pacer) Delays() bool { return p.vsync != nil && p.vsync.latency != nil }

// Aim plans the delay of the next frame. It takes how long the last one worked, and whether it
// then said that it was presenting.
func (p *Pacer) Aim(worked time.Duration, presented bool) {
	p.vsync.aim(&p.schedule, worked, presented)
}

// PictureNeeded returns when the work of the frame under way should end, if the next is due then.
func (p *Pacer) PictureNeeded(due time.Duration) time.Duration {
	if p.vsync == nil {
		return due
	}
	return p.vsync.display.PictureNeeded(p.schedule.last, due)
}
