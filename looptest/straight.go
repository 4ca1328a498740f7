package looptest

import (
	"fmt"
	"reflect"
	"regexp"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/graph"
	"github.com/gameloop-go/gameloop/internal/shape"
)

// A subject is a game under test, and all that it points to.
type subject[I, S any] struct {
	game   gameloop.Simulation[I, S]
	live   *graph.World
	spare  graph.Save
	byHand bool // the game has its own Save and Checksum
}

// A fingerprint is the game's own checksum, and one of all its fields.
type fingerprint struct{ checksum, fields uint64 }

func newSubject[I, S any](game gameloop.Simulation[I, S]) subject[I, S] {
	if world := graph.WorldIn(game); world != nil {
		return subject[I, S]{game: game, live: world}
	}
	live := graph.NewWorld(reflect.ValueOf(&game), shape.Default(), graph.DefaultLimit, nil)
	return subject[I, S]{game: game, live: live, byHand: true}
}

func (s *subject[I, S]) fingerprint() fingerprint {
	f := fingerprint{checksum: s.game.Checksum()}
	if s.byHand {
		f.fields = s.live.Checksum()
	}
	return f
}

// checkSave returns why a game of package snapshot cannot be saved before a tick. Its checksum leaves that part out.
func (s *subject[I, S]) checkSave(tick int64) error {
	if s.byHand {
		return nil
	}
	s.live.Save(&s.spare)
	if err := s.spare.Err(); err != nil {
		return fmt.Errorf("looptest: the state before tick %d cannot be saved: %w", tick, err)
	}
	return nil
}

func (s *subject[I, S]) list() *graph.Listing { return s.live.List() }

func describe(a, b *graph.Listing) string {
	differences := graph.Diff(a, b, graph.MostDifferences)
	if len(differences) == 0 {
		return "in nothing that the game points to, so perhaps in a package's variable or a closure"
	}
	return graph.Join(differences)
}

// A straightRun is how a game comes out with no save and no restore.
type straightRun[I, S any] struct {
	subject[I, S]
	rate   gameloop.Rate
	inputs []I
	first  fingerprint
	after  []fingerprint

	// The start, as the game saves it, and with every field.
	start     S
	fullStart graph.Save
}

func newStraightRun[I, S any](game gameloop.Simulation[I, S], rate gameloop.Rate, ticks int64, input func(gameloop.Tick) I) (*straightRun[I, S], error) {
	if err := checkTicks(rate, ticks); err != nil {
		return nil, err
	}
	r := &straightRun[I, S]{subject: newSubject(game), rate: rate}
	r.first = r.fingerprint()
	r.live.Save(&r.fullStart)
	game.Save(&r.start)
	if err := graph.SaveErr(&r.start); err != nil {
		return nil, fmt.Errorf("looptest: the first state cannot be saved: %w", err)
	}
	for index := range ticks {
		r.inputs = append(r.inputs, input(rate.Tick(index)))
		r.update(index)
		r.after = append(r.after, r.fingerprint())
		if err := r.checkSave(index + 1); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *straightRun[I, S]) ticks() int64 { return int64(len(r.inputs)) }

func (r *straightRun[I, S]) update(index int64) { r.game.Update(r.rate.Tick(index), r.inputs[index]) }

func (r *straightRun[I, S]) before(index int64) fingerprint {
	if index == 0 {
		return r.first
	}
	return r.after[index-1]
}

// rewind goes back to the start. The game's own Restore may be at fault, so that is used only for what a walk cannot reach.
func (r *straightRun[I, S]) rewind() {
	if r.live.Restore(&r.fullStart) != nil || r.game.Checksum() != r.first.checksum {
		r.game.Restore(&r.start)
	}
}

// runTo puts the game before a tick, by a straight run.
func (r *straightRun[I, S]) runTo(tick int64) {
	r.rewind()
	for index := range tick {
		r.update(index)
	}
}

// differences names the fields in which a straight run before a tick differs from a listing. It moves the game.
func (r *straightRun[I, S]) differences(got *graph.Listing, before int64) string {
	// A game that goes by map order may hit on the same one again.
	const tries = 20
	for range tries {
		r.runTo(before)
		if len(graph.Diff(r.list(), got, 1)) > 0 {
			break
		}
	}
	return describe(r.list(), got)
}

var indexes = regexp.MustCompile(`\[[^]]*\]`)

// checkCoverage looks for a number that ticks change and Restore brings back, but that Checksum leaves out. It
// leaves the game at the end of the run.
func (r *straightRun[I, S]) checkCoverage() error {
	if !r.byHand {
		return nil
	}
	const mostFields = 100_000
	var end S
	var fullEnd graph.Save
	r.game.Save(&end)
	r.live.Save(&fullEnd)
	r.game.Restore(&r.start)
	restored := r.list()
	if r.live.Restore(&fullEnd) != nil || r.game.Checksum() != r.before(r.ticks()).checksum {
		r.game.Restore(&end)
	}

	now, checksum := r.list(), r.game.Checksum()
	covered, missed := map[string]bool{}, []graph.Difference(nil)
	for _, d := range graph.Diff(restored, now, mostFields) {
		field := indexes.ReplaceAllString(d.Path, "[]")
		if !covered[field] && now.Undo(d, func() { covered[field] = r.checksumIsNot(checksum) }) && !covered[field] {
			missed = append(missed, d)
		}
	}
	for _, d := range missed {
		// One item may be a spare, as in a pool, so a field is missed only if all are.
		if !covered[indexes.ReplaceAllString(d.Path, "[]")] {
			return fmt.Errorf("looptest: Checksum misses a field that is saved, as it is the same for both values (%v): add it, %s", d, tagCure)
		}
	}
	return nil
}

// checksumIsNot counts a panic as a change: the checksum has used a number that no longer suits the rest.
func (r *straightRun[I, S]) checksumIsNot(checksum uint64) (differs bool) {
	defer func() { differs = differs || recover() != nil }()
	return r.game.Checksum() != checksum
}
