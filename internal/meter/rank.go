package meter

import (
	"slices"
	"sync"
	"time"
)

// StackWindow is the largest window that is ranked on the stack, which keeps 480 bytes
// out of each of a server's rooms.
const StackWindow = 128

// A Ranker lends room to rank a window in, to one goroutine at a time.
type Ranker struct {
	mu     sync.Mutex
	buffer []float32
}

// NewRanker returns a ranker for windows of so many frames.
func NewRanker(window int) Ranker {
	if window <= StackWindow {
		return Ranker{}
	}
	return Ranker{buffer: make([]float32, window)}
}

// Borrow returns onStack if a window fits in it, and otherwise the ranker's own room.
func (r *Ranker) Borrow(onStack []float32) []float32 {
	if r.mu.Lock(); r.buffer == nil {
		return onStack
	}
	return r.buffer
}

// Return ends a Borrow.
func (r *Ranker) Return() { r.mu.Unlock() }

// A Ranking describes a set of frame times, as gameloop.Stats does.
type Ranking struct {
	FPS, MinFPS, MaxFPS, LowFPS float64
	P50, P90, P99               time.Duration
}

// Rank describes frame times in nanoseconds, and reorders them.
func Rank(lengths []float32) (r Ranking) {
	if len(lengths) == 0 {
		return r
	}
	slices.Sort(lengths)
	n := len(lengths)
	percentile := func(percent int) time.Duration { return time.Duration(lengths[(n*percent+99)/100-1]) }
	r.P50, r.P90, r.P99 = percentile(50), percentile(90), percentile(99)
	r.FPS, r.LowFPS, r.MinFPS = rateOf(lengths), rateOf(lengths[n-(n+99)/100:]), rateOf(lengths[n-1:])
	// A coarse clock reads some frames as zero, which says nothing of their rate.
	if i := slices.IndexFunc(lengths, func(length float32) bool { return length > 0 }); i >= 0 {
		r.MaxFPS = max(r.FPS, rateOf(lengths[i:i+1]))
	}
	return r
}

func rateOf(lengths []float32) float64 {
	var sum float64
	for _, length := range lengths {
		sum += float64(length)
	}
	if sum == 0 {
		return 0
	}
	return float64(len(lengths)) * float64(time.Second) / sum
}
