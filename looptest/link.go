package looptest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/gameloop-go/gameloop/internal/codec"
)

const (
	// An Ordered link sends again after a round trip and resendAfter, about as TCP's fast
	// retransmit does. After mostResends the connection is dead.
	resendAfter = 50 * time.Millisecond
	mostResends = 10_000

	mostCopied = 1 << 24
)

// LinkConfig describes one direction of a connection. The zero value is perfect.
type LinkConfig struct {
	_ struct{}

	// A packet takes Delay, and up to Jitter more. Each is at most an hour.
	Delay, Jitter time.Duration

	// Loss and Doubled are the shares of packets, from 0 to 1, that never arrive, and
	// that arrive twice.
	Loss, Doubled float64

	// Ordered is as TCP: a packet that is lost is sent again, and those behind it wait.
	// Without it, Jitter or a Trace reorders packets.
	Ordered bool

	// Trace adds half the round trip of the last probe sent, and loses the packet if
	// that probe was lost. After its end the last probe stays in force.
	Trace []Probe

	// Seed chooses the jitter, and which packets are lost or doubled. Each link of a
	// network makes other choices from the same seed.
	Seed uint64

	// To is the machine that receives, whose stalls packets wait out. By default it is the one
	// whose clock a delivery first reads, as netcode and rollback do.
	To *Machine
}

// A Link carries packets of type P one way across a Network.
type Link[P any] struct {
	network *Network
	config  LinkConfig
	deliver func(P)
	random  *rand.Rand
	last    time.Duration // the latest arrival so far
	downTo  time.Duration
	dead    bool
	codec   *codec.Codec[P] // or nil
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
	network.links++
	copier, _ := codec.New[P]("packet", mostCopied) // Without one, packets go as they are.
	return &Link[P]{codec: copier, network: network, config: config, deliver: deliver, random: rand.New(rand.NewPCG(config.Seed, network.links))}, nil
}

// Outage loses every packet sent in the next d, or on an Ordered link, keeps them until then.
func (l *Link[P]) Outage(d time.Duration) { l.downTo = max(l.downTo, l.network.now+d) }

// Send sends a copy of a packet and of all that it points to, unless it holds an interface,
// function or channel.
func (l *Link[P]) Send(p P) {
	c := &l.config
	sent, delay, arrives := l.transmit()
	if !arrives {
		return
	}
	copies := 1
	if l.random.Float64() < c.Doubled {
		copies = 2
	}
	for range copies {
		arrival := sent + delay + time.Duration(l.random.Int64N(int64(c.Jitter)+1))
		if c.Ordered {
			arrival = max(arrival, l.last)
		}
		l.last = arrival
		copied := l.copy(p)
		l.network.post(packet{arrival, func() { l.arrive(copied) }})
	}
}

// transmit returns when a packet that is sent now gets through, and its delay before jitter.
func (l *Link[P]) transmit() (sent, delay time.Duration, arrives bool) {
	c := &l.config
	if sent = l.network.now; c.Ordered {
		sent = max(sent, l.downTo)
	}
	for resends := 0; !l.dead; resends++ {
		var probe Probe
		if len(c.Trace) > 0 {
			probe = c.Trace[max(sort.Search(len(c.Trace), func(i int) bool { return c.Trace[i].Sent > sent })-1, 0)]
		}
		delay = c.Delay + max(probe.RTT/2, 0)
		if lost := l.random.Float64() < c.Loss || probe.Lost || sent < l.downTo; !lost || !c.Ordered {
			return sent, delay, !lost
		}
		sent, l.dead = sent+2*delay+resendAfter, resends == mostResends
	}
	return 0, 0, false
}

func (l *Link[P]) copy(p P) (copied P) {
	if l.codec == nil {
		return p
	}
	data, err := l.codec.Append(nil, &p)
	if err != nil || l.codec.Decode(data, &copied) != nil {
		return p
	}
	return copied
}

func (l *Link[P]) arrive(p P) {
	if l.config.To != nil {
		l.config.To.receive(func() { l.deliver(p) })
		return
	}
	l.network.firstRead = nil
	l.deliver(p)
	l.config.To = l.network.firstRead
}
