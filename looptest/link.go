package looptest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// LinkConfig describes one direction of a connection. The zero value is perfect.
type LinkConfig struct {
	_ struct{}

	// A packet takes Delay, and up to Jitter more. Each is at most an hour.
	Delay, Jitter time.Duration

	// Loss and Doubled are the shares of packets, from 0 to 1, that never arrive, and
	// that arrive twice.
	Loss, Doubled float64

	// Ordered keeps packets from overtaking each other, as TCP does. Without it, Jitter
	// or a Trace reorders them.
	Ordered bool

	// Trace adds half the round trip of the last probe sent, and loses the packet if
	// that probe was lost. After its end the last probe stays in force.
	Trace []Probe

	// Seed chooses the jitter, and which packets are lost or doubled.
	Seed uint64
}

// A Link carries packets of type P one way across a Network.
type Link[P any] struct {
	network *Network
	config  LinkConfig
	deliver func(P)
	random  *rand.Rand
	last    time.Duration // the latest arrival so far
	downTo  time.Duration
}

// NewLink returns a link that calls deliver at the moment when each packet arrives.
func NewLink[P any](network *Network, config LinkConfig, deliver func(P)) (*Link[P], error) {
	switch {
	case network == nil || deliver == nil:
		return nil, errors.New("looptest: a link needs a network and a function to deliver to")
	case min(config.Delay, config.Jitter) < 0 || max(config.Delay, config.Jitter) > time.Hour:
		return nil, fmt.Errorf("looptest: Delay and Jitter must be between 0 and 1h, not %v and %v", config.Delay, config.Jitter)
	case !(min(config.Loss, config.Doubled) >= 0 && max(config.Loss, config.Doubled) <= 1):
		return nil, fmt.Errorf("looptest: Loss and Doubled must be between 0 and 1, not %v and %v", config.Loss, config.Doubled)
	case !slices.IsSortedFunc(config.Trace, func(a, b Probe) int { return cmp.Compare(a.Sent, b.Sent) }):
		return nil, errors.New("looptest: the probes of a Trace must be in the order sent")
	}
	return &Link[P]{network: network, config: config, deliver: deliver, random: rand.New(rand.NewPCG(config.Seed, 0))}, nil
}

// Outage loses every packet sent in the next d, or on an Ordered link, keeps them until then.
func (l *Link[P]) Outage(d time.Duration) { l.downTo = max(l.downTo, l.network.now+d) }

// Send sends a packet. What it points to is not copied.
func (l *Link[P]) Send(p P) {
	now, c := l.network.now, &l.config
	var probe Probe
	if len(c.Trace) > 0 {
		probe = c.Trace[max(sort.Search(len(c.Trace), func(i int) bool { return c.Trace[i].Sent > now })-1, 0)]
	}
	if l.random.Float64() < c.Loss || probe.Lost || now < l.downTo && !c.Ordered {
		return
	}
	copies := 1
	if l.random.Float64() < c.Doubled {
		copies = 2
	}
	for range copies {
		arrival := max(now, l.downTo) + c.Delay + max(probe.RTT/2, 0) + time.Duration(l.random.Int64N(int64(c.Jitter)+1))
		if c.Ordered {
			arrival = max(arrival, l.last)
		}
		l.last = arrival
		l.network.post(packet{arrival, func() { l.deliver(p) }})
	}
}
