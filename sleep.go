package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A sleep is a stretch of the clock that does not count.
type sleep struct {
	since time.Duration
	on    bool
}

// Sleep stops the loop's time until Wake, for a host that will run no frames meanwhile. To the
// loop that time never passed: the frame under way goes on from where it was, and nothing is
// dropped, caught up or reported.
func (p *Party) Sleep() {
	s := p.loop.lock()
	defer p.loop.unlock()
	if !s.sleep.on {
		s.sleep = sleep{p.loop.Now(), true}
	}
}

// Wake ends a sleep. [Loop.Due] is then later by the time slept.
func (p *Party) Wake() {
	s := p.loop.lock()
	defer p.loop.unlock()
	s.skipSleep(p.loop.Now())
	s.sleep.on = false
}

// skipSleep moves all that is known of the last frame on, by the time slept until now.
func (s *state) skipSleep(now time.Duration) {
	if !s.sleep.on || now <= s.sleep.since {
		return
	}
	slept := exact.SubClamped(now, s.sleep.since)
	if s.sleep.since = now; s.last.index >= 0 {
		s.pacer.Skip(slept)
		s.stopwatch.Skip(slept)
	}
}
