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

// A Background drives a loop in the background, without changing the game's own pause,
// cap or MaxLag.
type Background struct {
	Loop *gameloop.Loop

	policy     gameloop.Background
	begun      bool
	last, woke time.Duration // the last frame, and the last background turn
}

// Interval is how long the host should wait between turns in the background.
func (b *Background) Interval(policy gameloop.Background) time.Duration {
	if policy == gameloop.BackgroundTick {
		return max(b.stride(), shortestTimer)
	}
	return throttledPeriod
}

func (b *Background) stride() time.Duration {
	return min(max(b.Loop.TickRate().Period(), shortestStride), throttledPeriod, b.Loop.MaxLag())
}

// Turn is called each time that the host wakes, with a policy that is not the default. It yields the frames that the
// background owes, and whether to draw each. Under BackgroundRun the host then
// sets VSync and begins a frame itself. Turn returns false if yield did.
func (b *Background) Turn(now time.Duration, policy gameloop.Background, yield func(gameloop.Frame, bool) bool) bool {
	before, first := cmp.Or(b.policy, gameloop.BackgroundRun), !b.begun
	b.begun = true
	if policy != before {
		b.Loop.MarkBackground(policy != gameloop.BackgroundRun)
	}
	if policy != gameloop.BackgroundRun {
		if policy == before && now-b.woke < b.Interval(policy)*9/10 {
			return true
		}
		b.woke = now
		b.Loop.SetVSync(false) // These times are a timer's, not the display's.
	}
	b.policy = policy

	switch {
	case policy == gameloop.BackgroundPause, first && policy != gameloop.BackgroundRun:
		b.Loop.Resync()
		b.last = now
		frame, ok := b.Loop.AdvanceTo(now)
		return !ok || yield(frame, policy != gameloop.BackgroundTick)
	case before == gameloop.BackgroundPause:
		b.Loop.Resync()
		b.last = now
	case before != gameloop.BackgroundRun || policy != gameloop.BackgroundRun:
		if !b.catchUp(now, policy == gameloop.BackgroundThrottle, yield) {
			return false
		}
	}
	if policy == gameloop.BackgroundRun {
		b.last = now
	}
	return true
}

// catchUp runs the frames that would have come, each short enough to drop nothing.
func (b *Background) catchUp(now time.Duration, drawLast bool, yield func(gameloop.Frame, bool) bool) bool {
	if now-b.last > mostCatchUp {
		b.last = now - b.stride()
	}
	began, from := b.Loop.Now(), b.last
	for next := b.next(); next <= now; {
		// Ticks slower than real time would make each turn longer than the last.
		if cost := b.Loop.Now() - began; cost > b.Loop.MaxLag() && cost > next-from {
			next = now
		}
		frame, ok := b.Loop.AdvanceTo(next)
		b.last = next
		if next = b.next(); ok && !yield(frame, drawLast && next > now) {
			return false
		}
	}
	return true
}

func (b *Background) next() time.Duration { return max(b.Loop.Due(), b.last+b.stride()) }
