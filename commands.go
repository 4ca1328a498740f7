package gameloop

// commands are requests that a frame takes once, where a setting stays in force.
type commands struct {
	steps   int64 // calls of Step not yet run
	seek    seekCommand
	resync  bool
	resumed bool // a pause has ended
}

type seekCommand struct {
	wanted bool
	index  int64
}

// take returns the commands as they stand, and leaves the steps that must wait.
// A frame runs one step, unless it forgets the past or seeks.
func (c *commands) take(clockWentBack bool) commands {
	taken := *c
	taken.resync = c.resync || clockWentBack
	c.seek.wanted, c.resync, c.resumed = false, false, false
	if taken.runsStep() {
		c.steps--
	}
	return taken
}

func (c commands) runsStep() bool { return c.steps > 0 && !c.resync && !c.seek.wanted }

// Pause stops game time. Frames keep coming, at no more than 60 a second from
// [Loop.Next], so that events are still handled. Called during a tick, it ends
// that frame's ticks; called before them, it lets them run. Pauses do not nest.
func (l *Loop) Pause() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.settings.paused {
		l.settings.paused = true
		l.pauses.Add(1)
		l.announceChange()
	}
}

// Resume ends a pause and forgets any steps still queued.
func (l *Loop) Resume() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.settings.paused {
		l.settings.paused, l.commands.resumed, l.commands.steps = false, true, 0
		l.announceChange()
	}
}

// Step runs one tick in the next frame of a paused loop. Calls queue, one a
// frame, and are ignored unless the loop is paused.
func (l *Loop) Step() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.settings.paused {
		l.commands.steps++
	}
}

// Resync forgets the time since the last frame, as after loading a level: the
// next frame has a zero Delta and drops nothing.
func (l *Loop) Resync() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.commands.resync = true
}
