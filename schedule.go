package gameloop

import "time"

const (
	// onTimeWindow covers the jitter of ordinary timers. A frame inside it
	// counts as starting on its deadline, so the jitter never reaches the ticks.
	onTimeWindow = 2 * time.Millisecond

	// pausedPeriod keeps a pause menu lively without burning a core.
	pausedPeriod = time.Second / 60

	// longestElapsed leaves room to add and subtract periods without wrapping.
	longestElapsed = maxDuration - 2*longestMaxLag
)

// A schedule decides when frames begin. Its times are offsets from the last
// frame's clock reading, so they stay small whatever the clock's origin.
type schedule struct {
	last    time.Duration // the clock at the last frame
	period  fine          // zero: no cap
	start   fine          // when the last frame counts as having begun
	next    fine          // the next deadline
	window  time.Duration // how far from its deadline a frame is still on time
	planned time.Duration // the longest period in force since the last frame
}

func (s *schedule) capped() bool { return s.period.ns != 0 }

// since is the time from the last frame to now, or negative if the clock went back.
func (s *schedule) since(now time.Duration) time.Duration {
	if now < s.last {
		return -1
	}
	return time.Duration(min(uint64(now-s.last), uint64(longestElapsed)))
}

// replan counts deadlines afresh from the last frame.
func (s *schedule) replan(period fine) {
	s.period, s.window = period, min(onTimeWindow, period.ns/4)
	s.next = s.start.add(period)
	s.planned = max(s.planned, period.ns)
}

// restart begins a frame at now with no history.
func (s *schedule) restart(now time.Duration) {
	s.last, s.start, s.next, s.planned = now, fine{}, s.period, s.period.ns
}

// due is when the next frame should begin.
func (s *schedule) due(paused bool) time.Duration {
	switch {
	case paused && s.period.ns < pausedPeriod:
		return addClamped(s.last, max(s.next.ns, s.start.ns+pausedPeriod))
	case s.capped():
		return addClamped(s.last, s.next.ns)
	}
	return s.last
}

// lateness is how far past the deadline a frame would be, elapsed after the
// last one. It is zero without a cap.
func (s *schedule) lateness(elapsed time.Duration) time.Duration {
	if !s.capped() {
		return 0
	}
	return elapsed - s.next.ns
}

// onTime reports whether a frame counts as beginning on its deadline.
func (s *schedule) onTime(elapsed time.Duration) bool {
	return uint64(elapsed-s.next.ns+s.window) <= uint64(2*s.window) && elapsed >= 0 && s.capped()
}

// begin starts a frame at now, elapsed after the last, that counts as beginning
// at start. It returns the time counted since the last frame.
func (s *schedule) begin(now, elapsed time.Duration, start fine) fine {
	counted := start.sub(s.start)
	if counted.ns < 0 {
		counted, start = fine{}, s.start
	}
	next := s.next
	// Both terms are rounded, so a whole period can read 1 ns short.
	if elapsed-next.ns >= s.period.ns-1 {
		next = start
	}
	start.ns -= elapsed
	next.ns -= elapsed
	s.last, s.start, s.next, s.planned = now, start, next.add(s.period), s.period.ns
	return counted
}

// keepWithin moves the next deadline, if it must, to between soonest and
// latest after the start of the last frame.
func (s *schedule) keepWithin(soonest, latest fine) {
	if at := s.start.add(soonest); s.next.less(at) {
		s.next = at
	} else if at := s.start.add(latest); at.less(s.next) {
		s.next = at
	}
}

// notBefore delays the next deadline to at least gap after the last frame.
func (s *schedule) notBefore(gap fine) {
	if at := s.start.add(gap); s.next.less(at) {
		s.next = at
	}
}
