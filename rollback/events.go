package rollback

import (
	"fmt"
	"time"
)

// An EventKind is what has happened.
type EventKind int

// The kinds of event.
const (
	Started      EventKind = iota // all peers have been heard
	Interrupted                   // a peer has been silent for half a second
	Resumed                       // it is no longer silent, or no longer paused
	Left                          // it has left, or was dropped and is not waited for
	Missing                       // it has not been heard at the start, by this machine or by another
	Paused                        // it has paused its loop, which holds the others
	Dropped                       // the others have dropped this machine, which now tries to come back
	Joined                        // a peer, which may be this one, has come into the match in progress
	WantsRematch                  // a peer has called Rematch
)

var eventNames = [...]string{"started", "interrupted", "resumed", "left", "missing", "paused", "dropped", "joined", "wants a rematch"}

// String returns the kind in words.
func (k EventKind) String() string {
	if k < 0 || int(k) >= len(eventNames) {
		return fmt.Sprintf("EventKind(%d)", int(k))
	}
	return eventNames[k]
}

// An Event is news of the match.
type Event struct {
	_ struct{}

	Kind EventKind
	Peer int

	// Tick is the first tick without that peer's players, for Left, and the first with them, for Joined. All agree on it.
	Tick int64

	// For, in Missing, is the peer that has not heard from Peer.
	For int
}

// Stats are figures for an overlay or for metrics. Rates and Depth are of the last whole second.
type Stats struct {
	_ struct{}

	RTT       time.Duration // the usual round trip to the furthest peer
	Delay     int           // of local input, in ticks
	Predicted int           // ticks that have run on predicted input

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
