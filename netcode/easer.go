package netcode

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/floats"
	"github.com/gameloop-go/gameloop/internal/hook"
)

// A correction shrinks to about a third in this time.
const easeTime = 90 * time.Millisecond

// An Easer hides the jumps that a rollback session or a [Predictor] makes when it corrects the game. It draws each
// [gameloop.Motion] where it was, and lets it glide to where it is over a few frames. The state is never changed, and a
// Teleport stays a jump. It is for the goroutine that runs the ticks and draws.
type Easer[V gameloop.Floats] struct {
	tracks map[*gameloop.Motion[V]]*track[V]
	frame  int64 // the last that it drew in
	from   int64 // the tick to which the game has gone back
}

type track[V gameloop.Floats] struct {
	offset     V     // of the picture from the state
	was, prior V     // the motion's Current before the rollback, and before the tick under way
	drawn      int64 // the frame
	teleported int64 // the tick after the one in which it last did
}

// NewEaser returns an easer for the ticks of a loop. It lasts as long as that does.
func NewEaser[V gameloop.Floats](loop *gameloop.Loop) *Easer[V] {
	e := &Easer[V]{tracks: map[*gameloop.Motion[V]]*track[V]{}}
	watchers := hook.Of(loop).Rewinds()
	*watchers = append(*watchers, (*easeWatcher[V])(e))
	return e
}

// At is motion.At(frame) with corrections eased. It knows a motion by its address, which a restore must keep, as
// package snapshot does. It allocates only when it first sees one, and forgets one that a frame does not draw.
func (e *Easer[V]) At(frame gameloop.Frame, motion *gameloop.Motion[V]) V {
	if frame.Index != e.frame {
		e.beginFrame(frame)
	}
	t := e.tracks[motion]
	if t == nil {
		t = &track[V]{teleported: math.MinInt64}
		e.tracks[motion] = t
	}
	t.drawn = frame.Index
	return floats.Combine(motion.At(frame), t.offset, func(at, offset float64) float64 { return at + offset })
}

func (e *Easer[V]) beginFrame(frame gameloop.Frame) {
	kept := math.Exp(-float64(frame.RealDelta) / float64(easeTime))
	for motion, t := range e.tracks {
		if t.drawn != e.frame {
			delete(e.tracks, motion)
		}
		t.offset = floats.Combine(t.offset, t.offset, func(offset, _ float64) float64 { return offset * kept })
	}
	e.frame = frame.Index
}

// An easeWatcher keeps these methods out of the API.
type easeWatcher[V gameloop.Floats] Easer[V]

func (e *easeWatcher[V]) Rewinding(to int64) {
	e.from = to
	for motion, t := range e.tracks {
		t.was = motion.Current
	}
}

func (e *easeWatcher[V]) Running(int64) {
	for motion, t := range e.tracks {
		t.prior = motion.Current
	}
}

// Ran knows a teleport by the motion's no longer coming from where it was.
func (e *easeWatcher[V]) Ran(tick int64) {
	for motion, t := range e.tracks {
		if motion.Current != t.prior && motion.Previous != t.prior {
			t.teleported, t.offset = max(t.teleported, tick+1), *new(V)
		}
	}
}

func (e *easeWatcher[V]) Rewound() {
	for motion, t := range e.tracks {
		if t.teleported > e.from {
			t.offset = *new(V)
			continue
		}
		correction := floats.Combine(t.was, motion.Current, func(was, now float64) float64 { return was - now })
		t.offset = floats.Combine(t.offset, correction, func(a, b float64) float64 {
			if sum := a + b; !math.IsNaN(sum) && !math.IsInf(sum, 0) {
				return sum
			}
			return 0
		})
	}
}

func (e *easeWatcher[V]) Skipped() { clear(e.tracks) }
