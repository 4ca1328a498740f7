package netcode

import (
	"fmt"
	"math"
)

// A Verdict is what a [Buffer] made of a value.
type Verdict int

// Only an Accepted value is kept.
const (
	Accepted  Verdict = iota
	Duplicate         // the tick has a value already
	Late              // the tick is before the window
	TooEarly          // the tick is after the window
)

// String returns the verdict in words.
func (v Verdict) String() string {
	if v < Accepted || v > TooEarly {
		return fmt.Sprintf("Verdict(%d)", int(v))
	}
	return [...]string{"accepted", "duplicate", "late", "too early"}[v]
}

// A Buffer holds at most one value for each tick in a window of fixed size. Only its
// owner moves the window, so no sender can make it grow or wait. It is for one
// goroutine at a time.
type Buffer[T any] struct {
	first int64
	slots []slot[T]
}

type slot[T any] struct {
	value  T
	filled bool
}

// NewBuffer returns a buffer whose window is size ticks from tick 0. It panics if size
// is not positive.
func NewBuffer[T any](size int) *Buffer[T] {
	if size <= 0 {
		panic(fmt.Sprintf("netcode: a buffer needs a positive size, not %d", size))
	}
	return &Buffer[T]{slots: make([]slot[T], size)}
}

func (b *Buffer[T]) end() int64 { return b.first + int64(len(b.slots)) }

func (b *Buffer[T]) slot(tick int64) *slot[T] { return &b.slots[tick%int64(len(b.slots))] }

// MoveTo makes the window begin at first, or at 0 if that is below zero. It forgets
// the values that leave the window. Moving back forgets them all, as those ticks are
// about to happen again.
func (b *Buffer[T]) MoveTo(first int64) {
	size := int64(len(b.slots))
	first = min(max(first, 0), math.MaxInt64-size)
	if first < b.first {
		b.forget()
	}
	for tick := b.first; tick < min(first, b.end()); tick++ {
		*b.slot(tick) = slot[T]{}
	}
	b.first = first
}

func (b *Buffer[T]) forget() { clear(b.slots) }

// Put offers the value for a tick. The first one stands.
func (b *Buffer[T]) Put(tick int64, value T) Verdict {
	switch {
	case tick < b.first:
		return Late
	case tick >= b.end():
		return TooEarly
	case b.slot(tick).filled:
		return Duplicate
	}
	*b.slot(tick) = slot[T]{value, true}
	return Accepted
}

// Get returns the value for a tick, if there is one.
func (b *Buffer[T]) Get(tick int64) (value T, ok bool) {
	if tick < b.first || tick >= b.end() {
		return value, false
	}
	return b.slot(tick).value, b.slot(tick).filled
}

// Take is Get for a tick that is being run: it also moves the window on to the tick after.
func (b *Buffer[T]) Take(tick int64) (value T, ok bool) {
	value, ok = b.Get(tick)
	b.MoveTo(tick + 1)
	return value, ok
}
