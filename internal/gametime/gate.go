package gametime

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// NoHold is the HoldBefore of a loop that is not held.
const NoHold = math.MaxInt64

// A Gate lets ticks through, and keeps count of those that wait. The zero value
// owes none.
type Gate struct {
	owed    int64          // ticks
	step    exact.Duration // of each
	reached bool           // game time is up against the hold
	held    bool           // and the picture shows it
}

// Owed returns the ticks that wait to be run, and the game time that they make up.
func (g *Gate) Owed() (ticks int64, total time.Duration) { return g.owed, g.step.Times(g.owed).Whole }

// TakeBack owes the ticks that were let through and not run, and tells the frame what waits.
func (g *Gate) TakeBack(f *stage.Frame) {
	if f.TakenBack > 0 {
		g.owed, g.step = g.owed+f.TakenBack, f.OldStep
	}
	_, f.Owed = g.Owed()
	f.AtHold = g.reached
}

// Admit decides on the ticks that have come due. Time spent at the hold is neither owed nor lost.
func (g *Gate) Admit(f *stage.Frame) {
	switch {
	case f.Jump:
		*g = Gate{}
	case f.Set.Variable:
		g.owed = 0
	}
	if f.Step != g.step {
		_, owed := g.Owed()
		g.owed, g.step = int64(float64(owed)/f.Step.Float()), f.Step
	}
	ticks := f.Arrived
	if f.Moving && f.Set.Speed > 0 {
		ticks += g.owed
	}
	if f.Set.MostTicks > 0 {
		ticks = min(ticks, f.Set.MostTicks)
	}
	mostOwed := int64(f.Set.MostOwed / f.Step.Whole)

	// A hold begins when a tick comes up against it, and lasts until there is room to spare.
	room := max(f.HoldBefore-f.First, 0)
	g.reached = ticks > room || g.reached && ticks == room
	// A Step that the hold refuses leaves the picture where the pause has it.
	g.held = g.reached && (f.Moving || g.held)
	if g.reached {
		// Ticks that get through pay off the debt, and those that do not add nothing to it.
		g.owed = min(g.owed, max(g.owed+f.Arrived-room, 0), mostOwed)
		f.Admitted, f.Held = room, g.held
		return
	}
	if !f.Moving || f.Set.Speed == 0 {
		mostOwed = max(mostOwed, g.owed) // Ticks that were put off wait out a pause.
	}
	waiting := g.owed + f.Arrived - ticks
	g.owed = min(waiting, mostOwed)
	f.Admitted, f.Lost = ticks, f.Step.Times(waiting-g.owed).Whole
}
