package netcode

import (
	"math"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

const (
	// After newestLasts with no newer stamp an older one is taken, in case the newest was
	// nonsense or the client has restarted.
	newestLasts = time.Second

	// lateMemory is how many seconds of ticks the share of late inputs is averaged over.
	lateMemory = 10
)

// A Remote is a server's record of one [Client]. It only measures, so nothing that a
// client sends can affect the server's loop. Any goroutine may use it.
type Remote struct {
	loop *gameloop.Loop

	mu      sync.Mutex
	heard   bool
	newest  Stamp
	arrived time.Duration
	worst   time.Duration // the greatest arrival less sending since the last Report
	late    lateness
}

// NewRemote returns the record of a new client of the server's loop.
func NewRemote(loop *gameloop.Loop) *Remote {
	return &Remote{loop: loop, worst: math.MinInt64}
}

// Receive takes a client's stamp. Call it as the packet arrives, not in the next tick:
// that moment is what it measures.
func (r *Remote) Receive(stamp Stamp) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now, follows := r.loop.Now(), r.heard && stamp.Sent > r.newest.Sent
	if !plausible(stamp.Sent) || stamp.NextTick < 0 || !follows && r.heard && now-r.arrived < newestLasts {
		return
	}
	sent := stamp.Sent
	if follows {
		// The inputs of lost packets come with this one, and were first sent earlier.
		gap := time.Duration(max(stamp.Serial-r.newest.Serial, 1))
		sent = r.newest.Sent + (stamp.Sent-r.newest.Sent)/gap
	}
	r.late.count(r.loop)
	r.late.cover(stamp.FirstTick, stamp.NextTick)
	r.heard, r.newest, r.arrived, r.worst = true, stamp, now, max(r.worst, now-sent)
}

// Report returns what to send to the client with the server's next packet. Ten or
// more a second suit it. Keep sending while the loop is paused, so that the client waits.
func (r *Remote) Report() Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.late.count(r.loop)
	now, speed, delay := r.loop.Now(), hook.Of(r.loop).Speed(), r.arrived-r.newest.Sent
	report := Report{
		Version: version, TickRate: r.loop.TickRate().Hz(), Time: now, Position: r.loop.Position(now), Speed: speed, Paused: speed == 0,
		Heard: r.heard && r.newest.Version == version, Sent: r.newest.Sent, Arrived: r.arrived,
		ExtraDelay: max(r.worst, delay) - delay, LateShare: uint16(math.Ceil(float64(r.late.share) * math.MaxUint16)),
	}
	r.worst = math.MinInt64
	return report
}

// Err says why the client cannot play: its last stamp had another tick rate or version of these messages.
func (r *Remote) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.heard {
		return nil
	}
	return checkTerms(terms{r.newest.Version, r.newest.TickRate}, termsOf(r.loop))
}

// A lateness counts the server's ticks that ran without the client's input.
type lateness struct {
	counted          int64 // the first tick that has not been
	covered          int64 // the first beyond the client's input, or zero before it has joined
	holeFrom, holeTo int64 // ticks that the client jumped over
	share, ticks     float32
}

// count counts the ticks that have run since the last call.
func (l *lateness) count(loop *gameloop.Loop) {
	from, to := l.counted, loop.NextTick()
	if l.counted = to; l.covered == 0 || to <= from {
		return
	}
	late := max(to-max(from, l.covered), 0) + max(min(to, l.holeTo, l.covered)-max(from, l.holeFrom), 0)
	ticks := float32(to - from)
	l.ticks = max(min(l.ticks+ticks, lateMemory*float32(loop.TickRate().Hz())), ticks)
	l.share = min(max(l.share+(float32(late)-ticks*l.share)/l.ticks, 0), 1)
}

func (l *lateness) cover(first, next int64) {
	if next == 0 {
		return
	}
	if first > l.covered && l.covered > 0 {
		l.holeFrom, l.holeTo = l.covered, first
	}
	l.covered = next
}
