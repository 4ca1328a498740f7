package smooth

// mostHabit is how many contrary cases it takes to unlearn a habit.
const mostHabit = 3

// A queue learns what a long interval means on this host. With two buffers it is
// a missed refresh. With three, the frame may only have started late: a short
// interval then follows, and the display missed nothing.
type queue struct {
	habit int8 // above zero if long intervals have been made up for
	long  bool // the last interval was
	shown int  // frames for which the last short interval still counts
}

// catchesUp takes whether an interval was well short of a refresh, and reports whether any has
// been of late. A host that waits for each picture to be shown has none.
func (q *queue) catchesUp(short bool) bool {
	if q.shown = max(q.shown-1, 0); short {
		q.shown = longMemory
	}
	return q.shown > 0
}

// reconsider returns how many of the refreshes counted in an interval to
// concede now. The interval exceeded one period by excess, and smoothed time can
// fall behind by room.
func (q *queue) reconsider(refreshes, excess, margin, room float64) float64 {
	short, wasLong := excess < -margin, q.long
	q.long = refreshes > 1
	switch {
	case !wasLong:
	case short:
		q.habit = min(q.habit+1, mostHabit)
	default:
		q.habit = max(q.habit-1, 0)
	}
	if q.habit > 0 && (short || excess > margin) && excess <= room {
		return 1 // The next frame will tell.
	}
	return refreshes
}
