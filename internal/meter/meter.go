// Package meter measures a loop: its frame times, the time in its ticks, and
// whether it keeps up.
package meter

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
)

const (
	// A run of frames goes on until it holds this many ticks or this much time,
	// so that TPS is steady even at 10,000 FPS and 60 TPS.
	enoughTicks = 16
	enoughTime  = time.Second

	// longestMeasured keeps the sums over the largest window from wrapping.
	longestMeasured = 24 * time.Hour
)

// A Meter keeps the lengths of the recent frames. To stay small, it keeps how
// they were spent only as sums over two runs of frames, each half a window long.
type Meter struct {
	frames  int64
	dropped time.Duration

	older, newer sums

	ring    []float32 // in nanoseconds
	ringEnd int       // where the next length goes
	wrapped bool
}

// Work is how a frame was spent.
type Work struct {
	Length   time.Duration
	TickTime time.Duration
	WaitTime time.Duration
	Ticks    int64
}

type sums struct {
	frames int64
	Work
}

func (s *sums) add(frames int64, w Work) {
	s.frames += frames
	s.Length += w.Length
	s.TickTime += w.TickTime
	s.WaitTime += w.WaitTime
	s.Ticks += w.Ticks
}

// New returns a meter of the last window frames.
func New(window int) Meter { return Meter{ring: make([]float32, window)} }

// Add counts a frame that begins, and puts the work of the one before in the window. It counts
// the ticks that its length made due, not those that it ran, so that catching up is no spike in TPS.
func (m *Meter) Add(f *stage.Frame, w Work) {
	m.frames, m.dropped = m.frames+1, exact.AddClamped(m.dropped, f.Dropped)
	if f.Forgotten {
		return
	}
	w.Ticks = f.Admitted - f.Untaken
	if w.Length > longestMeasured {
		w = Work{Length: longestMeasured, Ticks: w.Ticks}
	}
	m.ring[m.ringEnd] = float32(w.Length)
	if m.ringEnd++; m.ringEnd == len(m.ring) {
		m.ringEnd, m.wrapped = 0, true
	}
	m.newer.add(1, w)
	if 2*m.newer.frames >= int64(len(m.ring)) && (m.newer.Ticks >= enoughTicks || m.newer.Length >= enoughTime) {
		m.older, m.newer = m.newer, sums{}
	}
}

// A Reading is the totals, and the average of the recent frames.
type Reading struct {
	Frames                       int64
	Dropped                      time.Duration
	TPS                          float64
	TickTime, DrawTime, WaitTime time.Duration
}

// Read returns the totals and averages.
func (m *Meter) Read() Reading {
	r := Reading{Frames: m.frames, Dropped: m.dropped}
	s := m.newer
	s.add(m.older.frames, m.older.Work)
	if s.Length > 0 {
		n := time.Duration(s.frames)
		r.TPS = float64(max(s.Ticks, 0)) / s.Length.Seconds()
		r.TickTime, r.WaitTime, r.DrawTime = s.TickTime/n, s.WaitTime/n, (s.Length-s.TickTime-s.WaitTime)/n
	}
	return r
}

// CopyLengths fills buffer, which must hold a window, with the recent frame
// times, for [Rank].
func (m *Meter) CopyLengths(buffer []float32) []float32 {
	if m.wrapped {
		return buffer[:copy(buffer, m.ring)]
	}
	return buffer[:copy(buffer, m.ring[:m.ringEnd])]
}
