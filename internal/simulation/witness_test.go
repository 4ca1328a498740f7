package simulation

import (
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	// A feature that is forgotten may steer for its lease, and the frames at either end of that.
	lettingGo = 400 * ms

	// longestTick is a tick at the lowest rate, speed and slow motion of any script.
	longestTick = 500 * ms
)

// A witness checks the invariants. Its time is the sum of frames, in which a stall counts for little.
type witness struct {
	now       time.Duration
	next      int64 // the tick that must come
	drawn     float64
	position  gameloop.Motion[float64]
	tickedAt  time.Duration
	forgotten map[string]time.Duration // when each party was

	mayDrop    bool // the script has stalled the next frame
	retimed    bool // it has changed the tick rate, and no tick has run at the new one
	sought     bool // it has asked for a seek
	hadATarget bool // at the end of the last frame
}

func (w *witness) beginFrame(p *player, frame gameloop.Frame) {
	w.now += min(frame.RealDelta, 50*ms)
	follows := w.hadATarget || p.loop.Stats().Follows != ""
	if frame.Sought && !w.sought || frame.Jumped && !frame.Sought && !follows {
		p.t.Fatalf("game time was moved unasked: %+v", frame)
	}
	if frame.Dropped > 0 && !w.mayDrop && !w.retimed {
		p.t.Fatalf("ticks were lost unasked: %+v", frame)
	}
	if frame.Jumped {
		w.next, w.drawn = p.loop.NextTick(), 0
		w.position = gameloop.Motion[float64]{Previous: float64(w.next), Current: float64(w.next)}
	}
	w.mayDrop, w.sought = false, false
}

func (w *witness) tick(p *player, tick gameloop.Tick) {
	if tick.Index != w.next {
		p.t.Fatalf("tick %d ran in place of %d", tick.Index, w.next)
	}
	w.next, w.tickedAt = w.next+1, w.now
	w.position.Set(tick, float64(w.next))
	if w.retimed && tick.Delta == p.loop.TickRate().Period() {
		w.retimed, w.drawn = false, 0
	}
}

func (w *witness) endFrame(p *player, frame gameloop.Frame) {
	// Progress toward a tick is kept as a time, so it is another share of a tick at a new rate.
	drawn := w.position.At(frame)
	if drawn < w.drawn-1e-6 && !w.retimed {
		p.t.Fatalf("the picture went back from %v to %v: %+v", w.drawn, drawn, frame)
	}
	w.drawn = drawn

	stats := p.loop.Stats()
	w.checkOwner(p, stats.HeldBy)
	w.checkOwner(p, stats.Follows)
	w.hadATarget = stats.Follows != ""
	if p.loop.Paused() || p.loop.Speed() == 0 || stats.HeldBy != "" || stats.Follows != "" {
		w.tickedAt = w.now
	}
	if w.now-w.tickedAt > longestTick {
		p.t.Fatalf("the loop stands still, and cannot say why: %+v", stats)
	}
}

func (w *witness) checkOwner(p *player, party string) {
	if party == "" || party == "the game" || party == "a hit-stop" {
		return
	}
	for _, f := range p.features {
		if f.party == party {
			return
		}
	}
	if at, forgotten := w.forgotten[party]; !forgotten || w.now-at > lettingGo {
		p.t.Fatalf("%s has ended, and still steers", party)
	}
}
