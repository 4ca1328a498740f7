// Package host has what ebitenloop and browser share: driving a loop while its
// window is in the background.
package host

import (
	"cmp"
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
		if policy < gameloop.BackgroundDefault || policy > gameloop.BackgroundRun {
			return fmt.Errorf("Config.Unfocused and Config.Hidden must be one of gameloop's Background constants, not %d", policy)
		}
	}
	return nil
}

// An Understudy drives a loop in the background, without changing the game's own pause,
// cap or MaxLag.
type Understudy struct {
	Loop *gameloop.Loop

	policy     gameloop.Background
	begun      bool
	last, woke time.Duration // the last frame, and the last background turn
}

// Interval is how long the host should wait between turns in the background.
func (u *Understudy) Interval(policy gameloop.Background) time.Duration {
	if policy == gameloop.BackgroundTick {
		return max(u.stride(), shortestTimer)
	}
	return throttledPeriod
}

func (u *Understudy) stride() time.Duration {
	return min(max(u.Loop.TickRate().Period(), shortestStride), throttledPeriod, u.Loop.MaxLag())
}

// Turn is called each time that the host wakes, with a policy that is not the default. It yields the frames that the
// background owes, and whether to draw each. Under BackgroundRun the host then
// sets VSync and begins a frame itself. Turn returns false if yield did.
func (u *Understudy) Turn(now time.Duration, policy gameloop.Background, yield func(gameloop.Frame, bool) bool) bool {
	before, first := cmp.Or(u.policy, gameloop.BackgroundRun), !u.begun
	u.begun = true
	if policy != before {
		u.Loop.MarkBackground(policy != gameloop.BackgroundRun)
	}
	if policy != gameloop.BackgroundRun {
		if policy == before && now-u.woke < u.Interval(policy)*9/10 {
			return true
		}
		u.woke = now
		u.Loop.SetVSync(false) // These times are a timer's, not the display's.
	}
	u.policy = policy

	switch {
	case policy == gameloop.BackgroundPause, first && policy != gameloop.BackgroundRun:
		u.Loop.Resync()
		u.last = now
		frame, ok := u.Loop.AdvanceTo(now)
		return !ok || yield(frame, policy != gameloop.BackgroundTick)
	case before == gameloop.BackgroundPause:
		u.Loop.Resync()
		u.last = now
	case before != gameloop.BackgroundRun || policy != gameloop.BackgroundRun:
		if !u.catchUp(now, policy == gameloop.BackgroundThrottle, yield) {
			return false
		}
	}
	if policy == gameloop.BackgroundRun {
		u.last = now
	}
	return true
}

// catchUp runs the frames that would have come, each short enough to drop nothing.
func (u *Understudy) catchUp(now time.Duration, drawLast bool, yield func(gameloop.Frame, bool) bool) bool {
	if now-u.last > mostCatchUp {
		u.last = now - u.stride()
	}
	began, from := u.Loop.Now(), u.last
	for next := u.next(); next <= now; {
		// Ticks slower than real time would make each turn longer than the last.
		if cost := u.Loop.Now() - began; cost > u.Loop.MaxLag() && cost > next-from {
			next = now
		}
		frame, ok := u.Loop.AdvanceTo(next)
		u.last = next
		if next = u.next(); ok && !yield(frame, drawLast && next > now) {
			return false
		}
	}
	return true
}

func (u *Understudy) next() time.Duration { return max(u.Loop.Due(), u.last+u.stride()) }
