package wait

import "time"

const (
	// A spin that overshoots by this much was interrupted.
	interrupted = 3 * time.Microsecond

	// One step is about as long as a timer interrupt on a virtual machine.
	stepAside  = 30 * time.Microsecond
	stepsAside = 4

	// Rarer collisions spoil too few frames to be worth a step.
	longestBeat = 32
)

// A sidestep keeps regular deadlines off the kernel's tick. Every third
// deadline at 60 Hz has the same phase in a 1 kHz tick, so if one falls on the
// interrupt, a third of all frames do for as long as the loop runs.
type sidestep struct {
	offset      time.Duration
	since, beat int // sleeps since the last collision, and between the last two
}

func (s *sidestep) learn(overshoot time.Duration) {
	s.since = min(s.since+1, longestBeat+1)
	if overshoot < interrupted {
		return
	}
	// With a beat of one, every frame is as late as the next.
	if s.since == s.beat && s.beat > 1 && s.beat <= longestBeat {
		*s = sidestep{offset: (s.offset + stepAside) % (stepsAside * stepAside)}
		return
	}
	s.beat, s.since = s.since, 0
}
