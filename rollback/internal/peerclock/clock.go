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

	// No peer slows the others to less than this.
	slowestPeer = 0.1
)

// A Stamp goes from one peer to another, with every packet.
type Stamp struct {
	Time      time.Duration // the sender's game time
	Advantage time.Duration // its game time when the receiver's stamps come, less the Time in them
	Capacity  float64       // the speed that the sender can keep, or zero for any
	Heard     bool          // there has been such a stamp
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
	lastTime   time.Duration   // of its last stamp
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
			absent: i == me, trips: estimate.NewWindow(tripSamples, tripMemory),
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
	advantages := &c.peers[to].advantages
	return Stamp{
		Time: c.gameTime(c.loop.Now()), Advantage: advantages.Quantile(0.5), Heard: advantages.Len() > 0,
		Capacity: c.capacity.speed(),
	}
}

// Receive takes a peer's stamp, and steers the loop.
func (c *Clock) Receive(from int, stamp Stamp) {
	now, p := c.loop.Now(), &c.peers[from]
	moving := stamp.Time != p.lastTime
	p.heardAt, p.lastTime = now, stamp.Time
	p.capacities = [2]float64{p.capacities[1], stamp.Capacity}
	p.advantages.Add(now, c.gameTime(now)-stamp.Time)
	if stamp.Heard {
		// Both advantages hold half a round trip, and the lead with opposite signs.
		p.leads.Add(now, (p.advantages.Quantile(0.5)-stamp.Advantage)/2)
	}
	if stamp.Heard && moving { // Game time that stands still measures no trip.
		p.trips.Add(now, max(p.advantages.Last()+stamp.Advantage, 0))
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
