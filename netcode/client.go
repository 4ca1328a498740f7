package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	defaultCushion = 40 * time.Millisecond
	widestCushion  = time.Second

	// Inputs wait at least this share of the cushion, for the first spike on a quiet link.
	leastOfCushion = 1.0 / 3

	// With the default cushion, the wait covers the worst input of all but this share of
	// reports. It shrinks as the cushion grows.
	uncoveredShare = 0.01

	// The wait shrinks by at most 0.5% of the time passed, which nobody feels. A lead
	// gained in a surge goes three times as fast: 100 ms of it in 6 s.
	shrinkRate, giveUpRate = 200, 64

	// A silence counts as delay once it has lasted for this many gaps between reports.
	overdueGaps = 2

	// pauseLasts is how long a report of a pause is believed.
	pauseLasts = 2 * time.Second

	// oldestEcho is the longest round trip that is believed.
	oldestEcho = 30 * time.Second

	// longestStampGap keeps a client's own pause from counting as time without an answer.
	longestStampGap = 250 * time.Millisecond

	// jumpTicks is the most error that is slewed away, if that is over the loop's default.
	jumpTicks = 10
)

// ClientConfig describes a Client. The zero value suits most games.
type ClientConfig struct {
	_ struct{}

	// Cushion trades lag for late inputs. It is the longest that inputs usually wait at
	// the server for their tick, to cover jitter and loss. On a quiet link they wait a
	// third of it. The default is 40 ms, and the limit 1 s.
	Cushion time.Duration
}

// A Client steers a loop so that the input for each tick reaches the server just before
// the server runs that tick. To leave a server, stop using the Client, and call the loop's
// Unfollow. Any goroutine may use it.
type Client struct {
	loop    *gameloop.Loop
	party   *gameloop.Party
	cushion time.Duration

	mu        sync.Mutex
	serial    uint16
	newest    Report
	heardAt   time.Duration
	reportGap time.Duration // the mean
	up        delays        // of inputs: the server's game time at arrival, less the clock at sending
	down      delays        // of reports: the clock at arrival, less the server's game time at sending
	trips     window
	wait      time.Duration // that inputs should have at the server
	frameGap  time.Duration // the mean
	placed    bool          // the loop has jumped to the server's time
	jumps     int64

	stampedAt  time.Duration
	unanswered time.Duration // spent sending stamps since a report last echoed a new one

	gained, gainedOver time.Duration // the lead left from the last surge, and the level that it is over
}

// NewClient returns a client that steers loop.
func NewClient(loop *gameloop.Loop, config ClientConfig) (*Client, error) {
	if loop == nil {
		return nil, errors.New("netcode: the loop is nil")
	}
	if config.Cushion < 0 || config.Cushion > widestCushion {
		return nil, fmt.Errorf("netcode: Cushion must be between 0 and %v, not %v", widestCushion, config.Cushion)
	}
	return &Client{
		loop: loop, party: loop.Party(partyName), cushion: cmp.Or(config.Cushion, defaultCushion), reportGap: time.Second / 10, heardAt: loop.Now(),
		stampedAt: loop.Now(), up: newDelays(), down: newDelays(), trips: newWindow(levelSamples, levelMemory),
	}, nil
}

// Stamp returns what to send with the input of the ticks that have just run. Send one
// in every frame that runs a tick, from the start: joining needs an answer to one.
func (c *Client) Stamp() Stamp {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	stamp := Stamp{Sent: c.loop.Now(), Serial: c.serial}
	c.unanswered += min(stamp.Sent-c.stampedAt, longestStampGap)
	c.stampedAt = stamp.Sent
	if c.placed {
		stamp.NextTick = c.loop.NextTick()
	}
	return stamp
}

// Receive takes a report from the server.
func (c *Client) Receive(report Report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.loop.Now()
	if !report.Heard || !plausible(report.Sent, report.Arrived, report.Time, report.ExtraDelay) || report.Sent > now {
		return
	}
	if c.newest.Heard && report.Sent < c.newest.Sent {
		return // It has been overtaken.
	}
	if report.Sent != c.newest.Sent {
		c.unanswered = 0
	}
	if report.Paused {
		c.up.forget()
		c.down.forget()
	}
	if !report.Paused && !c.newest.Paused && now-report.Sent < oldestEcho {
		c.measure(now, report)
	}
	c.reportGap += (min(now-c.heardAt, 2*c.reportGap+time.Millisecond) - c.reportGap) / 16
	c.newest, c.heardAt = report, now
	c.steer()
}

func (c *Client) measure(now time.Duration, report Report) {
	if !c.newest.Heard || report.Sent > c.newest.Sent {
		c.up.add(now, report.Arrived-report.Sent, max(report.ExtraDelay, 0))
		c.trips.add(now, max(now-report.Sent-(report.Time-report.Arrived), 0))
	}
	c.down.add(now, now-report.Time, 0)
}

// Update keeps the client up to date. Call it once in every frame, before the ticks. It
// reports whether the loop has joined the server. Until then the ticks have indexes of
// their own, and the game should only send its stamps.
func (c *Client) Update(frame gameloop.Frame) (joined bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if frame.Jumped && c.placed {
		c.jumps++
	}
	c.placed = c.placed || frame.Jumped && c.up.known()
	c.frameGap += (min(frame.RealDelta, c.frameGap*2+time.Millisecond) - c.frameGap) / 16
	c.wait = max(c.neededWait(), c.wait-frame.RealDelta/shrinkRate)
	c.gained = max(c.gained-frame.RealDelta/giveUpRate, 0)
	c.steer()
	return c.placed
}

func (c *Client) steer() {
	// A server that has gone, or restarted, learns of the client only from its ticks' stamps.
	if c.newest.Paused && c.loop.Now()-c.heardAt < pauseLasts {
		c.party.HoldBefore(c.loop.NextTick())
	} else {
		c.party.ReleaseHold()
	}
	if !c.up.known() {
		c.party.Unfollow()
		return
	}
	now := c.loop.Now()
	target := gameloop.Target{GameTime: max(now+c.offset(now)+c.sendingDelay(), 0), ClockTime: now, JumpBeyond: 1}
	if c.placed {
		target.JumpBeyond = max(jumpTicks*c.loop.TickRate().Period(), 200*time.Millisecond)
	}
	_ = c.party.Follow(target) // The loop's Err has any refusal.
}

// offset returns by how much game time should be ahead of the clock when input is sent.
func (c *Client) offset(now time.Duration) time.Duration {
	offset := c.up.level + c.wait

	// A packet that would have been late may be the first of many. The way down tells
	// of that half a round trip sooner than the way up, and a silence sooner still.
	if surge := max(c.up.surge(), c.down.surge(), now-c.heardAt-overdueGaps*c.reportGap); surge > c.wait && c.placed {
		offset = max(offset, c.up.anchor+min(surge+c.wait, mostShift))
	}

	// Trouble tends to come back, so a lead gained in it is given up slowly. What the
	// level has since risen by is no longer extra.
	c.gained, c.gainedOver = c.gained-max(c.up.anchor-c.gainedOver, 0), c.up.anchor
	if c.up.surge() > c.wait && c.placed {
		c.gained = min(gameTime(c.loop, now)-now-c.sendingDelay(), offset) - c.up.anchor
	}
	if c.gained > c.wait {
		return max(offset, c.up.anchor+c.gained)
	}
	return offset
}

// neededWait returns how long a usual input should wait at the server.
func (c *Client) neededWait() time.Duration {
	least := time.Duration(leastOfCushion * float64(c.cushion))
	share := min(uncoveredShare*float64(defaultCushion)/float64(c.cushion), 0.5)
	// A report is of the newest input, which is seldom a slow one, so the level is a little low.
	return min(max(c.up.tail(share)+least/2, least), c.cushion+min(c.up.spread/2, c.cushion/16))
}

// sendingDelay returns how long after a tick comes due its frame may begin.
func (c *Client) sendingDelay() time.Duration {
	if !c.loop.VSync() && c.loop.FrameRate() == c.loop.TickRate() {
		return 0 // The frames wait for the ticks.
	}
	return c.frameGap
}

// Stats returns the client's figures.
func (c *Client) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := Stats{
		RTT: c.trips.quantile(0.5), Jitter: c.up.spread, LateShare: float64(c.newest.LateShare) / math.MaxUint16, Jumps: c.jumps,
		Silence: max(c.loop.Now()-c.heardAt, c.unanswered),
	}
	if now := c.loop.Now(); c.placed && c.up.known() {
		stats.Lead = gameTime(c.loop, now) - (now + c.up.level - stats.RTT/2)
	}
	return stats
}
