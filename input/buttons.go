package input

import (
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

// Buttons tracks keys, mouse buttons or anything else that goes down and up, and gives each tick
// their [State]. The zero value is ready.
//
// Any goroutine may call Push, PushNext, Hold, ReleaseAll and Dropped. The other
// methods belong to the goroutine that runs the ticks.
type Buttons[B comparable] struct {
	// Capacity is the most changes held, if positive; the default is 256 and
	// the least 2. Set it before the first push.
	Capacity int

	// Modifiers, such as Ctrl, are still Down in a tick in which they are let go after another
	// button's press, so that a quick Ctrl+S is seen as one.
	Modifiers []B

	mu      sync.Mutex
	queue   Queue[change[B]]
	held    []B         // as of the last change queued; each has room kept for its release
	refused []change[B] // still held, and waiting for room
	pushed  bool
	dropped int64

	// The ticks'.
	down    []hold[B] // in the order pressed
	seen    []hold[B] // as the last tick ended
	changes []change[B]
	skipped bool // by a Discard, since the last tick
	state   State[B]
}

// A hold is a button that has been down for so many ticks.
type hold[B comparable] struct {
	button B
	ticks  int
	known  bool // a tick hears that it is down, and so must hear of its release
}

type change[B comparable] struct {
	button B
	down   bool
	silent bool // it is down with no press
}

func (c change[B]) isOfSameButton(other change[B]) bool { return c.button == other.button }

func release[B comparable](button B) change[B] { return change[B]{button: button} }

// Push records that a button went down or up at a time on the loop's clock.
// Changes keep the order of the calls, and repeats are ignored.
//
// When ticks fall too far behind, Push drops presses and returns false. It
// never drops the release of a press that it took, and a button still held is
// pressed once there is room, so the state always ends up right.
func (b *Buttons[B]) Push(at time.Duration, button B, down bool) bool {
	return b.push(at, change[B]{button: button, down: down})
}

// Hold is PushNext for a button that is down with no press, as when a menu has consumed that.
func (b *Buttons[B]) Hold(button B) bool { return b.push(earliest, change[B]{button, true, true}) }

func (b *Buttons[B]) push(at time.Duration, c change[B]) bool {
	button := c.button
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.pushed {
		b.pushed, b.queue.Capacity = true, max(capacityOr(b.Capacity), 2)
	}
	switch {
	case !c.down:
		b.queueRelease(at, button)
	case slices.Contains(b.held, button):
	case slices.ContainsFunc(b.refused, c.isOfSameButton):
		return false
	case !b.queuePress(at, c):
		b.dropped++
		if len(b.refused) < b.queue.Capacity {
			b.refused = append(b.refused, c)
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

func (b *Buttons[B]) queuePress(at time.Duration, c change[B]) bool {
	if b.queue.Len()+len(b.held)+2 > b.queue.Capacity {
		return false
	}
	b.held = append(b.held, c.button)
	return b.queue.Push(b.queue.notBeforeLast(at), c)
}

func (b *Buttons[B]) queueRelease(at time.Duration, button B) {
	b.refused = slices.DeleteFunc(b.refused, release(button).isOfSameButton)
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
	for _, h := range b.seen {
		if i := indexOf(b.down, h.button); i >= 0 {
			b.down[i].known = true
		} else if b.skipped {
			b.changes = append(b.changes, release(h.button))
		}
	}
	b.queue.reach(tick.To)
	b.apply(tick.To)
	for i := range b.down {
		b.down[i].ticks++
	}
	b.fillState()
	b.seen, b.skipped = append(b.seen[:0], b.down...), false
}

func (b *Buttons[B]) fillState() {
	b.state = State[B]{}
	for _, h := range b.down {
		b.state.HoldFor(h.button, h.ticks)
	}
	afterAPress := false
	for _, c := range b.changes {
		switch seen := indexOf(b.seen, c.button); {
		case b.state.Down(c.button):
		case c.down:
			b.state.Hold(c.button)
		case afterAPress && seen >= 0 && slices.Contains(b.Modifiers, c.button):
			b.state.HoldFor(c.button, b.seen[seen].ticks+1)
		}
		afterAPress = afterAPress || c.down
	}
	for _, c := range b.changes {
		b.state.Change(c.button, c.down)
	}
}

// Discard throws away the presses that no tick has seen, as during a pause.
// Buttons still held stay down. The next tick hears of the release of any
// button that the last one saw down.
func (b *Buttons[B]) Discard() {
	b.apply(latest)
	for i := range b.down {
		b.down[i].known = false
	}
	b.changes, b.skipped = b.changes[:0], true
	b.fillState()
}

func (b *Buttons[B]) apply(end time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	take := func(c change[B]) bool {
		heard := !c.silent
		if c.down {
			b.down = append(b.down, hold[B]{button: c.button, known: heard})
		} else {
			i := indexOf(b.down, c.button)
			heard = b.down[i].known
			b.down = slices.Delete(b.down, i, i+1)
		}
		if heard {
			b.changes = append(b.changes, c)
		}
		return true
	}
	b.queue.until(end, take)
	for len(b.refused) > 0 && b.queuePress(earliest, b.refused[0]) {
		b.refused = slices.Delete(b.refused, 0, 1)
		b.queue.until(end, take)
	}
}

func indexOf[B comparable](holds []hold[B], button B) int {
	return slices.IndexFunc(holds, func(h hold[B]) bool { return h.button == button })
}

// State returns this tick's buttons as a plain value, which stays the same for as long as nothing happens.
// It leaves out for how long each has been held.
func (b *Buttons[B]) State() State[B] { return b.state.uncounted() }

// CountedState is State with the counts for HeldTicks and Repeated, which change in every tick.
func (b *Buttons[B]) CountedState() State[B] { return b.state }

// Down is [State.Down] of this tick.
func (b *Buttons[B]) Down(button B) bool { return b.state.has(button, downFlag) }

// Pressed is [State.Pressed] of this tick.
func (b *Buttons[B]) Pressed(button B) bool { return b.state.has(button, pressedFlag) }

// Released is [State.Released] of this tick.
func (b *Buttons[B]) Released(button B) bool { return b.state.has(button, releasedFlag) }

// HeldTicks is [State.HeldTicks] of this tick.
func (b *Buttons[B]) HeldTicks(button B) int { return b.state.HeldTicks(button) }

// Repeated is [State.Repeated] of this tick.
func (b *Buttons[B]) Repeated(button B, delay, interval int) bool {
	return b.state.Repeated(button, delay, interval)
}

// Held is [State.Held] of this tick.
func (b *Buttons[B]) Held() iter.Seq[B] { return b.state.Held() }

// Changes is [State.Changes] of this tick.
func (b *Buttons[B]) Changes() iter.Seq2[B, bool] { return b.state.Changes() }
