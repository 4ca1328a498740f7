package input

import (
	"iter"
	"math"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	defaultCapacity = 256

	earliest = time.Duration(math.MinInt64)
	latest   = time.Duration(math.MaxInt64)
)

// A Queue holds events until their tick. Any goroutine may use it. The zero
// value is ready and holds 256 events. After its first push it allocates nothing.
type Queue[E any] struct {
	// Capacity is the most events held, if positive. Set it before the first push.
	Capacity int

	mu          sync.Mutex
	ring        []stamped[E]
	first, size int
	dropped     int64
	reached     time.Duration // the To of the last tick, if ticked
	ticked      bool
}

type stamped[E any] struct {
	at    time.Duration
	event E
}

func capacityOr(capacity int) int {
	if capacity <= 0 {
		return defaultCapacity
	}
	return capacity
}

// Push adds an event that happened at a time on the loop's clock, usually
// Loop.Now. If its tick has run already, the next one gets it. When the queue
// is full, Push counts the event as dropped and returns false.
func (q *Queue[E]) Push(at time.Duration, event E) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.ring == nil {
		q.ring = make([]stamped[E], capacityOr(q.Capacity))
	}
	if q.size == len(q.ring) {
		q.dropped++
		return false
	}
	i := q.size
	for ; i > 0 && q.slot(i-1).at > at; i-- {
		*q.slot(i) = *q.slot(i - 1)
	}
	*q.slot(i) = stamped[E]{at, event}
	q.size++
	return true
}

// PushNext is Push for an event that the next tick should get, whenever that runs.
// It goes ahead of every event that has a time.
func (q *Queue[E]) PushNext(event E) bool { return q.Push(earliest, event) }

// Events removes and yields the events up to the end of tick, in order of time
// and then of arrival. After a break, the rest wait for the next call. If the
// clock has gone back, every event that waits is due.
func (q *Queue[E]) Events(tick gameloop.Tick) iter.Seq[E] {
	return func(yield func(E) bool) {
		q.reach(tick.To)
		q.until(tick.To, yield)
	}
}

// Drain removes and yields every event now, for a pause menu to read or throw away.
func (q *Queue[E]) Drain() iter.Seq[E] {
	return func(yield func(E) bool) { q.until(latest, yield) }
}

// Len returns the number of events waiting.
func (q *Queue[E]) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.size
}

// Dropped returns how many events have been refused because the queue was full.
func (q *Queue[E]) Dropped() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.dropped
}

// reach notes the end of a tick. If that is before the last one's, the clock has
// gone back, and no event may wait for it to return.
func (q *Queue[E]) reach(to time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.ticked && to < q.reached {
		for i := range q.size {
			q.slot(i).at = min(q.slot(i).at, to)
		}
	}
	q.reached, q.ticked = to, true
}

// notBeforeLast returns at, or the time of the last event if that is later.
func (q *Queue[E]) notBeforeLast(at time.Duration) time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size == 0 {
		return at
	}
	return max(at, q.slot(q.size-1).at)
}

// until yields no more events than were waiting, so a flood cannot hold a tick.
func (q *Queue[E]) until(end time.Duration, yield func(E) bool) {
	for range q.Len() {
		if event, ok := q.pop(end); !ok || !yield(event) {
			return
		}
	}
}

func (q *Queue[E]) pop(end time.Duration) (event E, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size == 0 || q.slot(0).at > end {
		return event, false
	}
	event = q.slot(0).event
	*q.slot(0) = stamped[E]{}
	q.first, q.size = (q.first+1)%len(q.ring), q.size-1
	return event, true
}

func (q *Queue[E]) slot(i int) *stamped[E] { return &q.ring[(q.first+i)%len(q.ring)] }
