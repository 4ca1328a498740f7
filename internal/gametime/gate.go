package gametime

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// NoHold is the HoldBefore of a loop that is not held.
const NoHold = math.MaxInt64

// Limits say which of the ticks that come due have to wait.
type Limits struct {
	HoldBefore int64         // the first tick that may not run
	MostTicks  int64         // in one frame, or zero for any number
	MostOwed   time.Duration // of game time
}

// A Gate lets ticks through, and keeps count of those that wait. The zero value
// owes none.
type Gate struct {
	owed int64          // ticks
	step exact.Duration // of each
	held bool
}

// An Arrival is the ticks that have come due in a frame.
type Arrival struct {
	First, Ticks int64
	Step         exact.Duration

	// MayRepay is false in a frame that must bring no ticks of its own accord, as in a pause.
	MayRepay bool
}

// Owed returns the game time that waits to be run.
func (g *Gate) Owed() time.Duration { return g.step.Times(g.owed).Whole }

// OwedTicks returns how many ticks wait to be run.
func (g *Gate) OwedTicks() int64 { return g.owed }

// Held reports whether game time has reached the hold.
func (g *Gate) Held() bool { return g.held }

// TakeBack owes ticks of step that were let through and not run.
func (g *Gate) TakeBack(ticks int64, step exact.Duration) { g.owed, g.step = g.owed+ticks, step }

// Forgive forgets what is owed.
func (g *Gate) Forgive() { g.owed = 0 }

// Admit returns how many ticks the frame runs, and the game time that is lost
// because too much is owed. Time spent at the hold is neither owed nor lost.
func (g *Gate) Admit(a Arrival, limits Limits) (ticks int64, lost time.Duration) {
	if a.Step != g.step {
		g.owed, g.step = int64(float64(g.Owed())/a.Step.Float()), a.Step
	}
	ticks = a.Ticks
	if a.MayRepay {
		ticks += g.owed
	}
	if limits.MostTicks > 0 {
		ticks = min(ticks, limits.MostTicks)
	}
	mostOwed := int64(limits.MostOwed / a.Step.Whole)

	// A hold begins when a tick comes up against it, and lasts until there is room to spare.
	room := max(limits.HoldBefore-a.First, 0)
	g.held = ticks > room || g.held && ticks == room
	if g.held {
		// Ticks that get through pay off the debt, and those that do not add nothing to it.
		g.owed = min(g.owed, max(g.owed+a.Ticks-room, 0), mostOwed)
		return room, 0
	}
	waiting := g.owed + a.Ticks - ticks
	g.owed = min(waiting, mostOwed)
	return ticks, a.Step.Times(waiting - g.owed).Whole
}
