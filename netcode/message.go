package netcode

import (
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop"
)

// version is that of a Stamp and a Report. Those of version 1 did not say so.
const version = 2

// A Stamp goes from a [Client] to its [Remote]. Like the other messages, it has a
// fixed size for encoding/binary, and suits encoding/json. Its fields are exported
// only for encoders.
type Stamp struct {
	_ struct{}

	Version  uint8
	TickRate float64
	Sent     time.Duration // on the client's clock
	Serial   uint16        // counts the stamps, so that loss shows

	// The client has had input for the ticks from the first to just before the next. Both are zero until it has joined.
	FirstTick, NextTick int64
}

// A Report goes from a [Remote] to its [Client].
type Report struct {
	_ struct{}

	Version  uint8
	TickRate float64

	Time            time.Duration // the server's clock now
	Position, Speed float64       // of its loop
	Paused          bool          // or held, or at speed zero

	Heard      bool          // there has been a Stamp
	Sent       time.Duration // of the newest
	Arrived    time.Duration // the server's clock when that came
	ExtraDelay time.Duration // how much longer the slowest input since the last Report took
	LateShare  uint16        // the share of ticks that lacked input, in 65,535ths
}

// terms are what a client and a server must agree on.
type terms struct {
	version  uint8
	tickRate float64
}

func termsOf(loop *gameloop.Loop) terms { return terms{version, loop.TickRate().Hz()} }

func checkTerms(client, server terms) error {
	switch {
	case client.version != server.version:
		return fmt.Errorf("netcode: the client's messages are of version %d, and the server's of version %d", max(client.version, 1), max(server.version, 1))
	case client.tickRate != server.tickRate:
		return fmt.Errorf("netcode: the client's tick rate is %v Hz, and the server's %v Hz", client.tickRate, server.tickRate)
	}
	return nil
}

// Stats are figures for an overlay or for metrics.
type Stats struct {
	_ struct{}

	RTT    time.Duration // the usual round trip
	Jitter time.Duration // the usual distance of a packet's delay from the median

	// Silence is the time since the last message, by which a game can tell a lost connection.
	// It also grows while reports come but its stamps do not reach the server. The
	// other figures stand still in a silence.
	Silence time.Duration

	// Lead is how far the loop runs ahead of the server, if the way there
	// takes as long as the way back.
	Lead time.Duration

	// LateShare is the share of the server's ticks, from 0 to 1, that lacked its input
	// in about the last ten seconds, and Jumps counts its loop's jumps since it first joined.
	LateShare float64
	Jumps     int64
}

// plausible reports whether times from the network are within 36 years of zero, so
// that their sums cannot wrap.
func plausible(times ...time.Duration) bool {
	for _, t := range times {
		if t.Abs() > 1<<60 {
			return false
		}
	}
	return true
}

func ticksToTime(ticks float64, rate gameloop.Rate) time.Duration {
	return time.Duration(ticks / rate.Hz() * float64(time.Second))
}
