package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	mostOthers    = 7
	defaultWindow = 8
	widestWindow  = 1000

	// A peer's lead is the median of this many stamps, from the last peerMemory.
	peerSamples = 15
	peerMemory  = time.Second

	// A lead closes with the time constant levelling, which is long beside a round trip,
	// and at no more than mostPeerSlew.
	levelling    = time.Second
	mostPeerSlew = 0.05

	// No peer slows the others to less than this.
	slowestPeer = 0.1
)

// PeersConfig describes the other players of a game with no server.
type PeersConfig struct {
	_ struct{}

	// Others is how many there are, from 1, the default, to 7. The methods of Peers
	// number them from 0, and panic at any other number.
	Others int

	// Window is the most ticks that the loop runs on predicted input before it is held.
	// The default is 8, and the limit 1000.
	Window int
}

// Peers is the clock under package rollback, which most games should use. It keeps a loop level with
// those of other players, at the speed of the slowest, by slewing it, and holds it when their input
// is too far behind. Make new Peers for each match; after the last, call
// the loop's Unfollow. Any goroutine may use it.
type Peers struct {
	loop     *gameloop.Loop
	party    *gameloop.Party
	window   int64
	capacity *capacity

	mu     sync.Mutex
	others []peer
}

type peer struct {
	heardAt    time.Duration
	lastTime   time.Duration // of its last stamp
	advantages window        // as in a PeerStamp: our lead, plus the way here
	leads      window
	trips      window
	confirmed  int64
	capacities [2]float64 // of its last two stamps, so that one that is nonsense slows nobody
}

func (o *peer) left() bool { return o.confirmed == math.MaxInt64 }

// NewPeers holds loop at the window from its next tick, until the others are confirmed.
func NewPeers(loop *gameloop.Loop, config PeersConfig) (*Peers, error) {
	switch {
	case loop == nil:
		return nil, errors.New("netcode: the loop is nil")
	case config.Others < 0 || config.Others > mostOthers:
		return nil, fmt.Errorf("netcode: Others must be between 0 and %d, not %d", mostOthers, config.Others)
	case config.Window < 0 || config.Window > widestWindow:
		return nil, fmt.Errorf("netcode: Window must be between 0 and %d, not %d", widestWindow, config.Window)
	}
	p := &Peers{loop: loop, party: loop.Party(partyName), window: int64(cmp.Or(config.Window, defaultWindow))}
	for range max(config.Others, 1) {
		p.others = append(p.others, peer{
			advantages: newWindow(peerSamples, peerMemory), leads: newWindow(peerSamples, peerMemory),
			trips: newWindow(levelSamples, levelMemory), confirmed: loop.NextTick(), heardAt: loop.Now(),
		})
	}
	p.hold()
	able := new(capacity) // The observer must not keep p alive.
	p.capacity = able
	stop := loop.Observe(func(t gameloop.Timing) { able.observe(t, loop.TickRate().Period(), loop.Speed()) })
	runtime.AddCleanup(p, func(stop func()) { stop() }, stop)
	return p, nil
}

// Stamp returns what to send to one of the others. Send in every frame, held or not.
func (p *Peers) Stamp(other int) PeerStamp {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hold() // In case the game has called Unfollow since.
	advantages := &p.others[other].advantages
	return PeerStamp{
		Time: gameTime(p.loop, p.loop.Now()), Advantage: advantages.quantile(0.5), Heard: advantages.len() > 0,
		Capacity: p.capacity.speed(),
	}
}

// Receive takes a stamp from one of the others, and steers the loop.
func (p *Peers) Receive(other int, stamp PeerStamp) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, o := p.loop.Now(), &p.others[other]
	if !plausible(stamp.Time, stamp.Advantage) || !(stamp.Capacity >= 0) || o.left() {
		return
	}
	here := gameTime(p.loop, now)
	moving := stamp.Time != o.lastTime
	o.heardAt, o.lastTime, o.capacities = now, stamp.Time, [2]float64{o.capacities[1], stamp.Capacity}
	o.advantages.add(now, here-stamp.Time)
	if stamp.Heard {
		// Both advantages hold half a round trip, and the lead with opposite signs.
		o.leads.add(now, (o.advantages.quantile(0.5)-stamp.Advantage)/2)
	}
	if stamp.Heard && moving { // Game time that stands still measures no trip.
		o.trips.add(now, max(o.advantages.last()+stamp.Advantage, 0))
	}
	p.steer(now)
}

// steer heads for the mean of all who remain, so that together they keep real time.
func (p *Peers) steer(now time.Duration) {
	var leads, players time.Duration = 0, 1
	speed, limit := p.loop.Speed(), cmp.Or(p.capacity.speed(), math.Inf(1))
	for i := range p.others {
		o := &p.others[i]
		if o.left() {
			continue
		}
		if players++; now-o.heardAt < peerMemory {
			leads, limit = leads+o.leads.quantile(0.5), min(limit, max(cmp.Or(o.capacities[0], limit), cmp.Or(o.capacities[1], limit)))
		}
	}
	if players == 1 {
		p.party.Unfollow()
		return
	}
	lead := leads / players
	target := gameloop.Target{
		GameTime: max(gameTime(p.loop, now)-lead, 0), ClockTime: now, JumpBeyond: math.MaxInt64,
		MaxSlew: min(float64(lead.Abs()+1)/float64(levelling), mostPeerSlew),
	}
	if limit < speed {
		target.Speed = max(limit, slowestPeer*speed)
	}
	_ = p.party.Follow(target) // The loop's Err has any refusal.
}

// Confirm says that the game has the true input of one of the others for every tick
// before next. That never goes back. For a player who has left, confirm math.MaxInt64.
func (p *Peers) Confirm(other int, next int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o := &p.others[other]
	leaves := !o.left() && next == math.MaxInt64
	if o.confirmed = max(o.confirmed, next); leaves {
		p.steer(p.loop.Now())
	}
	p.hold()
}

func (p *Peers) hold() {
	confirmed := math.MaxInt64 - p.window
	for i := range p.others {
		confirmed = min(confirmed, p.others[i].confirmed)
	}
	p.party.HoldBefore(confirmed + p.window)
}

// Stats returns the figures for one of the others.
func (p *Peers) Stats(other int) Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	o := &p.others[other]
	return Stats{
		RTT: o.trips.quantile(0.5), Jitter: (o.trips.quantile(0.75) - o.trips.quantile(0.25)) / 2, Lead: o.leads.quantile(0.5),
		Silence: p.loop.Now() - o.heardAt,
	}
}
