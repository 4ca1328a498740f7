package netcode

import (
	"cmp"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/estimate"
	"github.com/gameloop-go/gameloop/internal/hook"
)

const (
	// A position that is further behind than this skips forward.
	skipBeyond = 250 * time.Millisecond

	// Beyond the gap between arrivals, the delay has these shares of one between snapshots: enough for
	// all but starvedShare of them, and at the most enough for one to be lost.
	leastReserve, mostReserve = 0.75, 1.0
	starvedShare              = 0.005

	// Snapshots are of one bunch if they come closer together than this share of their own gap.
	bunchedWithin = 0.2
	bunchSamples  = 7

	// A snapshot that comes earlier than this is taken for nonsense.
	tooGood = time.Second

	// The server has started afresh once this many snapshots in a row have been out of
	// place, and have moved on among themselves, over restartTime.
	restartSnapshots = 8
	restartTime      = time.Second
)

// A Playout is a position behind the server's, at which to draw other players between
// two snapshots. Its delay adapts to how evenly they come. Any goroutine may use it.
// [Snapshots] is one that keeps the snapshots too.
type Playout struct {
	loop *gameloop.Loop

	mu     sync.Mutex
	starts int // zero before the first snapshot
	speed  float64
	period float64 // the nanoseconds in which the server runs a tick
	newest int64
	taken  time.Duration // when the newest was, by the sum of periods since the start
	course course

	// Snapshots that come together count once, by the last of them. So does the queue of a hidden tab.
	bunch struct {
		cameAt, covers time.Duration
		skipped        bool // so the rest of it may skip too
	}
	delays    delays          // of bunches: the clock at arrival, less taken
	gaps      estimate.Window // between snapshots
	bunchGaps estimate.Window

	misplaced struct {
		count int
		since time.Duration
		last  int64
	}
}

// NewPlayout returns a playout that uses the clock, tick rate and speed of loop, and never steers it.
func NewPlayout(loop *gameloop.Loop) *Playout {
	return &Playout{
		loop: loop, speed: 1,
		delays: newDelays(), gaps: estimate.NewWindow(levelSamples, levelMemory), bunchGaps: estimate.NewWindow(bunchSamples, levelMemory),
	}
}

// Receive notes that the snapshot of a tick has become available for drawing.
func (p *Playout) Receive(tick int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.receive(tick)
}

func (p *Playout) receive(tick int64) {
	now, rate := p.loop.Now(), p.loop.TickRate()
	if tick < 0 || !plausible(rate.Tick(tick).Time) {
		return
	}
	p.speed = cmp.Or(hook.Of(p.loop).Speed(), p.speed) // A loop that stands still says nothing of the server's pace.
	p.period = float64(time.Second) / rate.Hz() / p.speed
	switch gap := p.duration(float64(tick - p.newest)); {
	case p.starts == 0:
		p.start(now, tick)
	case tick > p.newest && now-p.taken-gap > p.delays.level-tooGood:
		p.measure(now, gap)
		p.newest, p.misplaced.count = tick, 0
		p.plan(now)
	case p.restarted(now, tick):
		p.start(now, tick)
	}
}

func (p *Playout) duration(ticks float64) time.Duration {
	return time.Duration(min(max(ticks*p.period, -0x1p60), 0x1p60))
}

func (p *Playout) start(now time.Duration, tick int64) {
	p.starts, p.newest, p.taken, p.misplaced.count, p.bunch.cameAt, p.bunch.covers = p.starts+1, tick, now, 0, now, 0
	p.course = course{at: now, from: float64(tick + 1), end: float64(tick + 1), period: p.period}
	p.delays.forget()
	p.delays.add(now, 0, 0)
}

// measure takes a snapshot that was taken gap after the last.
func (p *Playout) measure(now, gap time.Duration) {
	b := &p.bunch
	if float64(now-b.cameAt) >= bunchedWithin*float64(gap) && b.covers > 0 {
		// The snapshot before had to last through the bunch, and through any that were lost.
		// A long bunch of many says that this machine was away, and nothing of the link.
		if b.covers <= max(2*skipBeyond, 2*p.gaps.Quantile(0.5)) {
			p.bunchGaps.Add(now, b.covers)
			p.delays.add(now, b.cameAt-p.taken, max(b.covers-p.bunchGaps.Quantile(0.5), 0))
		}
		b.covers, b.skipped = 0, false
	}
	p.gaps.Add(now, gap)
	b.cameAt, b.covers, p.taken = now, b.covers+gap, p.taken+gap
}

// restarted takes a snapshot that is out of place.
func (p *Playout) restarted(now time.Duration, tick int64) bool {
	m := &p.misplaced
	if m.count == 0 || p.duration(float64(m.last-tick)) > restartTime { // Less than that is only reordering.
		m.count, m.since = 0, now
	}
	if m.count == 0 || tick > m.last {
		m.count, m.last = m.count+1, tick
	}
	return m.count >= restartSnapshots && now-m.since >= restartTime
}

// plan sets the course until the next snapshot.
func (p *Playout) plan(now time.Duration) {
	gap := float64(p.gaps.Quantile(0.5))
	reserve := min(max(float64(p.delays.tail(starvedShare)), leastReserve*gap), mostReserve*gap)
	end, delay := float64(p.newest+1), max(gap, float64(p.bunchGaps.Quantile(0.5)))+reserve
	wanted := end + (float64(now-p.taken-p.delays.level)-delay)/p.period

	position := p.course.position(now)
	if furthest := min(wanted, end-delay/p.period); p.duration(furthest-position) > skipBeyond || p.bunch.skipped {
		position, p.bunch.skipped = max(position, furthest), true
	}
	p.course = course{at: now, from: position, behind: wanted - position, end: end, brake: 0.8 * reserve / p.period, period: p.period}
}

// Position returns the position now, as [gameloop.Loop.Position] counts: 8 is the state after tick 7.
// It never passes the newest snapshot, and goes back only when the server has started again from
// an earlier tick.
func (p *Playout) Position() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.course.position(p.loop.Now())
}
