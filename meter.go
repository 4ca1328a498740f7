package gameloop

import (
	"slices"
	"time"
)

const (
	// stackWindow is the largest window that is ranked on the stack.
	stackWindow = 128
	stageSize   = 16

	// A period of work runs on until it holds this many ticks or this much
	// time, so that TPS is steady even when frames are far shorter than ticks.
	enoughTicks = 16
	enoughTime  = time.Second

	// longestMeasured keeps the sums over the largest window from wrapping.
	longestMeasured = 24 * time.Hour
)

// A meter keeps the recent frame times. To stay small it keeps the split of
// that time only as sums over the last two half windows.
type meter struct {
	frames int64
	newer  work
	window int32

	// Lengths gather here, so that a server does not touch a second, cold
	// piece of memory in every frame of every room.
	staged int32
	stage  [stageSize]float32

	dropped time.Duration
	older   work
	lengths []float32 // a ring, in nanoseconds
	next    int
	full    bool
	scratch []float32 // for windows larger than stackWindow
}

type work struct {
	frames, ticks    int64
	all, tick, await time.Duration
}

func (w *work) add(frames, ticks int64, all, tick, await time.Duration) {
	w.frames += frames
	w.ticks += ticks
	w.all += all
	w.tick += tick
	w.await += await
}

func newMeter(window int) meter {
	m := meter{window: int32(window), lengths: make([]float32, window)}
	if window > stackWindow {
		m.scratch = make([]float32, window)
	}
	return m
}

// add puts a finished frame in the window.
func (m *meter) add(length, tickTime, waitTime time.Duration, ticks int64) {
	if length > longestMeasured {
		length, tickTime, waitTime = longestMeasured, 0, 0
	}
	m.stage[m.staged] = float32(length)
	if m.staged++; m.staged == stageSize {
		m.flush()
	}
	w := &m.newer
	w.add(1, ticks, length, tickTime, waitTime)
	if 2*w.frames >= int64(m.window) && (w.ticks >= enoughTicks || w.all >= enoughTime) {
		m.older, m.newer = m.newer, work{}
	}
}

func (m *meter) flush() {
	for _, length := range m.stage[:m.staged] {
		m.lengths[m.next] = length
		if m.next++; m.next == len(m.lengths) {
			m.next, m.full = 0, true
		}
	}
	m.staged = 0
}

func (m *meter) read() Stats {
	m.flush()
	stats := Stats{Frames: m.frames, Dropped: m.dropped}
	w := m.newer
	if w.add(m.older.frames, m.older.ticks, m.older.all, m.older.tick, m.older.await); w.all > 0 {
		n := time.Duration(w.frames)
		stats.TPS = float64(max(w.ticks, 0)) / w.all.Seconds()
		stats.TickTime, stats.WaitTime, stats.DrawTime = w.tick/n, w.await/n, (w.all-w.tick-w.await)/n
	}
	lengths := m.lengths
	if !m.full {
		lengths = lengths[:m.next]
	}
	if len(lengths) > 0 {
		var onStack [stackWindow]float32
		scratch := onStack[:]
		if m.scratch != nil {
			scratch = m.scratch
		}
		describeLengths(&stats, scratch[:copy(scratch, lengths)])
	}
	return stats
}

// describeLengths fills in what follows from the frame times, reordering them.
func describeLengths(stats *Stats, lengths []float32) {
	// A coarse clock reads some frames as zero, which says nothing of their rate.
	shortest := float32(maxDuration)
	for _, length := range lengths {
		if length > 0 && length < shortest {
			shortest = length
		}
	}
	stats.FPS = rateOf(lengths)
	stats.MaxFPS = stats.FPS
	if stats.FPS > 0 {
		stats.MaxFPS = max(stats.FPS, float64(time.Second)/float64(shortest))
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
	stats.P50, stats.P90, stats.P99 = percentile(50), percentile(90), percentile(99)

	slowest := lengths[from:]
	slices.Sort(slowest)
	stats.LowFPS = rateOf(lengths[n-(n+99)/100:])
	stats.MinFPS = rateOf(lengths[n-1:])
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
