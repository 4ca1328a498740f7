package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/rewind"
)

// hooks are the methods of a loop that only this module's other packages call, through package hook.
type hooks Loop

func (h *hooks) lock() *state { return (*Loop)(h).lock() }
func (h *hooks) unlock()      { (*Loop)(h).unlock() }

// A sleep is a stretch of the clock that does not count.
type sleep struct {
	since time.Duration
	on    bool
}

// Sleep stops the loop's time until Wake, for a host that will run no frames meanwhile. To the
// loop that time never passed: the frame under way goes on from where it was, and nothing is
// dropped, caught up or reported.
func (h *hooks) Sleep() {
	s := h.lock()
	defer h.unlock()
	if !s.sleep.on {
		s.sleep, s.requested = sleep{h.clock.Now(), true}, true
	}
}

// Wake ends a sleep. [Loop.Due] is then later by the time slept.
func (h *hooks) Wake() {
	s := h.lock()
	defer h.unlock()
	s.skipSleep(h.clock.Now())
	s.sleep.on = false
}

// skipSleep moves all that is known of the last frame on, by the time slept until now.
func (s *state) skipSleep(now time.Duration) {
	if !s.sleep.on || now <= s.sleep.since {
		return
	}
	slept := exact.SubClamped(now, s.sleep.since)
	s.sleep.since = now
	if s.index >= 0 {
		s.pacer.Skip(slept)
		s.stopwatch.Skip(slept)
	}
}

// TickNow makes the next frame run one tick and take in no time. It is for a host that
// promises a tick before the first picture.
func (h *hooks) TickNow() {
	s := h.lock()
	defer h.unlock()
	s.commands.resync, s.commands.tickNow, s.requested = true, true, true
}

// InputIsEarly says that the host reads input before the loop can wait, so that low latency
// would gain nothing and is not tried.
func (h *hooks) InputIsEarly() {
	defer h.unlock()
	h.lock().change(h.clock, func(set *settings) { set.inputIsEarly = true })
}

// SetInRoom says whether a scheduler runs the frames. A room draws nothing, so unless something needs
// to tell them apart, all of a frame's work counts as ticks. That saves two readings of the clock.
func (h *hooks) SetInRoom(on bool) {
	s := h.lock()
	defer h.unlock()
	s.inRoom = on
	s.chooseTiming()
}

// EndFrame is BeginWait for a host that presents nothing, such as a server's: the frame's
// work ended at now. It returns when the cap next allows a frame, and whether the loop then idles.
func (h *hooks) EndFrame(now time.Duration) (due time.Duration, idles bool) {
	s := h.lock()
	if s.untimed && s.stopwatch.Ticks() > 0 {
		s.tickTime = now - s.pacer.LastFrame()
	}
	s.stopwatch.End(now)
	due, idles = s.due(), s.requested && s.isResting()
	h.unlock()
	return due, idles
}

// TimingSoFar returns the timing of the frame under way, as if it ended now, or false
// before the first frame or with no observer. Delta, Dropped and Late are zero.
func (h *hooks) TimingSoFar() (Timing, bool) {
	now := h.clock.Now()
	s := h.lock()
	defer h.unlock()
	if s.index < 0 || !s.observed {
		return Timing{}, false
	}
	t := s.timing(now, exact.SubClamped(now, s.pacer.LastFrame()), s.sharedTickTime)
	t.Planned = s.pacer.Planned()
	t.Paused, t.Background = s.settings.paused || s.commands.resumed, s.background.inFrame
	return t, true
}

// Speed returns how fast game time goes in the frame under way: zero in a pause, hold or sleep, that of a
// clock that is followed, and less than was asked for on a machine that keeps dropping time.
func (h *hooks) Speed() float64 {
	s := h.lock()
	defer h.unlock()
	if s.settings.paused || s.stepper.Held() || s.sleep.on {
		return 0
	}
	return s.inForce.Speed * s.shortfall.Kept()
}

// Display returns [Stats].DisplaySpeed and Locked, without the cost of the rest.
func (h *hooks) Display() (speed float64, locked bool) {
	defer h.unlock()
	status, speed := h.lock().display()
	return speed, status.Locked
}

// Seeks returns how often SeekTick or Restart has been called, by which an owner can tell that the game has moved on.
func (h *hooks) Seeks() int64 {
	defer h.unlock()
	return h.lock().seeks
}

// Rewinds returns the watchers of ticks that run again.
func (h *hooks) Rewinds() *rewind.Watchers { return &h.locked.rewinds }

// CountAsTicks says that time spent outside [Loop.Ticks] went to ticks, as when a rollback runs them again.
func (h *hooks) CountAsTicks(took time.Duration) {
	s := h.lock()
	defer h.unlock()
	s.tickTime += took
	if s.observed {
		s.shareTickTime()
	}
}

// OnDemand returns [Config].OnDemand as it is now.
func (h *hooks) OnDemand() bool {
	defer h.unlock()
	return h.lock().settings.onDemand
}

// IdleUntil reports whether the loop idles, and if so returns [Loop.Due].
func (h *hooks) IdleUntil() (due time.Duration, idles bool) {
	s := h.lock()
	defer h.unlock()
	return s.dueOnDemand(s.due())
}

// SetWaker has wake called, on a goroutine of its own, when a loop that was found idle may have a frame sooner.
func (h *hooks) SetWaker(wake func()) {
	defer h.unlock()
	h.lock().demand.wakeHost = wake
}
