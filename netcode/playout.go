package netcode

import (
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	// The position is slewed by 1% for each slewTime/100 of error, within mostSlew, and
	// skips forward when it is over skipBeyond behind.
	slewTime   = 500 * time.Millisecond
	mostSlew   = 0.1
	skipBeyond = 250 * time.Millisecond

	// With a snapshot overdue, the position slows, to no less than this, to make the last one last.
	slowest = 0.15

	// Beyond one gap between snapshots, the delay has these shares of another: enough for
	// all but starvedShare of them, and at the most enough for one to be lost.
	leastReserve, mostReserve = 0.75, 1.0
	starvedShare              = 0.005

	// A snapshot that comes earlier than this is taken for nonsense.
	tooGood = time.Second

	// The server has started afresh once this many snapshots in a row have been out of
	// place, and have moved on among themselves, over restartTime.
	restartSnapshots = 8
	restartTime      = time.Second
)

// A Playout is a position behind the server's, at which to draw other players between
// two snapshots. Its delay adapts to how evenly they come. Any goroutine may use it.
type Playout struct {
	loop *gameloop.Loop

	mu       sync.Mutex
	heard    bool
	newest   time.Duration // the game time of the newest snapshot
	delays   delays        // of snapshots: the clock at arrival, less their game time
	gaps     window        // between snapshots, in game time
	position time.Duration
	movedAt  time.Duration

	misplaced struct {
		count       int
		since, last time.Duration
	}
}

// NewPlayout returns a playout that uses the clock and tick rate of loop, and never steers it.
func NewPlayout(loop *gameloop.Loop) *Playout {
	return &Playout{loop: loop, delays: newDelays(), gaps: newWindow(levelSamples, levelMemory)}
}

// Receive notes that the snapshot of a tick has become available for drawing.
func (p *Playout) Receive(tick int64) {
	rate := p.loop.TickRate()
	if tick < 0 || !plausible(rate.Tick(tick).Time) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now, taken := p.loop.Now(), ticksToTime(float64(tick), rate)
	switch {
	case !p.heard:
		p.start(now, taken)
	case taken > p.newest && now-taken > p.delays.level-tooGood:
		// The snapshot before had to last through the gap, and through any that were lost.
		p.gaps.add(now, taken-p.newest)
		p.delays.add(now, now-taken, max(taken-p.newest-p.gaps.quantile(0.5), 0))
		p.newest, p.misplaced.count = taken, 0
	case p.restarted(now, taken):
		p.start(now, taken)
	}
}

func (p *Playout) start(now, taken time.Duration) {
	p.heard, p.newest, p.position, p.movedAt, p.misplaced.count = true, taken, taken, now, 0
	p.delays.forget()
	p.delays.add(now, now-taken, 0)
}

// restarted takes a snapshot that is out of place.
func (p *Playout) restarted(now, taken time.Duration) bool {
	m := &p.misplaced
	if m.count == 0 || taken < m.last-restartTime { // Less than that is only reordering.
		m.count, m.since = 0, now
	}
	if m.count == 0 || taken > m.last {
		m.count, m.last = m.count+1, taken
	}
	return m.count >= restartSnapshots && now-m.since >= restartTime
}

// Position returns the position now, in the ticks of the snapshots, for [Buffer.Around]:
// 7 is the state after tick 7, which a loop's own Position calls 8.
// Call it in every frame. It never passes the newest snapshot, and goes back only when
// the server has started again from an earlier tick.
func (p *Playout) Position() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.heard {
		p.advance(p.loop.Now())
	}
	return p.position.Seconds() * p.loop.TickRate().Hz()
}

func (p *Playout) advance(now time.Duration) {
	gap := float64(p.gaps.quantile(0.5))
	reserve := min(max(float64(p.delays.tail(starvedShare))+gap/8, leastReserve*gap), mostReserve*gap)
	passed := max(now-p.movedAt, 0)
	wanted := now - p.delays.level - time.Duration(gap+reserve)
	behind := wanted - p.position - passed

	speed := 1 + min(max(float64(behind)/float64(slewTime), -mostSlew), mostSlew)
	if left := float64(p.newest-p.position) / (0.8 * reserve); left < 1 {
		speed = max(left, slowest)
	}
	next := p.position + time.Duration(float64(passed)*speed)
	if limit := p.newest - time.Duration(gap+reserve); min(wanted, limit)-next > skipBeyond {
		next = min(wanted, limit)
	}
	p.position, p.movedAt = min(next, p.newest), now
}
