package netcode

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	// In a silence the loop is held after so long or so many ticks, as the server may have stalled, and
	// would never need more input. After lostAfter it runs free, for its stamps to find the server again.
	holdAfter      = time.Second
	holdAfterTicks = 64
	lostAfter      = 5 * time.Second

	// A loop that is this far behind jumps. One that is ahead waits, as the server has its input for those ticks.
	jumpBeyond, waitBeyond = 200 * time.Millisecond, 250 * time.Millisecond

	// While inputs are late, the loop may run this much faster than the server. That gets a
	// stalled client back within a round trip.
	hurrySlew = 0.3

	// A server has restarted when so many reports in a row know nothing of the client.
	forgottenAfter = 3

	// Both ends cannot change their tick rate at the same moment.
	mismatchLasts = time.Second

	// longestStampGap keeps a client's own pause from counting as time without an answer.
	longestStampGap = 250 * time.Millisecond
)

// ClientConfig describes a Client. The zero value suits most games.
type ClientConfig struct {
	_ struct{}

	// Cushion trades lag for late inputs. It is the longest that inputs usually wait at the server for
	// their tick, to cover jitter and loss. On a quiet link they wait just over a quarter of it. The
	// default is 40 ms, or about two ticks below 60 TPS, and the limit is 1 s.
	Cushion time.Duration
}

// A Client steers a loop so that the input for each tick reaches the server just before
// the server runs that tick. To leave a server, call Close. A Client whose Update is no
// longer called lets go of the loop by itself. Any goroutine may use it.
type Client struct {
	loop  *gameloop.Loop
	party *gameloop.Party

	mu     sync.Mutex
	lead   lead
	server serverLine

	heardAt    time.Duration
	reportGap  time.Duration // the mean
	frameGap   time.Duration // the mean
	strangers  int           // reports in a row from a server that has not heard of this client
	mismatch   terms         // the server's, or zero if they are ours
	mismatchAt time.Duration

	rate      gameloop.Rate // at which the loop was placed
	placing   bool          // it has been told to jump to the server's time
	placed    bool          // and has
	closed    bool
	waiting   bool // for the server to catch up
	stalled   bool // its last frame dropped time
	jumps     int64
	firstTick int64 // since the last jump
	sentTo    int64 // the first tick that has never had input

	serial     uint16
	stampedAt  time.Duration
	unanswered time.Duration // spent sending stamps since a report last echoed a new one
}

// NewClient returns a client that steers loop.
func NewClient(loop *gameloop.Loop, config ClientConfig) (*Client, error) {
	if loop == nil {
		return nil, errors.New("netcode: the loop is nil")
	}
	if config.Cushion < 0 || config.Cushion > widestCushion {
		return nil, fmt.Errorf("netcode: Cushion must be between 0 and %v, not %v", widestCushion, config.Cushion)
	}
	now := loop.Now()
	party := loop.Party("a netcode client")
	party.KeepAlive()
	return &Client{
		loop: loop, party: party, lead: newLead(config.Cushion), reportGap: time.Second / 10, heardAt: now, stampedAt: now,
	}, nil
}

// Close lets the loop run free, for good. Update then reports that the client is not joined.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.party.Close()
	c.closed, c.placing, c.placed = true, false, false
}

// Stamp returns what to send with the input of the ticks that have just run. Send one
// in every frame that runs a tick, from the start: joining needs an answer to one.
func (c *Client) Stamp() Stamp {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	stamp := Stamp{Version: version, TickRate: c.loop.TickRate().Hz(), Sent: c.loop.Now(), Serial: c.serial}
	c.unanswered += min(stamp.Sent-c.stampedAt, longestStampGap)
	if c.stampedAt = stamp.Sent; c.placed {
		stamp.FirstTick, stamp.NextTick = c.firstTick, c.loop.NextTick()
		c.sentTo = stamp.NextTick
	}
	return stamp
}

// Receive takes a report from the server.
func (c *Client) Receive(report Report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, newest := c.loop.Now(), &c.server.believed
	if !c.agree(now, terms{report.Version, report.TickRate}) {
		return
	}
	if c.strangers++; report.Heard {
		c.strangers = 0
	} else if c.strangers == forgottenAfter {
		c.server, c.sentTo = serverLine{}, 0
		c.lead.forget()
	}
	if !report.Heard || !sensible(&report, now) {
		return
	}
	if newest.Heard && (report.Sent < newest.Sent || report.Sent == newest.Sent && report.Time <= newest.Time) {
		return // It has been overtaken.
	}
	newEcho := !newest.Heard || report.Sent > newest.Sent
	if !c.server.take(now, &report) {
		return
	}
	if newEcho {
		c.unanswered = 0
	}
	c.lead.measure(now, &report, newEcho)
	c.reportGap += (min(now-c.heardAt, 2*c.reportGap+time.Millisecond) - c.reportGap) / 16
	c.heardAt = now
	c.steer(now)
}

func (c *Client) agree(now time.Duration, server terms) bool {
	if server == termsOf(c.loop) {
		c.mismatch = terms{}
		return true
	}
	if c.mismatch == (terms{}) {
		c.mismatchAt = now
	}
	c.mismatch = terms{max(server.version, 1), server.tickRate}
	return false
}

// Err says why the client cannot play: the server has another tick rate, or another version of these
// messages. It is nil again once they agree.
func (c *Client) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.mismatched(c.loop.Now()) {
		return nil
	}
	return checkTerms(termsOf(c.loop), c.mismatch)
}

func (c *Client) mismatched(now time.Duration) bool {
	return c.mismatch != terms{} && (!c.server.believed.Heard || now-c.mismatchAt >= mismatchLasts)
}

// Update keeps the client up to date. Call it once in every frame, before the ticks. It reports
// whether the loop is with the server. While it is not, at first, after five seconds of silence or under an
// [Client.Err], the ticks have indexes of their own, and the game should only send its stamps.
func (c *Client) Update(frame gameloop.Frame) (joined bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.party.KeepAlive() { // The loop has run free, so its ticks are no longer the server's.
		c.placing, c.placed, c.waiting = false, false, false
	}
	if frame.Jumped && (c.placing || c.placed) {
		if c.rate != (gameloop.Rate{}) {
			c.jumps++
		}
		c.placing, c.placed, c.rate, c.firstTick, c.server.wentBack = false, true, c.loop.TickRate(), c.loop.NextTick(), false
		c.sentTo = c.firstTick
	}
	c.frameGap += (min(frame.RealDelta, c.frameGap*2+time.Millisecond) - c.frameGap) / 16
	c.stalled = frame.Dropped > 0
	c.lead.pass(frame.RealDelta, c.period())
	c.steer(c.loop.Now())
	return c.placed
}

// period returns the real time between two of the server's ticks, if it is not paused.
func (c *Client) period() time.Duration {
	if c.server.speed < 0.01 {
		return c.loop.TickRate().Period()
	}
	return time.Duration(float64(c.loop.TickRate().Period()) / c.server.speed)
}

func (c *Client) ticksIn(d time.Duration) float64 { return float64(d) / float64(c.period()) }

func (c *Client) steer(now time.Duration) {
	silence, rate := now-c.heardAt, c.loop.TickRate()
	switch {
	case c.closed || !c.lead.up.known() || silence >= lostAfter || c.mismatched(now):
		c.placed, c.placing, c.waiting = false, false, false
		c.party.ReleaseHold()
		c.party.Unfollow()
	case c.server.believed.TickRate != rate.Hz():
		c.party.Unfollow() // until the server has changed too
	case !c.placed || c.server.wentBack || c.rate != rate:
		c.place(now)
	default:
		c.track(now, silence)
	}
}

// wanted returns where the loop should be.
func (c *Client) wanted(now, offset time.Duration) float64 {
	if b := &c.server.believed; b.Paused {
		return b.Position + c.ticksIn(c.lead.roundTrip()+c.lead.wait) // where one that was playing stopped
	}
	return c.server.positionAt(now + offset + c.sendingDelay())
}

// place makes the loop jump to the server's time, but not to a tick for which the server still has input.
func (c *Client) place(now time.Duration) {
	wanted := c.wanted(now, c.lead.calm(now))
	if sent := float64(c.sentTo); !c.server.wentBack && sent-wanted < c.ticksIn(lostAfter) {
		wanted = max(wanted, sent+0.01)
	}
	c.placing = true
	c.party.ReleaseHold()
	c.follow(now, wanted, 0, 1)
}

func (c *Client) track(now, silence time.Duration) {
	here, paused := c.loop.Position(now), c.server.believed.Paused
	present := c.lead.calm(now) + time.Duration((here-c.wanted(now, c.lead.calm(now)))*float64(c.period()))
	wanted := c.wanted(now, c.lead.offset(now, silence-overdueGaps*c.reportGap, present))
	if here-wanted > c.ticksIn(lostAfter) {
		c.place(now)
		return
	}

	c.waiting = here-wanted > max(c.ticksIn(waitBeyond), 2) || c.waiting && here > wanted
	switch next := c.loop.NextTick(); {
	case paused:
		c.party.HoldBefore(max(next, int64(wanted))) // It may be stepping.
	case c.waiting, silence > max(min(holdAfter, holdAfterTicks*c.period()), 3*c.reportGap):
		c.party.HoldBefore(next)
	default:
		c.party.ReleaseHold()
	}

	slew, jump := 0.0, jumpBeyond+c.lead.wait
	if present < c.lead.up.anchor+min(c.lead.up.surge(), mostShift) && !paused { // Inputs are late.
		if slew = hurrySlew; c.stalled && present < c.lead.up.level {
			jump = c.lead.wait
		}
	}
	// However far ahead the loop is, it must not jump back.
	c.follow(now, max(wanted, here-c.ticksIn(jump/2)), slew, ticksToTime(c.ticksIn(jump), c.rate)+1)
}

func (c *Client) follow(now time.Duration, position, slew float64, jump time.Duration) {
	_ = c.party.Follow(gameloop.Target{ // The loop's Err has any refusal.
		GameTime: ticksToTime(position, c.loop.TickRate()), ClockTime: now, Speed: c.server.speed, MaxSlew: slew, JumpBeyond: jump,
	})
}

// sendingDelay returns how long after a tick comes due its frame may begin.
func (c *Client) sendingDelay() time.Duration {
	if !c.loop.VSync() && c.loop.FrameRate() == c.loop.TickRate() && math.Abs(c.server.speed-1) <= 0.1 {
		return 0 // The frames wait for the ticks.
	}
	return c.frameGap
}

// Stats returns the client's figures.
func (c *Client) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.loop.Now()
	stats := Stats{
		RTT: c.lead.roundTrip(), Jitter: c.lead.up.spread, LateShare: float64(c.server.believed.LateShare) / math.MaxUint16, Jumps: c.jumps,
		Silence: max(now-c.heardAt, c.unanswered),
	}
	if c.mismatched(now) {
		stats.LateShare = 1
	}
	if c.placed {
		stats.Lead = time.Duration((c.loop.Position(now) - c.server.positionAt(now+c.lead.up.level-stats.RTT/2)) * float64(c.period()))
	}
	return stats
}
