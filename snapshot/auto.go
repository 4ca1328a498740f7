package snapshot

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/graph"
	"github.com/gameloop-go/gameloop/internal/shape"
)

// Auto makes a Simulation of any world. A field tagged `gameloop:"-"` is not part of the state. The Simulation
// is for one goroutine, and no other may change the world while that calls it.
//
// Call it when the world is in its first state. The error names the path to anything that cannot be saved
// rightly. If such a thing appears later, [State.Err] names it, and so does whatever runs the game.
func Auto[W, I any](world *W, update func(gameloop.Tick, I), options ...Option) (gameloop.Simulation[I, State], error) {
	if world == nil || update == nil {
		return nil, errors.New("snapshot: Auto needs a world and its update function")
	}
	set := settings{limit: graph.DefaultLimit}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&set)
		}
	}
	planner, err := shape.NewPlanner(set.rules...)
	if err := errors.Join(set.err, err); err != nil {
		return nil, fmt.Errorf("snapshot: %w", err)
	}
	if planner.Of(reflect.TypeFor[W]()).Role == shape.LeftAlone {
		return nil, fmt.Errorf("snapshot: the world is a %v, which is left alone, so nothing would be saved", reflect.TypeFor[W]())
	}
	s := &simulation[I]{graph.Owner{World: graph.NewWorld(reflect.ValueOf(world), planner, set.limit, set.sources)}, update}
	var first State
	s.Save(&first)
	if err := first.Err(); err != nil {
		return nil, err
	}
	s.World.Anchor()
	return s, nil
}

type simulation[I any] struct {
	graph.Owner
	update func(gameloop.Tick, I)
}

func (s *simulation[I]) Update(tick gameloop.Tick, in I) { s.update(tick, in) }

func (s *simulation[I]) Save(into *State) { s.World.Save(into.save()) }

// Restore panics rather than leave the game in a state that it never had.
func (s *simulation[I]) Restore(from *State) {
	if err := s.World.Restore(from.save()); err != nil {
		panic(fmt.Errorf("snapshot: %w", err))
	}
}

func (s *simulation[I]) Checksum() uint64 { return s.World.Checksum() }
