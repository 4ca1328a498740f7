// Package host has what ebitenloop and browser share: driving a loop while its
// window is in the background.
package host

import (
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	throttledPeriod = 100 * time.Millisecond
	shortestTimer   = 4 * time.Millisecond // that browsers keep
	shortestStride  = time.Millisecond

	// mostCatchUp covers Chrome, which wakes a long-hidden page once a minute.
	// A longer gap is a suspended machine, and is dropped like any stall.
	mostCatchUp = 2 * time.Minute
)

// Check refuses a policy that does not exist.
func Check(unfocused, hidden gameloop.Background) error {
	for _, policy := range [...]gameloop.Background{unfocused, hidden} {
		if policy < gameloop.BackgroundRun || policy > gameloop.BackgroundTick {
			return fmt.Errorf("Config.Unfocused and Config.Hidden must be one of gameloop's Background constants, not %d", policy)
		}
	}
	return nil
}

// A Pacer applies a background policy without changing the game's own pause,
// cap or MaxLag.
type Pacer struct {
	Loop *gameloop.Loop

	policy     gameloop.Background
	begun      bool
	last, woke time.Duration // the last frame, and the last background turn
}

// Interval is how long the host should wait between turns in the background.
func (p *Pacer) Interval(policy gameloop.Background) time.Duration {
	if policy == gameloop.BackgroundTick {
		return max(p.stride(), shortestTimer)
	}
	return throttledPeriod
}

func (p *Pacer) stride() time.Duration {
	return min(max(p.Loop.TickRate().Period(), shortestStride), throttledPeriod, p.Loop.MaxLag())
}

// Turn is called each time that the host wakes. It yields the frames that the
// background owes, and whether to draw each. Under BackgroundRun the host then
// sets VSync and begins a frame itself. Turn returns false if yield did.
func (p *Pacer) Turn(now time.Duration, policy gameloop.Background, yield func(gameloop.Frame, bool) bool) bool {
	before, first := p.policy, !p.begun
	p.begun = true
	if policy != before {
		p.Loop.MarkBackground(policy != gameloop.BackgroundRun)
	}
	if policy != gameloop.BackgroundRun {
		if policy == before && now-p.woke < p.Interval(policy)*9/10 {
			return true
		}
		p.woke = now
		p.Loop.SetVSync(false) // These times are a timer's, not the display's.
	}
	p.policy = policy

	switch {
	case policy == gameloop.BackgroundPause, first && policy != gameloop.BackgroundRun:
		p.Loop.Resync()
		p.last = now
		frame, ok := p.Loop.AdvanceTo(now)
		return !ok || yield(frame, policy != gameloop.BackgroundTick)
	case before == gameloop.BackgroundPause:
		p.Loop.Resync()
		p.last = now
	case before != gameloop.BackgroundRun || policy != gameloop.BackgroundRun:
		if !p.catchUp(now, policy == gameloop.BackgroundThrottle, yield) {
			return false
		}
	}
	if policy == gameloop.BackgroundRun {
		p.last = now
	}
	return true
}

// catchUp runs the frames that would have come, each short enough to drop nothing.
func (p *Pacer) catchUp(now time.Duration, drawLast bool, yield func(gameloop.Frame, bool) bool) bool {
	if now-p.last > mostCatchUp {
		p.last = now - p.stride()
	}
	began, from := p.Loop.Now(), p.last
	for next := p.next(); next <= now; {
		// Ticks slower than real time would make each turn longer than the last.
		if cost := p.Loop.Now() - began; cost > p.Loop.MaxLag() && cost > next-from {
			next = now
		}
		frame, ok := p.Loop.AdvanceTo(next)
		p.last = next
		if next = p.next(); ok && !yield(frame, drawLast && next > now) {
			return false
		}
	}
	return true
}

func (p *Pacer) next() time.Duration { return max(p.Loop.Due(), p.last+p.stride()) }
