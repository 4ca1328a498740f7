package input

import (
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

// Buttons gives each tick the state of keys, mouse buttons or anything else
// that goes down and up. The zero value is ready.
//
// Any goroutine may call Push, PushNext, ReleaseAll and Dropped. The other
// methods belong to the goroutine that runs the ticks.
type Buttons[B comparable] struct {
	// Capacity is the most changes held, if positive; the default is 256 and
	// the least 2. Set it before the first push.
	Capacity int

	mu      sync.Mutex
	queue   Queue[change[B]]
	held    []B // as of the last change queued; each has room kept for its release
	refused []B // still held, and waiting for room
	pushed  bool
	dropped int64

	// Of the present tick.
	down    []hold[B] // in the order pressed
	changes []change[B]
	seen    []B // down at the end of the last tick, kept from a Discard to the next
	skipped bool
}

// A hold is a button that has been down for so many ticks.
type hold[B comparable] struct {
	button B
	ticks  int
}

type change[B comparable] struct {
	button B
	down   bool
}

func press[B comparable](button B) change[B] {
	return change[B]{button, true}
}

func release[B comparable](button B) change[B] { return change[B]{button, false} }

// Push records that a button went down or up at a time on the loop's clock.
// Changes keep the order of the calls, and repeats are ignored.
//
// When ticks fall too far behind, Push drops presses and returns false. It
// never drops the release of a press that it took, and a button still held is
// pressed once there is room, so the state always ends up right.
func (b *Buttons[B]) Push(at time.Duration, button B, down bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.pushed {
		b.pushed, b.queue.Capacity = true, max(capacityOr(b.Capacity), 2)
	}
	switch {
	case !down:
		b.queueRelease(at, button)
	case slices.Contains(b.held, button):
	case slices.Contains(b.refused, button):
		return false
	case !b.queuePress(at, button):
		if b.dropped++; len(b.refused) < b.queue.Capacity {
			b.refused = append(b.refused, button)
		}
		return false
	}
	return true
}

// PushNext is Push for a change that the next tick should see.
func (b *Buttons[B]) PushNext(button B, down bool) bool { return b.Push(earliest, button, down) }

// ReleaseAll lets go of every button, as when a window loses focus and will
// not hear of their release.
func (b *Buttons[B]) ReleaseAll() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refused = b.refused[:0]
	for len(b.held) > 0 {
		b.queueRelease(earliest, b.held[0])
	}
}

// Dropped returns how many presses found no room.
func (b *Buttons[B]) Dropped() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.dropped
}

func (b *Buttons[B]) queuePress(at time.Duration, button B) bool {
	if b.queue.Len()+len(b.held)+2 > b.queue.Capacity {
		return false
	}
	b.held = append(b.held, button)
	return b.queue.Push(b.queue.notBeforeLast(at), press(button))
}

func (b *Buttons[B]) queueRelease(at time.Duration, button B) {
	b.refused = without(b.refused, button)
	if slices.Contains(b.held, button) {
		b.held = without(b.held, button)
		b.queue.Push(b.queue.notBeforeLast(at), release(button))
	}
}

func without[B comparable](buttons []B, button B) []B {
	return slices.DeleteFunc(buttons, func(other B) bool { return other == button })
}

// Update moves on to tick. Call it once, at the start of every tick.
func (b *Buttons[B]) Update(tick gameloop.Tick) {
	b.changes = b.changes[:0]
	for _, button := range b.seen {
		if !b.Down(button) {
			b.changes = append(b.changes, release(button))
		}
	}
	b.seen, b.skipped = b.seen[:0], false
	b.queue.reach(tick.To)
	b.apply(tick.To)
	for i := range b.down {
		b.down[i].ticks++
	}
}

// Discard throws away the presses that no tick has seen, as during a pause.
// Buttons still held stay down. The next tick hears of the release of any
// button that the last one saw down.
func (b *Buttons[B]) Discard() {
	if !b.skipped {
		b.seen, b.skipped = slices.AppendSeq(b.seen, b.Held()), true
	}
	b.apply(latest)
	b.changes = b.changes[:0]
}

func (b *Buttons[B]) apply(end time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	take := func(c change[B]) bool {
		b.changes = append(b.changes, c)
		if i := b.indexOf(c.button); i >= 0 {
			b.down = slices.Delete(b.down, i, i+1)
		}
		if c.down {
			b.down = append(b.down, hold[B]{button: c.button})
		}
		return true
	}
	b.queue.until(end, take)
	for len(b.refused) > 0 && b.queuePress(earliest, b.refused[0]) {
		b.refused = slices.Delete(b.refused, 0, 1)
		b.queue.until(end, take)
	}
}

func (b *Buttons[B]) indexOf(button B) int {
	return slices.IndexFunc(b.down, func(h hold[B]) bool { return h.button == button })
}

// Down reports whether the button is held at the end of this tick. A tap
// shorter than a tick shows only in Pressed and Released.
func (b *Buttons[B]) Down(button B) bool { return b.indexOf(button) >= 0 }

// Pressed reports whether the button went down in this tick.
func (b *Buttons[B]) Pressed(button B) bool {
	return slices.Contains(b.changes, press(button))
}

// Released reports whether the button went up in this tick.
func (b *Buttons[B]) Released(button B) bool {
	return slices.Contains(b.changes, release(button))
}

// HeldTicks returns for how many ticks the button has been down: 1 in the tick of
// its press, and 0 while it is up.
func (b *Buttons[B]) HeldTicks(button B) int {
	i := b.indexOf(button)
	if i < 0 {
		return 0
	}
	return b.down[i].ticks
}

// Repeated is Pressed with key repeat: while the button is held, it is true again
// delay ticks after the press, and then every interval ticks.
func (b *Buttons[B]) Repeated(button B, delay, interval int) bool {
	beyond := b.HeldTicks(button) - 1 - max(delay, 0)
	return b.Pressed(button) || beyond >= 0 && beyond%max(interval, 1) == 0
}

// Held yields the buttons that are down, in the order pressed.
func (b *Buttons[B]) Held() iter.Seq[B] {
	return func(yield func(B) bool) {
		for _, h := range b.down {
			if !yield(h.button) {
				return
			}
		}
	}
}

// Changes yields every press (true) and release (false) of this tick, in order.
func (b *Buttons[B]) Changes() iter.Seq2[B, bool] {
	return func(yield func(B, bool) bool) {
		for _, c := range b.changes {
			if !yield(c.button, c.down) {
				return
			}
		}
	}
}
