package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/latency"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/pace"
	"github.com/gameloop-go/gameloop/internal/rewind"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

// requests are what any goroutine has asked of a loop, and all else that an ordinary frame does not
// touch. Whatever changes one that the next frame must see sets state.requested.
type requests struct {
	settings  settings
	stale     bool // the steps have yet to hear of a change to settings
	changedAt time.Duration
	pacing    pace.Settings // as in force
	commands  commands
	sleep     sleep
	demand    demand

	seeks int64 // calls of SeekTick and Restart

	byEngine   bool // an Engine runs the ticks
	inRoom     bool // a scheduler runs the frames
	background background

	// Each is made when it is first asked for, as a frame must not allocate.
	vsync    *pace.VSync
	cadence  *smooth.Cadence
	latency  *latency.Estimator
	catchUp  *gametime.CatchUp
	steering *steering
	*watchers

	dropped   time.Duration // in all
	shortfall meter.Shortfall
	err       error
	rewinds   rewind.Watchers     // only the driver touches these
	driver    driver              // needs no lock
	napping   interface{ Wake() } // while the driver waits
}

// commands are requests that a frame takes once, where a setting stays in force.
type commands struct {
	seekTo  int64
	steps   int64         // calls of Step not yet run
	planned time.Duration // how long a host may have waited under a cap that no frame saw

	first, resync, seek bool
	tickNow             bool // run one tick; always with resync
	resumed             bool // a pause has ended
}

// takeOrders turns the requests into the orders of a frame that has begun.
func (s *state) takeOrders(beat *pace.Beat, orders *gametime.Orders) {
	c := &s.commands
	orders.Forget = c.first || c.resync || beat.Elapsed < 0
	orders.Seek, orders.SeekTo = c.seek, c.seekTo
	orders.Resumed, orders.Planned = c.resumed, c.planned
	orders.Stepping = c.steps > 0

	ordinary := !orders.Forget && !orders.Seek
	orders.OneTick = c.tickNow || orders.Stepping && ordinary
	steps := c.steps
	if orders.Stepping && ordinary {
		steps--
	}
	*c = commands{steps: steps, resumed: c.resumed && c.first} // The first frame has no time to leave out.

	if orders.Forget {
		s.pacer.Restart(beat.Now)
	}
	if s.steering != nil {
		if ordinary && !s.inForce.Paused {
			s.spendEffects(beat, orders.Resumed)
		}
		s.endLapsedLeases(beat.Now)
	}
	if s.settings.onDemand || s.demand.waking {
		s.orderOnDemand(beat, orders)
	}
	s.background.turn()
	s.requested = s.stillRequested()
}

// stillRequested reports whether the frame after this one must look at the requests too.
func (s *state) stillRequested() bool {
	return s.stale || s.settings.onDemand || s.commands != commands{} || s.sleep.on || s.background != background{} ||
		s.steering != nil && s.steering.counting()
}
