package meter

import (
	"math"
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
	// A coarse clock reads some frames as zero, which says nothing of their rate.
	shortest := float32(math.MaxInt64)
	for _, length := range lengths {
		if length > 0 && length < shortest {
			shortest = length
		}
	}
	r.FPS = rateOf(lengths)
	r.MaxFPS = r.FPS
	if r.FPS > 0 {
		r.MaxFPS = max(r.FPS, float64(time.Second)/float64(shortest))
	}

	n := len(lengths)
	// Each selection leaves the longer frames above it, so the next starts there.
	from := 0
	percentile := func(percent int) time.Duration {
		rank := (n*percent+99)/100 - 1
		selectRank(lengths[from:], rank-from)
		from = rank
		return time.Duration(lengths[rank])
	}
	r.P50, r.P90, r.P99 = percentile(50), percentile(90), percentile(99)

	slowest := lengths[from:]
	slices.Sort(slowest)
	r.LowFPS = rateOf(lengths[n-(n+99)/100:])
	r.MinFPS = rateOf(lengths[n-1:])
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

// selectRank puts the value of the given rank in its sorted place, with none
// larger before it and none smaller after. It is Hoare's selection, in linear time.
func selectRank(v []float32, rank int) {
	for lo, hi := 0, len(v)-1; lo < hi; {
		pivot, i, j := v[rank], lo, hi
		for i <= j {
			for v[i] < pivot {
				i++
			}
			for v[j] > pivot {
				j--
			}
			if i <= j {
				v[i], v[j] = v[j], v[i]
				i, j = i+1, j-1
			}
		}
		if j < rank {
			lo = i
		}
		if rank < i {
			hi = j
		}
	}
}
