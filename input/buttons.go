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

	// The present tick.
	ticks   int // calls of Update
	down    []B
	since   []int // for each of down, the ticks before it was pressed
	changes []change[B]
	seen    []B // down at the end of the last tick, kept from a Discard to the next
	skipped bool
}

type change[B comparable] struct {
	button B
	down   bool
}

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
		b.release(at, button)
	case slices.Contains(b.held, button):
	case slices.Contains(b.refused, button):
		return false
	case !b.press(at, button):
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
		b.release(earliest, b.held[0])
	}
}

// Dropped returns how many presses found no room.
func (b *Buttons[B]) Dropped() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.dropped
}

func (b *Buttons[B]) press(at time.Duration, button B) bool {
	if b.queue.Len()+len(b.held)+2 > b.queue.Capacity {
		return false
	}
	b.held = append(b.held, button)
	return b.queue.Push(b.queue.notBeforeLast(at), change[B]{button, true})
}

func (b *Buttons[B]) release(at time.Duration, button B) {
	b.refused = without(b.refused, button)
	if slices.Contains(b.held, button) {
		b.held = without(b.held, button)
		b.queue.Push(b.queue.notBeforeLast(at), change[B]{button, false})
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
			b.changes = append(b.changes, change[B]{button, false})
		}
	}
	b.seen, b.skipped = b.seen[:0], false
	b.queue.reach(tick.To)
	b.apply(tick.To)
	b.ticks++
}

// Discard throws away the presses that no tick has seen, as during a pause.
// Buttons still held stay down. The next tick hears of the release of any
// button that the last one saw down.
func (b *Buttons[B]) Discard() {
	if !b.skipped {
		b.seen, b.skipped = append(b.seen, b.down...), true
	}
	b.apply(latest)
	b.changes = b.changes[:0]
}

func (b *Buttons[B]) apply(end time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	take := func(c change[B]) bool {
		b.changes = append(b.changes, c)
		if i := slices.Index(b.down, c.button); i >= 0 {
			b.down, b.since = slices.Delete(b.down, i, i+1), slices.Delete(b.since, i, i+1)
		}
		if c.down {
			b.down, b.since = append(b.down, c.button), append(b.since, b.ticks)
		}
		return true
	}
	b.queue.until(end, take)
	for len(b.refused) > 0 && b.press(earliest, b.refused[0]) {
		b.refused = slices.Delete(b.refused, 0, 1)
		b.queue.until(end, take)
	}
}

// Down reports whether the button is held at the end of this tick. A tap
// shorter than a tick shows only in Pressed and Released.
func (b *Buttons[B]) Down(button B) bool { return slices.Contains(b.down, button) }

// Pressed reports whether the button went down in this tick.
func (b *Buttons[B]) Pressed(button B) bool {
	return slices.Contains(b.changes, change[B]{button, true})
}

// Released reports whether the button went up in this tick.
func (b *Buttons[B]) Released(button B) bool {
	return slices.Contains(b.changes, change[B]{button, false})
}

// HeldTicks returns for how many ticks the button has been down: 1 in the tick of
// its press, and 0 while it is up.
func (b *Buttons[B]) HeldTicks(button B) int {
	i := slices.Index(b.down, button)
	if i < 0 {
		return 0
	}
	return b.ticks - b.since[i]
}

// Repeated is Pressed with key repeat: while the button is held, it is true again
// delay ticks after the press, and then every interval ticks.
func (b *Buttons[B]) Repeated(button B, delay, interval int) bool {
	beyond := b.HeldTicks(button) - 1 - max(delay, 0)
	return b.Pressed(button) || beyond >= 0 && beyond%max(interval, 1) == 0
}

// Held yields the buttons that are down, in the order pressed.
func (b *Buttons[B]) Held() iter.Seq[B] { return slices.Values(b.down) }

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
