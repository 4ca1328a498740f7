package audiosync

import (
	"slices"
	"time"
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
	strays   int // the last so many readings are all above the rest, or if negative below
}

func newLine() line {
	return line{readings: make([]reading, 0, mostReadings), sorted: make([]time.Duration, 0, mostReadings)}
}

// forget keeps the origin, for as long as new readings allow it.
func (l *line) forget() { l.readings, l.strays = l.readings[:0], 0 }

func (l *line) add(r reading) {
	l.readings = slices.DeleteFunc(l.readings, func(old reading) bool { return r.at-old.at > memory })
	if len(l.readings) == mostReadings {
		l.readings = slices.Delete(l.readings, 0, 1)
	}
	l.countStrays(r)
	l.readings = append(l.readings, r)
	count := min(max(l.strays, -l.strays), len(l.readings))
	if strays := l.readings[len(l.readings)-count:]; count >= slipReadings && r.at-strays[0].at >= slipTime {
		l.readings, l.strays = append(l.readings[:0], strays...), 0
	} else if count > 0 {
		return // It is too soon to tell.
	}
	if l.hasMoved() {
		l.readings = slices.Delete(l.readings, 0, len(l.readings)-freshShare/3)
	}
	l.estimate()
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
	return (recent[freshShare/2] - l.sorted[n/2]).Abs() > slipBeyond+(l.sorted[3*n/4]-l.sorted[n/4])*2/3
}

func (l *line) countStrays(r reading) {
	if len(l.readings) == 0 {
		l.strays = 0
		return
	}
	n := len(l.sorted)
	switch scatter := (l.sorted[3*n/4] - l.sorted[n/4]) / 2; {
	case r.origin > l.origin+slipBeyond+max(scatter-r.stale/4, 0) && n >= slipReadings:
		l.strays = max(l.strays, 0) + 1
	case r.origin+r.stale < min(l.origin, l.sorted[n/4]+r.stale)-slipBeyond:
		l.strays = min(l.strays, 0) - 1
	default:
		l.strays = 0
	}
}

func (l *line) estimate() {
	l.sorted = l.sorted[:0]
	for _, r := range l.readings {
		l.sorted = append(l.sorted, r.origin)
	}
	slices.Sort(l.sorted)
	n := len(l.sorted)
	if n >= freshShare {
		// Readings far above the rest are wrong, as before a step back.
		fence := 2*l.sorted[3*n/4] - l.sorted[n/4]
		n, _ = slices.BinarySearch(l.sorted, fence+1)

		// Staleness is spread evenly, so the gap to a lower rank tells how stale even this one is.
		high, lower := l.sorted[n-1-n/freshShare], l.sorted[n-1-6*n/freshShare]
		l.origin = high + min((high-lower)/4, time.Millisecond)
		return
	}

	// With few readings, take the middle of what those near the median allow.
	median := l.sorted[n/2]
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
