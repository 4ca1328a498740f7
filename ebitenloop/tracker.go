package ebitenloop

import "slices"

type change[B Button] struct {
	button B
	down   bool
}

// A hold is a button that so many ticks have seen down.
type hold[B Button] struct {
	button B
	ticks  int
}

// A tracker turns the buttons of frames into those of ticks.
type tracker[B Button] struct {
	held    []hold[B]   // as the next tick will have them
	seen    []hold[B]   // as the last had them
	changes []change[B] // since then
	down    []hold[B]   // scratch
}

func holding[B Button](holds []hold[B], button B) int {
	return slices.IndexFunc(holds, func(h hold[B]) bool { return h.button == button })
}

// push takes what a menu has left of a frame, and returns the changes that it made. While captured,
// no button goes down. One whose press the ticks do not get is down for as long as it is held.
func (t *tracker[B]) push(frame *FrameButtons[B], captured bool) []change[B] {
	before := len(t.changes)
	t.held = slices.DeleteFunc(t.held, func(h hold[B]) bool {
		released := !frame.Down(h.button) || slices.Contains(frame.pressed, h.button)
		known := h.ticks > 0 || t.lastChangeIsPress(h.button)
		t.changes = appendIf(released && known, t.changes, change[B]{h.button, false})
		return released
	})
	for _, button := range frame.down {
		pressed, taken := slices.Contains(frame.pressed, button), slices.Contains(frame.taken, button)
		// A tap lasts one frame, so a press that was taken is not down until the next.
		if !captured && !taken && holding(t.held, button) < 0 {
			t.held = append(t.held, hold[B]{button: button})
			t.changes = appendIf(pressed && len(t.changes) < mostPending, t.changes, change[B]{button, true})
		}
	}
	return t.changes[before:]
}

func (t *tracker[B]) lastChangeIsPress(button B) bool {
	for _, c := range slices.Backward(t.changes) {
		if c.button == button {
			return c.down
		}
	}
	return false
}

// discard forgets the changes, but for the release of each button that the last tick saw down.
func (t *tracker[B]) discard() {
	t.changes = t.changes[:0]
	for _, h := range t.seen {
		t.changes = appendIf(holding(t.held, h.button) < 0, t.changes, change[B]{h.button, false})
	}
}

// tick appends a tick's lists to data. As in Ebitengine, a button that was tapped in it is down,
// and so is a modifier that was let go after some press, as in a quick Ctrl+S.
func (t *tracker[B]) tick(data []byte, modifiers []B) []byte {
	for i := range t.held {
		t.held[i].ticks++
	}
	t.down = append(t.down[:0], t.held...)
	chord := false
	for _, c := range t.changes {
		switch last := holding(t.seen, c.button); {
		case holding(t.down, c.button) >= 0:
		case c.down:
			t.down = append(t.down, hold[B]{c.button, 1})
		case chord && last >= 0 && slices.Contains(modifiers, c.button):
			t.down = append(t.down, hold[B]{c.button, t.seen[last].ticks + 1})
		}
		chord = chord || c.down
	}
	data = appendList(data, t.down, func(data []byte, h hold[B]) []byte { return appendButton(data, h.button, h.ticks) })
	data = appendList(data, t.changes, func(data []byte, c change[B]) []byte { return appendButton(data, c.button, oneIf(c.down)) })
	t.seen, t.changes = append(t.seen[:0], t.held...), t.changes[:0]
	return data
}
