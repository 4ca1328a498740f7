package looptest

import (
	"fmt"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/graph"
)

// rerunTicks is how far CheckDeterminism goes back: a rollback game's usual window.
const rerunTicks = 8

const (
	unsavedState = "look for map order, or for a clock, a random source or other state that is not saved"
	sharedState  = "look for a slice, map or pointer that Save or Restore shares, or for state that they leave out"
	tagCure      = "or, if it is not state, tag it `gameloop:\"-\"`"
)

// CheckDeterminism is the sync test, which needs no network. It runs game for so many ticks from tick 0, with the
// input that it asks for once a tick. Then it starts again, and this time after every tick it goes back eight
// and runs them again, reusing its saves as a rollback would.
//
// It compares each tick with the straight run, by the checksum and by all that the game points to. The error
// names the first tick that differs and its fields, with both values. It also names a field that the game saves
// and its checksum misses. Tag a field `gameloop:"-"` if it is not state.
func CheckDeterminism[I, S any](game gameloop.Simulation[I, S], rate gameloop.Rate, ticks int64, input func(gameloop.Tick) I) error {
	run, err := newStraightRun(game, rate, ticks, input)
	if err != nil {
		return err
	}
	if err := run.rollBackEverywhere(); err != nil {
		return err
	}
	return run.checkCoverage()
}

// rollBackEverywhere reports a checksum that differs, or failing that a field that does. The first is worse, and
// the second may be its cause.
func (r *straightRun[I, S]) rollBackEverywhere() error {
	var saves [rerunTicks]S
	stray := int64(-1) // the first tick after which a field differed
	var strayFields *graph.Listing
	update := func(index int64) error {
		r.update(index)
		got := r.fingerprint()
		if got.checksum != r.after[index].checksum {
			fields := r.differences(r.list(), index+1)
			if stray >= 0 {
				fields += fmt.Sprintf("; and after tick %d, %s", stray, r.differences(strayFields, stray+1))
			}
			return fmt.Errorf("looptest: tick %d came out differently when run again (%s): %s", index, fields, unsavedState)
		}
		if got != r.after[index] && stray < 0 {
			stray, strayFields = index, r.list()
		}
		return nil
	}

	r.rewind()
	for index := range r.ticks() {
		r.game.Save(&saves[index%rerunTicks])
		if err := update(index); err != nil {
			return err
		}
		// The second time finds a Restore that lets the game write into the save.
		from := max(index+1-rerunTicks, 0)
		for range 2 {
			r.game.Restore(&saves[from%rerunTicks])
			if r.game.Checksum() != r.before(from).checksum {
				return fmt.Errorf("looptest: the state saved before tick %d came back changed (%s): %s",
					from, r.differences(r.list(), from), sharedState)
			}
			for again := from; again <= index; again++ {
				if err := update(again); err != nil {
					return err
				}
			}
		}
	}
	if stray >= 0 {
		return fmt.Errorf("looptest: tick %d left fields differently when run again, and Checksum does not see it (%s): save them and sum them, %s",
			stray, r.differences(strayFields, stray+1), tagCure)
	}
	return nil
}

// CheckTwins runs two games that were built apart in the same way, on the same input, and names the first fields
// that differ between them. That finds state that rests on addresses, which differs from machine to machine
// though it survives any rollback.
func CheckTwins[I, S any](a, b gameloop.Simulation[I, S], rate gameloop.Rate, ticks int64, input func(gameloop.Tick) I) error {
	if err := checkTicks(rate, ticks); err != nil {
		return err
	}
	first, second := newSubject(a), newSubject(b)
	for index := int64(0); ; index++ {
		if err := first.checkSave(index); err != nil {
			return err
		}
		if first.fingerprint() != second.fingerprint() {
			return fmt.Errorf("looptest: two games that were built apart differ before tick %d (%s): look for what rests on addresses, map order or a clock",
				index, describe(first.list(), second.list()))
		}
		if index == ticks {
			return nil
		}
		in := input(rate.Tick(index))
		a.Update(rate.Tick(index), in)
		b.Update(rate.Tick(index), in)
	}
}

// CheckDraw runs a game, calls draw before each tick, and names any field that this changes. State that
// changes outside a tick depends on the frame rate, and so differs from machine to machine.
func CheckDraw[I, S any](game gameloop.Simulation[I, S], draw func(), rate gameloop.Rate, ticks int64, input func(gameloop.Tick) I) error {
	if err := checkTicks(rate, ticks); err != nil {
		return err
	}
	s := newSubject(game)
	var undrawn graph.Save
	for index := range ticks {
		if err := s.checkSave(index); err != nil {
			return err
		}
		before := s.fingerprint()
		s.live.Save(&undrawn)
		draw()
		if s.fingerprint() != before {
			was, err := s.live.ListSave(&undrawn)
			if err != nil {
				return fmt.Errorf("looptest: drawing before tick %d changed the state, which cannot be listed: %w", index, err)
			}
			return fmt.Errorf("looptest: drawing before tick %d changed the state (%s): change it in a tick, %s",
				index, describe(was, s.list()), tagCure)
		}
		game.Update(rate.Tick(index), input(rate.Tick(index)))
	}
	return nil
}

func checkTicks(rate gameloop.Rate, ticks int64) error {
	if ticks <= 0 || rate.Tick(0).Delta == 0 {
		return fmt.Errorf("looptest: cannot check %d ticks at a rate of %v", ticks, rate)
	}
	return nil
}
