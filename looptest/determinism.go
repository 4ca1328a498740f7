package looptest

import (
	"fmt"

	"github.com/gameloop-go/gameloop"
)

// rerunTicks is how far CheckDeterminism goes back: a rollback game's usual window.
const rerunTicks = 8

// CheckDeterminism is the sync test, which needs no network. It runs game for so many ticks from
// tick 0, with the input that it asks for once a tick. After every tick it goes back eight and runs
// them again, reusing its saves as a rollback would. The error names the first tick that comes out
// differently, and the likely cause.
func CheckDeterminism[I, S any](game gameloop.Simulation[I, S], rate gameloop.Rate, ticks int64, input func(gameloop.Tick) I) error {
	if ticks <= 0 || rate.Tick(0).Delta == 0 {
		return fmt.Errorf("looptest: cannot check %d ticks at a rate of %v", ticks, rate)
	}
	var past [rerunTicks]struct {
		state         S
		in            I
		before, after uint64
	}
	for index := range ticks {
		now := &past[index%rerunTicks]
		now.in, now.before = input(rate.Tick(index)), game.Checksum()
		game.Save(&now.state)
		game.Update(rate.Tick(index), now.in)
		now.after = game.Checksum()

		// The second time finds a Restore that lets the game write into the save.
		from := max(index+1-rerunTicks, 0)
		for range 2 {
			if game.Restore(&past[from%rerunTicks].state); game.Checksum() != past[from%rerunTicks].before {
				return fmt.Errorf("looptest: the state saved before tick %d came back changed: look for a slice, map or pointer that Save or Restore shares, or for state that they leave out", from)
			}
			for again := from; again <= index; again++ {
				then := &past[again%rerunTicks]
				if game.Update(rate.Tick(again), then.in); game.Checksum() != then.after {
					return fmt.Errorf("looptest: tick %d came out differently when run again: look for map order, or for a clock, a random source or other state that is not saved", again)
				}
			}
		}
	}
	return nil
}
