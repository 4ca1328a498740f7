package stack

import (
	"bytes"
	"errors"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Supported is false where no other goroutine can run during a frame.
const Supported = runtime.GOARCH != "wasm"

const (
	// The process spends one part in budgetShare of its time on snapshots, and saves up mostSaved.
	budgetShare = 100
	mostSaved   = 10 * time.Millisecond

	// A snapshot that takes longer than this much work was waiting for a CPU, which is not charged.
	mostWork             = 300 * time.Microsecond
	mostWorkPerGoroutine = 8 * time.Microsecond

	// shareWithin lets two watchers of one frame pay for one snapshot.
	shareWithin = time.Millisecond
)

// ErrLeftOut says that the budget for snapshots is spent.
var ErrLeftOut = errors.New("the stack was left out, to bound the cost of sampling")

// A Snapshot is every goroutine at one moment.
type Snapshot struct {
	groups  []group
	crowded bool
	heldUp  bool // some goroutine could not be stopped for a long time
	began   time.Time
}

// A group is goroutines with the same stack.
type group struct{ pcs []uintptr }

// A budget is the time that may be spent on snapshots. It starts full.
type budget struct {
	spent time.Duration
	at    time.Time
}

// allows keeps half of the savings for snapshots that are urgent.
func (b *budget) allows(now time.Time, urgent bool) bool {
	b.spent, b.at = max(b.spent-now.Sub(b.at).Abs()/budgetShare, 0), now
	return b.spent < mostSaved/2 || urgent && b.spent < mostSaved
}

var sampler struct {
	sync.Mutex
	budget budget
	last   *Snapshot
	text   bytes.Buffer
}

// Take returns a snapshot, or [ErrLeftOut]. The first of a hitch is urgent.
func Take(urgent bool) (*Snapshot, error) {
	asked := time.Now()
	sampler.Lock()
	defer sampler.Unlock()
	if last := sampler.last; last != nil && last.began != asked && asked.Sub(last.began).Abs() < shareWithin {
		return last, nil
	}
	s := &Snapshot{began: time.Now(), crowded: crowded()}
	if !sampler.budget.allows(s.began, urgent) {
		return nil, ErrLeftOut
	}
	sampler.text.Reset()
	before := slowStops()
	_ = pprof.Lookup("goroutine").WriteTo(&sampler.text, 1) // Writing to memory cannot fail.
	s.heldUp = slowStops() > before
	s.groups, sampler.last = parse(sampler.text.String()), s
	sampler.budget.spent += min(time.Since(s.began), mostWork+time.Duration(runtime.NumGoroutine())*mostWorkPerGoroutine)
	return s, nil
}

// slowStops counts the times that the world took over 1 ms to stop. It usually takes microseconds.
func slowStops() (count uint64) {
	pauses := []metrics.Sample{{Name: "/sched/pauses/stopping/other:seconds"}}
	metrics.Read(pauses)
	histogram := pauses[0].Value.Float64Histogram()
	for i, n := range histogram.Counts {
		if histogram.Buckets[i] >= 0.001 {
			count += n
		}
	}
	return count
}

// describe names no function if the snapshot had to wait for assembly, which cannot be interrupted. A goroutine that
// is then running, and not in a call that blocks, has gone on to something else.
func (s *Snapshot) describe(all []Call) Stack {
	found := describe(all, s.crowded)
	if s.heldUp && found.State == running {
		return Stack{State: uninterruptible}
	}
	return found
}

func crowded() bool {
	waiting := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(waiting)
	return waiting[0].Value.Kind() == metrics.KindUint64 && waiting[0].Value.Uint64() > uint64(runtime.GOMAXPROCS(0))
}

// parse reads lines such as "3 @ 0x47f2ae 0x4c01d1".
func parse(profile string) (groups []group) {
	for line := range strings.Lines(profile) {
		if _, addresses, found := strings.Cut(line, " @ "); found && line[0] != '#' {
			var g group
			for address := range strings.FieldsSeq(addresses) {
				pc, _ := strconv.ParseUint(address, 0, 64)
				g.pcs = append(g.pcs, uintptr(pc))
			}
			groups = append(groups, g)
		}
	}
	return groups
}
