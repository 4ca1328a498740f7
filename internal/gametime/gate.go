package gametime

import (
	"math"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// NoHold is the HoldBefore of a loop that is not held.
const NoHold = math.MaxInt64

// A gate lets ticks through, and keeps count of those that wait. The zero value owes none.
type gate struct {
	owed    int64 // ticks
	stacked int32 // of the last frame's ticks, the fewer of those that were owed and those that came due
	reached bool  // game time is up against the hold
	held    bool  // and the picture shows it
}

// concerns reports whether the gate has anything to decide, when so many ticks come due and the hold leaves room.
func (g *gate) concerns(arrived, room int64, set *Settings) bool {
	return arrived > room || g.reached || g.owed > 0 || set.CatchUp != nil
}

// admit returns how many ticks run, and how many are lost because too much is owed. Time spent at
// the hold is neither owed nor lost.
func (g *gate) admit(arrived, room int64, moving bool, step exact.Duration, set *Settings) (ticks, lost int64) {
	if set.Variable {
		g.owed = 0
	}
	running := moving && set.Speed > 0
	ticks = arrived
	if running {
		ticks += g.owed
		if set.CatchUp == nil {
			g.stacked = int32(min(arrived, g.owed, math.MaxInt32))
		}
	}
	var mostOwed int64
	if set.CatchUp != nil {
		ticks, mostOwed = min(ticks, set.CatchUp.MostTicks), int64(set.CatchUp.MostOwed/step.Whole)
	}

	// A hold begins when a tick comes up against it, and lasts until there is room to spare.
	g.reached = ticks > room || g.reached && ticks == room
	// A Step that the hold refuses leaves the picture where the pause has it.
	g.held = g.reached && (moving || g.held)
	if g.reached {
		// Ticks that get through pay off the debt, and those that do not add nothing to it.
		g.owed = min(g.owed, max(g.owed+arrived-room, 0), mostOwed)
		return room, 0
	}
	if !running {
		mostOwed = max(mostOwed, g.owed) // Ticks that were put off wait out a pause.
	}
	waiting := g.owed + arrived - ticks
	g.owed = min(waiting, mostOwed)
	return ticks, waiting - g.owed
}
