// Package meter measures a loop: its frame times, the time in its ticks, and
// whether it keeps up.
package meter

import "time"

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
	newer sums

	// The newest lengths wait here, as writing to a ring of its own is the dearest part of a room's frame.
	staged [8]float32 // in nanoseconds
	count  uint8      // of those

	halfWindow int32
	past       *past
}

// past is what most frames do not touch.
type past struct {
	older sums
	ring  []float32
	added int64 // lengths, in all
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
func New(window int) Meter {
	return Meter{halfWindow: int32(window+1) / 2, past: &past{ring: make([]float32, window)}}
}

// Add puts a frame in the window. Its Ticks are those that its length made due, not those that it
// ran, so that catching up is no spike in TPS.
func (m *Meter) Add(w Work) {
	if w.Length > longestMeasured {
		w = Work{Length: longestMeasured, Ticks: w.Ticks}
	}
	m.staged[m.count] = float32(w.Length)
	m.count++
	if int(m.count) == len(m.staged) {
		m.past.added = m.unstage(m.past.ring)
		m.count = 0
	}
	m.newer.add(1, w)
	if m.newer.frames >= int64(m.halfWindow) && (m.newer.Ticks >= enoughTicks || m.newer.Length >= enoughTime) {
		m.past.older, m.newer = m.newer, sums{}
	}
}

// unstage writes the staged lengths into the ring or a copy of it, and returns how many that has then had in all.
func (m *Meter) unstage(ring []float32) (added int64) {
	at := int(m.past.added % int64(len(ring)))
	for _, length := range m.staged[:m.count] {
		ring[at] = length
		at++
		if at == len(ring) {
			at = 0
		}
	}
	return m.past.added + int64(m.count)
}

// A Reading is the average of the recent frames.
type Reading struct {
	TPS                          float64
	TickTime, DrawTime, WaitTime time.Duration
}

// Read returns the averages.
func (m *Meter) Read() Reading {
	var r Reading
	s := m.newer
	s.add(m.past.older.frames, m.past.older.Work)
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
	ring := buffer[:copy(buffer, m.past.ring)]
	return ring[:min(m.unstage(ring), int64(len(ring)))]
}
