package netcode

import (
	"iter"
	"slices"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

// A cue that a rollback moves by up to so many ticks is the same one.
const cueSlack = 2

// Cues turn what ticks emit into sounds and effects that happen once, although a rollback session or a [Predictor]
// runs those ticks again. They work as well in a game that never goes back. They are for the goroutine that runs the
// ticks, and are no part of the state: package snapshot leaves them alone.
//
// E says what happened, such as a struct of a sound and who made it. Leave out whatever a rollback may change a
// little, such as a position, since only equal values count as the same cue.
type Cues[E comparable] struct {
	emitted []emitted[E] // in the order in which they first were
}

// A Cue is news for the game.
type Cue[E comparable] struct {
	_ struct{}

	What E
	Tick int64

	// TakenBack says that a cue which the game has had did not happen after all, so its sound or effect can stop.
	TakenBack bool
}

type emitted[E comparable] struct {
	Cue[E]
	heard    bool // by the game
	doubtful bool // its tick has been rolled back, and has not emitted it again
}

// NewCues returns cues for the ticks of a loop. They last as long as that does.
func NewCues[E comparable](loop *gameloop.Loop) *Cues[E] {
	c := new(Cues[E])
	watchers := hook.Of(loop).Rewinds()
	*watchers = append(*watchers, (*cueWatcher[E])(c))
	return c
}

// Emit says that something has happened in a tick. On nil Cues it does nothing, as on a server or in a test.
func (c *Cues[E]) Emit(tick gameloop.Tick, what E) {
	if c == nil {
		return
	}
	for distance := range int64(cueSlack + 1) {
		for i := range c.emitted {
			if e := &c.emitted[i]; e.doubtful && e.What == what && max(e.Tick-tick.Index, tick.Index-e.Tick) == distance {
				e.Tick, e.doubtful = tick.Index, false
				return
			}
		}
	}
	if len(c.emitted) == cap(c.emitted) {
		c.emitted = slices.DeleteFunc(c.emitted, func(e emitted[E]) bool { return e.Tick < tick.Index-remembered || e.Tick > tick.Index+remembered })
	}
	c.emitted = append(c.emitted, emitted[E]{Cue: Cue[E]{What: what, Tick: tick.Index}})
}

// News yields each cue once, and once more if it is taken back. Range over it in every frame, after the ticks.
func (c *Cues[E]) News() iter.Seq[Cue[E]] {
	return func(yield func(Cue[E]) bool) {
		for i := 0; i < len(c.emitted); i++ {
			e := c.emitted[i]
			switch {
			case e.TakenBack:
				c.emitted, i = slices.Delete(c.emitted, i, i+1), i-1
			case !e.heard && !e.doubtful:
				c.emitted[i].heard = true
			default:
				continue
			}
			if !yield(e.Cue) {
				return
			}
		}
	}
}

// A cueWatcher keeps these methods out of the API.
type cueWatcher[E comparable] Cues[E]

func (c *cueWatcher[E]) Rewinding(to int64) {
	for i := range c.emitted {
		e := &c.emitted[i]
		e.doubtful = e.doubtful || e.Tick >= to && !e.TakenBack
	}
}

func (*cueWatcher[E]) Rewound()      {}
func (*cueWatcher[E]) Running(int64) {}
func (c *cueWatcher[E]) Skipped()    { c.emitted = slices.Delete(c.emitted, 0, len(c.emitted)) }

// Ran takes back the cues that it is now too late to emit again.
func (c *cueWatcher[E]) Ran(tick int64) {
	for i := 0; i < len(c.emitted); i++ {
		switch e := &c.emitted[i]; {
		case !e.doubtful || e.Tick+cueSlack > tick:
		case e.heard:
			e.doubtful, e.TakenBack = false, true
		default:
			c.emitted, i = slices.Delete(c.emitted, i, i+1), i-1
		}
	}
}
