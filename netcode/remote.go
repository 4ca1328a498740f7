package netcode

import (
	"math"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	// After newestLasts with no newer stamp an older one is taken, in case the newest was
	// nonsense or the client has restarted.
	newestLasts = time.Second

	// lateMemory is how many ticks the share of late inputs is averaged over.
	lateMemory = 600
)

// A Remote is a server's record of one [Client]. It only measures, so nothing that a
// client sends can affect the server's loop. Any goroutine may use it.
type Remote struct {
	loop *gameloop.Loop

	mu        sync.Mutex
	heard     bool
	newest    Stamp
	heardAt   time.Duration // on the server's clock
	arrived   time.Duration // the same, in game time
	worst     time.Duration // the greatest arrival less sending since the last Report
	lateShare float64
}

// NewRemote returns the record of a new client of the server's loop.
func NewRemote(loop *gameloop.Loop) *Remote { return &Remote{loop: loop, worst: math.MinInt64} }

// Receive takes a client's stamp. Call it as the packet arrives, not in the next tick:
// that moment is what it measures.
func (r *Remote) Receive(stamp Stamp) {
	now := r.loop.Now()
	position := r.loop.Position(now)
	arrived := ticksToTime(position, r.loop.TickRate())

	r.mu.Lock()
	defer r.mu.Unlock()
	follows := r.heard && stamp.Sent > r.newest.Sent
	if !plausible(stamp.Sent) || stamp.NextTick < 0 || !follows && r.heard && now-r.heardAt < newestLasts {
		return
	}
	sent := stamp.Sent
	if follows {
		// The inputs of lost packets come with this one, and were first sent earlier.
		gap := time.Duration(max(stamp.Serial-r.newest.Serial, 1))
		sent = r.newest.Sent + (stamp.Sent-r.newest.Sent)/gap
	}
	if follows && r.newest.NextTick > 0 {
		r.countLate(stamp.NextTick-r.newest.NextTick, int64(position)-r.newest.NextTick)
	}
	r.heard, r.newest, r.heardAt, r.arrived, r.worst = true, stamp, now, arrived, max(r.worst, arrived-sent)
}

// countLate counts new inputs, of which so many at the most are for ticks that were due already.
func (r *Remote) countLate(inputs, late int64) {
	if inputs > 0 {
		share := float64(min(max(late, 0), inputs)) / float64(inputs)
		r.lateShare += (share - r.lateShare) * min(float64(inputs)/lateMemory, 1)
	}
}

// Report returns what to send to the client with the server's next packet. Ten or
// more a second suit it. Keep sending while the loop is paused, so that the client waits.
func (r *Remote) Report() Report {
	report := Report{Time: gameTime(r.loop, r.loop.Now()), Paused: r.loop.Paused()}
	r.mu.Lock()
	defer r.mu.Unlock()
	report.Heard, report.Sent, report.Arrived = r.heard, r.newest.Sent, r.arrived
	report.ExtraDelay = max(r.worst, r.arrived-r.newest.Sent) - (r.arrived - r.newest.Sent)
	report.LateShare = uint16(r.lateShare * math.MaxUint16)
	r.worst = math.MinInt64
	return report
}
