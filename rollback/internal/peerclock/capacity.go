package peerclock

import (
	"cmp"
	"math"
	"sync/atomic"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	// A machine that cannot keep up asks for this share of what it can do, to work off the ticks that have piled up.
	headroom = 0.99

	// Its ticks are no longer the cause when they take less than this share of their time.
	cheapTicks = 0.8
)

// A capacity follows the speed that a machine can keep, when its ticks take longer than they last.
// Left at full speed it would run ever more of them in ever longer frames. A machine that is slow to
// draw has long frames too, but those with more ticks in them cost less for each.
type capacity struct {
	limit atomic.Uint64 // the bits of a float, zero for no limit

	costs, tickCosts estimate.Load // for each tick: of the frame's work, and of the ticks'
	lastTicks        int64
}

func (c *capacity) speed() float64 { return math.Float64frombits(c.limit.Load()) }

// observe takes the timing of a frame whose ticks last for step.
func (c *capacity) observe(t gameloop.Timing, step time.Duration, speed float64) {
	if t.Ticks == 0 {
		return
	}
	c.costs.Add((t.TickTime + t.DrawTime) / time.Duration(t.Ticks))
	c.tickCosts.Add(t.TickTime / time.Duration(t.Ticks))
	piling := t.Ticks > max(c.lastTicks, 1) || t.Dropped > 0
	c.lastTicks = t.Ticks

	able, limit := float64(step)/float64(max(c.costs.Cost(0), 1)), c.speed()
	dearest := c.tickCosts.Cost(1) // zero on a clock that cannot see them
	switch {
	case dearest > 0 && float64(dearest)*speed < cheapTicks*float64(step), headroom*able >= speed:
		limit = 0
	case piling && able < cmp.Or(limit, speed):
		limit = headroom * able
	case limit > 0:
		limit = max(limit, headroom*able)
	}
	c.limit.Store(math.Float64bits(limit))
}
