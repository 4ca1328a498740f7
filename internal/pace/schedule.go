package pace

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

const (
	// onTimeWindow covers the jitter of ordinary timers. A frame inside it
	// counts as starting on its deadline, so the jitter never reaches the ticks.
	onTimeWindow = 2 * time.Millisecond

	// pausedPeriod keeps a pause menu lively without burning a core, where no display sets the pace.
	pausedPeriod = time.Second / 60

	// longestElapsed leaves room to add a period and a MaxLag without wrapping.
	longestElapsed = exact.Longest - 72*time.Hour
)

// A schedule holds the deadline, which only its methods move. Its times count
// from the clock reading of the last frame, so they stay small whatever the
// clock's origin: at 100 FPS, after a frame that began 1 ms late, start is -1 ms
// and deadline is 9 ms.
type schedule struct {
	last     time.Duration  // the clock at the last frame
	period   exact.Duration // of the cap, or zero
	start    exact.Duration // when the last frame counts as having begun
	deadline exact.Duration // when the next frame should begin
	planned  time.Duration  // the longest period in force since the last frame
}

func (s *schedule) capped() bool { return s.period.Whole != 0 }

// window is how far from its deadline a frame is still on time.
func (s *schedule) window() time.Duration { return windowOf(s.period) }

func windowOf(period exact.Duration) time.Duration { return min(onTimeWindow, period.Whole/4) }

// slowedByPause reports whether a pause holds frames to a lower rate than the cap does.
func (s *schedule) slowedByPause(paused bool) bool { return paused && s.period.Whole < pausedPeriod }

// since is the time from the last frame to now, or negative if the clock went back.
func (s *schedule) since(now time.Duration) time.Duration {
	if now < s.last {
		return -1
	}
	return time.Duration(min(uint64(now-s.last), uint64(longestElapsed)))
}

// due is the deadline on the loop's clock.
func (s *schedule) due(paused bool) time.Duration {
	switch {
	case s.slowedByPause(paused):
		return exact.AddClamped(s.last, max(s.deadline.Whole, s.start.Whole+pausedPeriod))
	case s.capped():
		return exact.AddClamped(s.last, s.deadline.Whole)
	}
	return s.last
}

// lateness is how far past the deadline a frame would be, elapsed after the
// last one. It is zero without a cap.
func (s *schedule) lateness(elapsed time.Duration) time.Duration {
	if !s.capped() {
		return 0
	}
	return elapsed - s.deadline.Whole
}

// onTime reports whether a frame that is so late counts as beginning on its deadline.
func (s *schedule) onTime(late time.Duration) bool {
	window := s.window()
	return s.capped() && -window <= late && late <= window
}

// setPeriod changes the cap, and counts deadlines afresh from the last frame.
func (s *schedule) setPeriod(period exact.Duration) {
	s.period = period
	s.deadline = s.start.Add(period)
	s.planned = max(s.planned, period.Whole)
}

// restart begins a frame at now with no history.
func (s *schedule) restart(now time.Duration) {
	s.last, s.start, s.deadline, s.planned = now, exact.Duration{}, s.period, s.period.Whole
}

// begin starts a frame at now, elapsed after the last or undelayed but for low latency, that
// counts as beginning at start. It returns the time counted since the last frame.
func (s *schedule) begin(now, elapsed, undelayed time.Duration, start exact.Duration) exact.Duration {
	if start.Less(s.start) {
		start = s.start
	}
	counted, met := start.Sub(s.start), s.deadline
	// A frame a whole period late is not made up for. Both terms are rounded
	// down, so at 60 FPS that lateness can read as 16,666,665 ns.
	if undelayed-met.Whole >= s.period.Whole-1 {
		met = start
	}
	start.Whole -= elapsed
	met.Whole -= elapsed
	s.last, s.start, s.deadline, s.planned = now, start, met.Add(s.period), s.period.Whole
	return counted
}

// notBefore delays the deadline to at least gap after the last frame's start.
func (s *schedule) notBefore(gap exact.Duration) {
	if soonest := s.start.Add(gap); s.deadline.Less(soonest) {
		s.deadline = soonest
	}
}

// notAfter brings the deadline forward to at most gap after the last frame's start.
func (s *schedule) notAfter(gap exact.Duration) {
	if latest := s.start.Add(gap); latest.Less(s.deadline) {
		s.deadline = latest
	}
}

// move shifts the deadline. A longer wait is planned, so it is no stall.
func (s *schedule) move(by time.Duration) {
	s.deadline.Whole += by
	s.planned = max(s.planned, s.deadline.Sub(s.start).Whole)
}
