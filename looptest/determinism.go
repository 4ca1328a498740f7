package looptest

import (
	"fmt"

	"github.com/gameloop-go/gameloop"
)

// rerunTicks is how far CheckDeterminism goes back: a rollback game's usual window.
const rerunTicks = 8

// A Simulation is a game whose state, of type S, can be saved and restored.
type Simulation[S any] interface {
	// Update runs a tick. Its input must depend only on tick.Index.
	Update(tick gameloop.Tick)

	Save() S
	Restore(saved S)

	// Checksum covers all of the state.
	Checksum() uint64
}

// CheckDeterminism runs game for so many ticks from tick 0. Every eight ticks it goes
// back to a save and runs them again, twice, as a replay or a rollback would. The error
// names the first tick that comes out differently, and the likely cause.
func CheckDeterminism[S any](game Simulation[S], rate gameloop.Rate, ticks int64) error {
	if ticks <= 0 || rate.Tick(0).Delta == 0 {
		return fmt.Errorf("looptest: cannot check %d ticks at a rate of %v", ticks, rate)
	}
	for first := int64(0); first < ticks; first += rerunTicks {
		before, saved := game.Checksum(), game.Save()
		after := make([]uint64, min(ticks-first, rerunTicks))
		for i := range after {
			game.Update(rate.Tick(first + int64(i)))
			after[i] = game.Checksum()
		}
		// The second time finds a Restore that lets the game write into the save.
		for range 2 {
			game.Restore(saved)
			if game.Checksum() != before {
				return fmt.Errorf("looptest: the state saved before tick %d came back changed: look for a slice, map or pointer that Save or Restore shares, or for state that they leave out", first)
			}
			for i, want := range after {
				game.Update(rate.Tick(first + int64(i)))
				if game.Checksum() != want {
					return fmt.Errorf("looptest: tick %d came out differently when run again: look for map order, or for a clock, a random source or other state that is not saved", first+int64(i))
				}
			}
		}
	}
	return nil
}
