package audiosync

import (
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	// The estimate rests on the readings of the last few seconds, in which the two
	// clocks drift apart by less than a millisecond.
	mostReadings = 512
	memory       = 4 * time.Second

	// The song has slipped once so many readings in a row, over so long, lie to one side of the rest
	// by more than slipBeyond.
	slipReadings = 3
	slipTime     = 150 * time.Millisecond
	slipBeyond   = time.Millisecond

	// The line passes below the highest 1/freshShare of the readings, in case they are wrong.
	freshShare = 32
)

// A reading is a position that had just changed. Its origin is that less what had been played: too low
// by however stale the position was, which is at most stale if the player told it on time.
type reading struct{ at, origin, stale time.Duration }

// A line finds the origin that a reading with no staleness would have.
type line struct {
	origin   time.Duration
	readings []reading // the oldest first
	sorted   []time.Duration
	strays   estimate.Shift // of the last readings from the rest
}

func newLine() line {
	return line{readings: make([]reading, 0, mostReadings), sorted: make([]time.Duration, 0, mostReadings)}
}

// forget keeps the origin, for as long as new readings allow it.
func (l *line) forget() { l.readings, l.strays = l.readings[:0], estimate.Shift{} }

func (l *line) add(r reading) {
	l.readings = slices.DeleteFunc(l.readings, func(old reading) bool { return r.at-old.at > memory })
	if len(l.readings) == mostReadings {
		l.readings = slices.Delete(l.readings, 0, 1)
	}
	l.countStrays(r)
	l.readings = append(l.readings, r)
	count := min(l.strays.Length(), len(l.readings))
	if strays := l.readings[len(l.readings)-count:]; count >= slipReadings && r.at-strays[0].at >= slipTime {
		l.readings, l.strays = append(l.readings[:0], strays...), estimate.Shift{}
	} else if count > 0 {
		return // It is too soon to tell.
	}
	if l.hasMoved() {
		l.readings = slices.Delete(l.readings, 0, len(l.readings)-freshShare/3)
	}
	l.fit()
}

// hasMoved sees a slip too small for any one reading to show, by the median of the last few dozen.
func (l *line) hasMoved() bool {
	n := len(l.sorted)
	if min(n, len(l.readings)) < 2*freshShare {
		return false
	}
	var recent [freshShare]time.Duration
	for i, r := range l.readings[len(l.readings)-freshShare:] {
		recent[i] = r.origin
	}
	slices.Sort(recent[:])
	return (estimate.Quantile(recent[:], 0.5) - l.quantile(0.5)).Abs() > slipBeyond+l.scatter()*2/3
}

func (l *line) countStrays(r reading) {
	if len(l.readings) == 0 {
		l.strays = estimate.Shift{}
		return
	}
	above := r.origin > l.origin+slipBeyond && len(l.sorted) >= slipReadings
	below := r.origin+r.stale < min(l.origin, l.quantile(0.25)+r.stale)-slipBeyond
	l.strays.Add(above, below)
}

func (l *line) quantile(share float64) time.Duration { return estimate.Quantile(l.sorted, share) }

// scatter returns the range of the middle half of the readings.
func (l *line) scatter() time.Duration { return l.quantile(0.75) - l.quantile(0.25) }

func (l *line) fit() {
	l.sorted = l.sorted[:0]
	for _, r := range l.readings {
		l.sorted = append(l.sorted, r.origin)
	}
	slices.Sort(l.sorted)
	n := len(l.sorted)
	if n >= freshShare {
		// Readings far above the rest are wrong, as before a step back.
		fence := l.quantile(0.75) + l.scatter()
		n, _ = slices.BinarySearch(l.sorted, fence+1)

		// Staleness is spread evenly, so the gap to a lower rank tells how stale even this one is.
		high, lower := l.sorted[n-1-n/freshShare], l.sorted[n-1-6*n/freshShare]
		l.origin = high + min((high-lower)/4, time.Millisecond)
		return
	}

	// With few readings, take the middle of what those near the median allow.
	median := l.quantile(0.5)
	least, most := median, median+longestStep
	for _, r := range l.readings {
		if r.origin <= median+r.stale+slipBeyond && r.origin+r.stale >= median {
			least, most = max(least, r.origin), min(most, r.origin+r.stale)
		}
	}
	if n >= slipReadings || l.origin < least || l.origin > most {
		l.origin = (least + most) / 2
	}
}
