package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/stage"
)

// The kind of a frame is zero for an ordinary one. The others can come together.
type kind uint8

const (
	first kind = 1 << iota
	resync
	seek
	lone // it runs one tick; always with resync
)

// commands are requests that a frame takes once, where a setting stays in force.
type commands struct {
	kind    kind
	resumed bool // a pause has ended
	seekTo  int64
	steps   int64         // calls of Step not yet run
	planned time.Duration // how long a host may have waited under a cap that no frame saw
}

// takeOrders writes the frame's Orders, and decides its kind.
func (s *state) takeOrders(f *stage.Frame) kind {
	c, kind := &s.commands, s.commands.kind
	if f.Elapsed < 0 {
		kind |= resync
	}
	f.Resumed, f.Planned, f.Single = c.resumed, c.planned, c.steps > 0 && kind == 0 || kind&lone != 0
	f.Paused = f.Set.Paused || c.resumed
	f.Frozen = f.Set.Paused && c.steps == 0 || f.WasHeld && s.atHold()
	f.HoldBefore, f.Background, s.background.inFrame = s.steering.holdBefore, s.background.inFrame, s.background.now
	if leader := s.steering.leader; leader != nil {
		f.Target = &leader.target
	}
	if f.Single && kind == 0 {
		c.steps--
	}
	c.kind, c.planned, c.resumed = 0, 0, c.resumed && kind&first != 0 // The first frame has no time to leave out.
	return kind
}

// Pause stops game time. Frames keep coming, so that events are still handled: from
// [Loop.Next] at the display's rate, or without VSync at no more than 60 a second. Called during a tick, it ends
// that frame's ticks; called before them, it lets them run. Pauses do not nest.
func (l *Loop) Pause() {
	_ = l.change("Pause", func(s *state) {
		if !s.settings.paused {
			s.settings.paused = true
			s.pauses++
		}
	})
}

// Resume ends a pause and forgets any steps still queued.
func (l *Loop) Resume() {
	_ = l.change("Resume", func(s *state) {
		if s.settings.paused {
			s.settings.paused, s.commands.resumed, s.commands.steps = false, true, 0
		}
	})
}

// Step runs one tick in the next frame of a paused loop. Calls queue, one a
// frame, and are ignored unless the loop is paused.
func (l *Loop) Step() {
	s := l.lock()
	defer l.unlock()
	if s.settings.paused {
		s.commands.steps++
	}
}

// Resync forgets the time since the last frame, as after loading a level: the
// next frame has a zero Delta and drops nothing.
func (l *Loop) Resync() {
	defer l.unlock()
	l.lock().commands.kind |= resync
}

// TickNow makes the next frame run one tick and take in no time. It is for a host that
// promises a tick before the first picture.
func (p *Party) TickNow() {
	s := p.loop.lock()
	defer p.loop.unlock()
	if s.byEngine {
		_ = s.refuse("TickNow")
		return
	}
	s.commands.kind |= resync | lone
}
