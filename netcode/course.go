package netcode

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	// A position is slewed by 1% for each slewTime/100 of error, within mostSlew.
	slewTime = float64(500 * time.Millisecond)
	mostSlew = 0.1

	// With a snapshot overdue, the position slows, to no less than this, to make the last one last.
	slowest = 0.15
)

// A course is how a position moves on from a moment, until there is news. Its distances are in ticks.
// The zero value stays at zero.
type course struct {
	at     time.Duration
	from   float64
	behind float64 // where it should be
	end    float64 // which it never passes
	brake  float64 // within this of the end, its speed falls with the distance left
	period float64 // of a tick, in nanoseconds
}

func (c *course) position(now time.Duration) float64 {
	if c.brake == 0 {
		return c.from
	}
	passed := float64(max(now-c.at, 0)) / c.period
	passed += estimate.NewSlew(c.behind, slewTime/c.period, mostSlew).Correction(passed)

	// It goes at full speed, then ever slower, and then at its slowest.
	left := c.end - c.from
	full := min(passed, max(left-c.brake, 0))
	left, passed = left-full, passed-full
	slowing := min(passed, c.brake*math.Log(max(left/(slowest*c.brake), 1)))
	left, passed = left*math.Exp(-slowing/c.brake), passed-slowing
	return max(c.end-max(left-slowest*passed, 0), c.from)
}
