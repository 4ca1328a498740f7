package rollback

import (
	"fmt"
	"time"
)

// An EventKind is what has happened.
type EventKind int

// A match has Started when all peers have been heard. A peer is Interrupted after half a second
// of silence, until it has Resumed or Left.
const (
	Started EventKind = iota
	Interrupted
	Resumed
	Left
)

// String returns the kind in a word.
func (k EventKind) String() string {
	if k < Started || k > Left {
		return fmt.Sprintf("EventKind(%d)", int(k))
	}
	return [...]string{"started", "interrupted", "resumed", "left"}[k]
}

// An Event is news of the match.
type Event struct {
	_ struct{}

	Kind EventKind
	Peer int

	// Tick, for Left, is the first tick without that peer's players. All who remain agree on it.
	Tick int64
}

// Stats are figures for an overlay or for metrics. Rates and Depth are of the last whole second.
type Stats struct {
	_ struct{}

	RTT       time.Duration // the usual round trip to the furthest peer
	Delay     int           // of local input, in ticks
	Predicted int           // ticks that have run and are not confirmed

	Depth              float64 // the mean number of ticks in a rollback
	RollbacksPerSecond float64
	BytesPerSecond     float64 // sent, to all

	HeldTicks  int64 // the time spent waiting for others' input, since the start
	Refused    int64 // packets that were damaged, foreign or too large
	Spectators int
}

// A tally counts what Stats gives by the second.
type tally struct {
	rollbacks, reruns, bytes int
	length                   time.Duration
}

// pass lets time pass, and writes to stats when that completes a second.
func (t *tally) pass(d time.Duration, stats *Stats) {
	if t.length += d; t.length >= time.Second {
		stats.Depth = float64(t.reruns) / float64(max(t.rollbacks, 1))
		stats.RollbacksPerSecond, stats.BytesPerSecond = float64(t.rollbacks)/t.length.Seconds(), float64(t.bytes)/t.length.Seconds()
		*t = tally{}
	}
}
