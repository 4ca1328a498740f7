package gameloop

// Pause stops game time. Frames keep coming, so that events are still handled: from [Loop.Next] at
// the display's rate, or without VSync at no more than 60 a second. Called during a tick, it makes the
// rest of that frame's ticks wait for the end of the pause; called before them, it lets them run.
// Pauses do not nest.
func (l *Loop) Pause() {
	_ = l.steer("Pause", func(s *state) error {
		if !s.settings.paused {
			s.pauses++
			s.change(l.clock, func(set *settings) { set.paused = true })
		}
		return nil
	})
}

// Resume ends a pause and forgets any steps still queued.
func (l *Loop) Resume() {
	s := l.lock()
	defer l.unlock()
	if s.settings.paused {
		s.commands.resumed, s.commands.steps = true, 0
		s.change(l.clock, func(set *settings) { set.paused = false })
	}
}

// Step runs one tick in the next frame of a paused loop. Calls queue, one a
// frame, and are ignored unless the loop is paused.
func (l *Loop) Step() {
	s := l.lock()
	defer l.unlock()
	if s.settings.paused {
		s.commands.steps++
		s.requested = true
		s.rouse()
	}
}

// Resync forgets the time since the last frame, as after loading a level: the
// next frame has a zero Delta and drops nothing.
func (l *Loop) Resync() {
	s := l.lock()
	defer l.unlock()
	s.commands.resync, s.requested = true, true
}
