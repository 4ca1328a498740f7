package ebitenloop

import (
	"iter"
	"slices"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
)

// FrameButtons are those of one kind in one frame. They have the meanings of an [input.State], and a press
// that is read here is consumed.
type FrameButtons[B comparable] struct {
	tracker input.Buttons[B] // for which each frame is a tick
	down    []B
	taken   []B
}

// begin takes a frame's buttons. A fresh one was pressed in this frame, though it may also have
// been down in the last.
func (b *FrameButtons[B]) begin(down, fresh []B) {
	for _, button := range b.down {
		if !slices.Contains(down, button) || slices.Contains(fresh, button) {
			b.tracker.PushNext(button, false)
		}
	}
	for _, button := range down {
		b.tracker.PushNext(button, true)
	}
	b.tracker.Update(gameloop.Tick{})
	b.down, b.taken = append(b.down[:0], down...), b.taken[:0]
}

// Down reports whether the button is held. It consumes nothing.
func (b *FrameButtons[B]) Down(button B) bool { return b.tracker.Down(button) }

// Released reports whether the button went up in this frame. It consumes nothing.
func (b *FrameButtons[B]) Released(button B) bool { return b.tracker.Released(button) }

// Pressed reports whether the button went down in this frame, and if so consumes that press.
func (b *FrameButtons[B]) Pressed(button B) bool {
	pressed := b.tracker.Pressed(button)
	b.taken = appendIf(pressed && !slices.Contains(b.taken, button), b.taken, button)
	return pressed
}

// Presses consumes and yields each of this frame's presses, as for "press any key".
func (b *FrameButtons[B]) Presses() iter.Seq[B] {
	return func(yield func(B) bool) {
		for _, button := range b.down {
			if b.Pressed(button) && !yield(button) {
				return
			}
		}
	}
}

// passOn gives the ticks what the menu has left of the frame, and calls passed with each change. While
// captured, no button goes down. One whose press the ticks do not get is down for as long as it is held.
func (b *FrameButtons[B]) passOn(ticks *input.Buttons[B], captured bool, passed func(button B, down bool)) {
	for button, down := range b.tracker.Changes() {
		if !down {
			ticks.PushNext(button, false)
			passed(button, false)
		}
	}
	for _, button := range b.down {
		switch {
		case captured || slices.Contains(b.taken, button): // A tap lasts one frame, so it is not down until the next.
		case !b.tracker.Pressed(button):
			ticks.Hold(button)
		case ticks.PushNext(button, true):
			passed(button, true)
		}
	}
}
