package latency

import "time"

const (
	// The slip forgets one part in so many each frame.
	slipMemory = 32

	// A compositor is now and then milliseconds late or early, and makes up for it within a few frames.
	framesToSlip = 3

	// While frames are delayed, the trusted period may grow by one part in so many each frame.
	slowestCreep = 300_000
)

// A slip is how far the host's returns have fallen behind the display's period. They do where a delay makes a
// picture late without a refresh being missed in the swap, as with three buffers or variable refresh.
type slip struct {
	trusted time.Duration // the period, as frames with no delay showed it
	behind  time.Duration
	frames  int // in a row in which that was seen to be too far
}

func (s *slip) suspected() bool { return s.frames > 0 }

func (s *slip) isOfAnotherDisplay(f *Frame) bool {
	return s.trusted > 0 && (f.Period-s.trusted).Abs() > s.trusted/50+f.Unsure
}

// add takes a frame, and reports whether the host has slipped. With trust, its period is the display's own.
func (s *slip) add(f *Frame, wasDelayed, trust bool) (slipped bool) {
	longest := f.Period + f.Unsure
	if s.trusted == 0 || trust {
		*s = slip{trusted: longest}
		return false
	}
	s.trusted = min(longest, s.trusted+s.trusted/slowestCreep) // No delay can make the period seem shorter.
	s.behind += f.Interval - s.behind/slipMemory
	s.behind -= (s.behind + s.trusted/2) / s.trusted * s.trusted // Whole refreshes are no slip.

	mostAhead := f.tolerance() + 2*slipMemory*f.Unsure // The trusted period errs on the long side.
	switch {
	case f.Blind:
	case -mostAhead <= s.behind && s.behind <= f.tolerance():
		s.frames = 0
	case wasDelayed || s.suspected():
		s.frames++
	}
	if s.frames < framesToSlip {
		return false
	}
	s.behind, s.frames = 0, 0
	return true
}
