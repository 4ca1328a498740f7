// Package peerclock keeps a loop level with those of other players, at the speed of the slowest.
package peerclock

import (
	"cmp"
	"math"
	"time"
	"weak"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	// A peer's lead is the median of this many stamps, from the last leadMemory.
	leadSamples = 15
	leadMemory  = time.Second

	// Its round trip is the median of these.
	tripSamples = 128
	tripMemory  = 4 * time.Second

	// A lead closes with the time constant levelling, which is long beside a round trip,
	// and at no more than mostSlew.
	levelling = time.Second
	mostSlew  = 0.05

	// The round trip is timed this often, and an answer that takes longer than the clock of a Ping can count is left out.
	pingEvery   = 100 * time.Millisecond
	longestTrip = 10 * time.Second

	// No peer slows the others to less than this.
	slowestPeer = 0.1
)

// A Stamp goes from one peer to another, with every packet.
type Stamp struct {
	Time      time.Duration // the sender's game time
	Advantage time.Duration // its game time when the receiver's stamps come, less the Time in them
	Capacity  float64       // the speed that the sender can keep, or zero for any
	Heard     bool          // there has been such a stamp
	Ping      Ping          // or zero
}

// A Ping times the round trip in real time, which goes on in a hold. Its times are milliseconds, and wrap.
type Ping struct {
	Sent uint16 // on the sender's clock; never zero
	Echo uint16 // the receiver's last Sent, plus the time that the sender has had it; or zero
}

func milliseconds(d time.Duration) uint16 {
	return uint16(d.Round(time.Millisecond) / time.Millisecond)
}

// A Clock slews a loop toward its peers. It is for one goroutine at a time.
type Clock struct {
	loop      *gameloop.Loop
	party     *gameloop.Party
	capacity  *capacity
	unobserve func()
	peers     []peer
}

type peer struct {
	absent     bool
	heardAt    time.Duration
	nextPing   time.Duration
	pinged     uint16 // its last Sent
	pingedAt   time.Duration
	advantages estimate.Window // as in a Stamp: our lead, plus the way here
	leads      estimate.Window
	trips      estimate.Window
	capacities [2]float64 // of its last two stamps, so that one that is nonsense slows nobody
}

// New returns the clock of peer me among so many, which steers loop through party.
func New(loop *gameloop.Loop, party *gameloop.Party, peers, me int) *Clock {
	c := &Clock{loop: loop, party: party, capacity: new(capacity), peers: make([]peer, peers)}
	for i := range c.peers {
		c.peers[i] = peer{
			absent: i == me, nextPing: math.MinInt64, trips: estimate.NewWindow(tripSamples, tripMemory),
			advantages: estimate.NewWindow(leadSamples, leadMemory), leads: estimate.NewWindow(leadSamples, leadMemory),
		}
	}
	c.unobserve = observeWhileAlive(loop, c.capacity)
	return c
}

// observeWhileAlive does not keep the capacity alive, so the loop forgets a match that was never closed.
func observeWhileAlive(loop *gameloop.Loop, c *capacity) (stop func()) {
	alive := weak.Make(c)
	stop = loop.Observe(func(t gameloop.Timing) {
		if c := alive.Value(); c != nil {
			c.observe(t, loop.TickRate().Period(), loop.Speed())
		} else {
			stop()
		}
	})
	return stop
}

// Close stops watching the loop.
func (c *Clock) Close() { c.unobserve() }

func (c *Clock) gameTime(at time.Duration) time.Duration {
	return time.Duration(c.loop.Position(at) / c.loop.TickRate().Hz() * float64(time.Second))
}

// Stamp returns what to send to a peer. Send in every frame, held or not.
func (c *Clock) Stamp(to int) Stamp {
	now, p := c.loop.Now(), &c.peers[to]
	stamp := Stamp{Time: c.gameTime(now), Advantage: p.advantages.Quantile(0.5), Heard: p.advantages.Len() > 0, Capacity: c.capacity.speed()}
	if now >= p.nextPing {
		p.nextPing, stamp.Ping.Sent = now+pingEvery, max(milliseconds(now), 1)
		if p.pinged != 0 && now-p.pingedAt < longestTrip {
			stamp.Ping.Echo = p.pinged + milliseconds(now-p.pingedAt)
		}
	}
	return stamp
}

// Receive takes a peer's stamp, and steers the loop.
func (c *Clock) Receive(from int, stamp Stamp) {
	now, p := c.loop.Now(), &c.peers[from]
	p.heardAt = now
	p.capacities = [2]float64{p.capacities[1], stamp.Capacity}
	p.advantages.Add(now, c.gameTime(now)-stamp.Time)
	if stamp.Heard {
		// Both advantages hold half a round trip, and the lead with opposite signs.
		p.leads.Add(now, (p.advantages.Quantile(0.5)-stamp.Advantage)/2)
	}
	if stamp.Ping.Sent != 0 {
		p.pinged, p.pingedAt = stamp.Ping.Sent, now
	}
	if trip := time.Duration(int16(milliseconds(now)-stamp.Ping.Echo)) * time.Millisecond; stamp.Ping.Echo != 0 && trip < longestTrip {
		p.trips.Add(now, max(trip, 0))
	}
	c.steer(now)
}

// SetAbsent says whether a peer is out of the match, and so has no say.
func (c *Clock) SetAbsent(peer int, absent bool) {
	if p := &c.peers[peer]; p.absent != absent {
		p.absent = absent
		c.steer(c.loop.Now())
	}
}

// steer heads for the mean of all who remain, so that together they keep real time.
func (c *Clock) steer(now time.Duration) {
	var leads, players time.Duration = 0, 1
	speed, limit := c.loop.Speed(), cmp.Or(c.capacity.speed(), math.Inf(1))
	for i := range c.peers {
		p := &c.peers[i]
		if p.absent {
			continue
		}
		players++
		if now-p.heardAt < leadMemory {
			leads += p.leads.Quantile(0.5)
			limit = min(limit, max(cmp.Or(p.capacities[0], limit), cmp.Or(p.capacities[1], limit)))
		}
	}
	if players == 1 {
		c.party.Unfollow()
		return
	}
	lead := leads / players
	target := gameloop.Target{
		GameTime: max(c.gameTime(now)-lead, 0), ClockTime: now, JumpBeyond: math.MaxInt64,
		MaxSlew: min(float64(lead.Abs()+1)/float64(levelling), mostSlew),
	}
	if limit < speed {
		target.Speed = max(limit, slowestPeer*speed)
	}
	_ = c.party.Follow(target) // The loop's Err has any refusal.
}

// RoundTrip returns the usual time to a peer and back.
func (c *Clock) RoundTrip(peer int) time.Duration { return c.peers[peer].trips.Quantile(0.5) }
