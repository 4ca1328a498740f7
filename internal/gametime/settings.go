// Package gametime has the second and third steps of a frame. A [Flow] turns real time into game
// time, and a [Stepper] turns that into ticks.
package gametime

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// Settings are those of a loop that bear on game time. They stay in force.
type Settings struct {
	Step   exact.Duration // of a fixed tick
	Speed  float64
	MaxLag time.Duration // with MostOwed added, as the stepper drops what cannot be owed

	CatchUp *CatchUp // or nil

	Variable, Paused bool
	LowLatency       bool
	Rounded          bool // a cap or a display rounds the deltas
	TickEachFrame    bool // frames and fixed ticks go at the same pace
}

// CatchUp has the limits within which ticks are owed rather than dropped.
type CatchUp struct {
	MostTicks int64         // in one frame
	MostOwed  time.Duration // of game time
}

// Orders are what one frame is asked to do. An ordinary frame has none.
type Orders struct {
	Planned time.Duration // for so long, a cap that no frame saw was in force
	SeekTo  int64

	Seek     bool // move to the start of tick SeekTo
	Forget   bool // the time since the last frame counts for nothing
	Resumed  bool // a pause has ended
	Stepping bool // steps of a pause are queued
	OneTick  bool // run one fixed tick more, as for such a step
	Still    bool // game time stands still, and the last tick is shown whole, as on either side of idling
}
