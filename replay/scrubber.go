package replay

import (
	"cmp"
	"errors"
	"fmt"
	"sort"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/graph"
)

// States are kept at three spacings: through the whole replay, and ever closer before the last seek.
const levels = 3

// A Scrubber puts a game at any tick of a replay, by restoring the nearest state that it has
// kept and running forward. It is for one goroutine.
type Scrubber[I, S any] struct {
	player *Player[I]
	game   gameloop.Simulation[I, S]
	next   int64 // the tick of the tape that the game would run

	kept    [levels][]kept[S]
	spacing [levels]int64
}

type kept[S any] struct {
	before int64
	saved  bool
	state  S
}

// NewScrubber takes a game in the state in which the replay begins. It keeps at most so many of
// the game's saves, which must be three or more. With 300, a seek to anywhere that has been passed
// runs at most a hundredth of the replay, and a step back about two ticks, on average.
func NewScrubber[I, S any](player *Player[I], game gameloop.Simulation[I, S], states int) (*Scrubber[I, S], error) {
	if player == nil || game == nil || states < levels {
		return nil, errors.New("replay: a scrubber needs a player, a game and at least 3 states")
	}
	if player.scrubbed = true; errors.Is(player.err, errNeedsScrubber) {
		player.err = nil
	}
	s := &Scrubber[I, S]{player: player, game: game}
	covered := player.tape.ticks + 1
	for level := range levels {
		slots := min(int64(states/levels), covered)
		s.kept[level], s.spacing[level] = make([]kept[S], slots), (covered+slots-1)/slots
		if covered = s.spacing[level]; level == levels-2 {
			covered = min(covered, int64(states/levels)) // so that the last has every tick
		}
	}
	s.keep(0)
	if err := graph.SaveErr(&s.kept[0][0].state); err != nil {
		return nil, fmt.Errorf("replay: the first state cannot be saved: %w", err)
	}
	return s, nil
}

// NextTick returns the tick of the replay that the game would run next.
func (s *Scrubber[I, S]) NextTick() int64 { return s.player.header.FirstTick + s.next }

// Frame returns a loop's frame as the game would have had it, for drawing a [gameloop.Motion].
func (s *Scrubber[I, S]) Frame(frame gameloop.Frame) gameloop.Frame {
	frame.NextTick = s.player.header.FirstTick + s.next
	if l := s.lastLoad(s.next - 1); l != nil {
		frame.NextTick = l.NextTick + s.next - l.at
	}
	return frame
}

// lastLoad returns the last state that was loaded before a tick of the tape ran, or nil.
func (s *Scrubber[I, S]) lastLoad(tick int64) *load {
	loads := s.player.tape.loads
	if i := sort.Search(len(loads), func(i int) bool { return loads[i].at > tick }); i > 0 {
		return &loads[i-1]
	}
	return nil
}

// SeekTick puts the game just before a tick of the replay, from its FirstTick to its EndTick, or at
// the nearer of those. To play, seek to each tick in turn. If the game diverges from the recorded
// checksums it still arrives, and the error names the first such tick that was run.
func (s *Scrubber[I, S]) SeekTick(index int64) (diverged error) {
	first := s.player.header.FirstTick
	target := min(max(index, first)-first, s.player.tape.ticks)
	s.restoreNearest(target)
	for s.next < target {
		place := gameloop.Tick{Index: first + s.next}
		in := s.player.Input(place)
		if in == nil {
			return s.player.Err()
		}
		tick, err := s.prepare()
		if err != nil {
			return err
		}
		s.game.Update(tick, *in)
		diverged = cmp.Or(diverged, s.player.Check(place, s.game.Checksum()))
		s.next++
		s.keep(target)
	}
	return diverged
}

// prepare loads any state that was recorded before the next tick, and returns that tick as the game had it.
func (s *Scrubber[I, S]) prepare() (gameloop.Tick, error) {
	header, l := &s.player.header, s.lastLoad(s.next)
	if l == nil {
		return header.Rate.Tick(header.FirstTick + s.next), nil
	}
	if l.at == s.next && l.Kind != jump {
		if err := s.restore(l); err != nil {
			return gameloop.Tick{}, fmt.Errorf("replay: the state loaded before tick %d: %w", s.NextTick(), err)
		}
	}
	return header.Rate.Tick(l.NextTick + s.next - l.at), nil
}

// restore puts the game in the state of a load, or in the one that a restart goes back to.
func (s *Scrubber[I, S]) restore(l *load) error {
	source := l
	for source != nil && source.Kind != "" {
		source = s.lastLoad(source.at - 1)
	}
	if source == nil || source.NextTick != l.NextTick {
		s.game.Restore(&s.kept[0][0].state)
		return nil
	}
	var state S
	err := decodeLoad(source, s.player.header.Arch, &state)
	if err == nil {
		err = graph.CheckRestore(s.game, &state)
	}
	if err == nil {
		s.game.Restore(&state)
	}
	return err
}

func (s *Scrubber[I, S]) restoreNearest(target int64) {
	var nearest *kept[S]
	for _, level := range s.kept {
		for i := range level {
			if k := &level[i]; k.saved && k.before <= target && (nearest == nil || k.before > nearest.before) {
				nearest = k
			}
		}
	}
	if s.next > target || s.next < nearest.before {
		s.game.Restore(&nearest.state)
		s.next = nearest.before
	}
}

// keep saves the game at the widest spacing that it lies on, unless that save would be
// replaced on the way to target.
func (s *Scrubber[I, S]) keep(target int64) {
	for level, slots := range s.kept {
		spacing, count := s.spacing[level], int64(len(slots))
		if s.next%spacing != 0 || target-s.next >= spacing*count {
			continue
		}
		if k := &slots[s.next/spacing%count]; !k.saved || k.before != s.next {
			k.before, k.saved = s.next, true
			s.game.Save(&k.state)
			k.saved = graph.SaveErr(&k.state) == nil // Otherwise a seek runs from an earlier one.
		}
		return
	}
}
