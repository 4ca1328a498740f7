package gameloop

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A Timer counts game time, so it follows pause and speed, and it loses no
// firing however long a tick is. It is plain data, which can be saved with the
// rest of the game's state. The zero Timer is stopped.
type Timer struct {
	_ struct{}

	Remaining time.Duration // until it next fires
	Period    time.Duration // between firings; or, to fire once, zero or minus its whole length
	Running   bool          // clear it to hold the timer
}

// After returns a timer that fires once, in the tick in which d has passed.
func After(d time.Duration) Timer {
	return Timer{Remaining: max(d, 0), Period: -max(d, 0), Running: true}
}

// Repeat returns a timer that fires every period. Like [time.NewTicker], it
// panics if period is not positive.
func Repeat(period time.Duration) Timer {
	if period <= 0 {
		panic("gameloop: Repeat needs a positive period, not " + period.String())
	}
	return Timer{Remaining: period, Period: period, Running: true}
}

// Advance moves the timer on by one tick, and returns how often it fired.
func (t *Timer) Advance(tick Tick) int {
	if !t.Running {
		return 0
	}
	over := exact.SubClamped(max(exact.AddClamped(tick.Delta, tick.Carry), 0), t.Remaining)
	switch {
	case over < 0:
		t.Remaining = -over
		return 0
	case t.Period <= 0:
		t.Remaining, t.Running = 0, false
		return 1
	}
	t.Remaining = t.Period - over%t.Period
	return int(min(over/t.Period, math.MaxInt-1)) + 1
}

// Progress returns how far the timer is on its way to firing, from 0 to 1, as for a cooldown bar.
// One that has fired for good is at 1, and so is the zero Timer.
func (t *Timer) Progress() float64 {
	if t.Remaining <= 0 {
		return 1
	}
	return 1 - float64(t.Remaining)/float64(max(t.Period.Abs(), t.Remaining))
}
