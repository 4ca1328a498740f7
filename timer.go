package gameloop

import (
	"math"
	"time"
)

// A Timer counts game time, so it follows pause and speed, and it loses no
// firing however long a tick is. It is a plain value to keep in the game's
// state. The zero Timer is stopped.
type Timer struct {
	period  time.Duration // zero: fires once
	left    time.Duration
	running bool
}

// After returns a timer that fires once, in the tick in which d has passed.
func After(d time.Duration) Timer { return Timer{left: max(d, 0), running: true} }

// Repeat returns a timer that fires every period. Like [time.NewTicker], it
// panics if period is not positive.
func Repeat(period time.Duration) Timer {
	if period <= 0 {
		panic("gameloop: Repeat needs a positive period, not " + period.String())
	}
	return Timer{period: period, left: period, running: true}
}

// Advance moves the timer on by one tick, and returns how often it fired.
func (t *Timer) Advance(tick Tick) int {
	if !t.running {
		return 0
	}
	t.left = subClamped(t.left, max(addClamped(tick.Delta, tick.carry), 0))
	switch {
	case t.left > 0:
		return 0
	case t.period == 0:
		t.Stop()
		return 1
	}
	over := -t.left
	t.left = t.period - over%t.period
	return int(min(over/t.period, math.MaxInt-1)) + 1
}

// Remaining returns the game time until the timer next fires, or zero if it is
// stopped.
func (t *Timer) Remaining() time.Duration { return t.left }

// Running reports whether the timer will fire again.
func (t *Timer) Running() bool { return t.running }

// Stop keeps the timer from firing. Assign a new one to start again.
func (t *Timer) Stop() { *t = Timer{} }
