package hitch

import (
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	soonestSample = 2 * time.Millisecond

	// The usual frame is an average over about this many, and the usual work is forgotten more slowly.
	lengthMemory = 8
	workMemory   = 64

	// alertFrames is how long a hitch that ended unseen makes the watch look early.
	alertFrames = 600
)

// usual is what a loop's frames are like when nothing is wrong.
type usual struct {
	length time.Duration
	work   time.Duration // about the longest that made no hitch
	alert  int           // frames left
}

// add takes in a frame, and reports whether it was a hitch.
func (u *usual) add(t gameloop.Timing) bool {
	work, length := t.TickTime+t.DrawTime, t.RealDelta
	switch {
	case t.Background:
		return false
	case u.length == 0:
		u.length = min(length, max(t.Planned, time.Second/60)) // The first frame often loads the game.
		return false
	case t.Paused:
		length = max(work, u.length)
	}
	hitched := Is(length.Seconds()*1000, max(u.length, t.Planned).Seconds()*1000)
	u.length += (min(length, 2*u.length) - u.length) / lengthMemory
	u.work, u.alert = u.work-u.work/workMemory, max(u.alert-1, 0)
	if !hitched {
		u.work = max(u.work, work)
	} else if work > u.length/2 && work < u.length*3/2 {
		u.alert = alertFrames
	}
	return hitched
}

// patience is how long a frame may last before it is sampled. Waking for a timer in every
// frame would cost 0.5% of a core, so that is more than a usual frame. But under vsync, work
// that ends about then is already a hitch, and once there has been such a one it is less.
func (u *usual) patience() time.Duration {
	if u.alert == 0 {
		return max(soonestSample, u.length*9/8)
	}
	return max(soonestSample, u.length*3/4, min(u.work, u.length)*5/4)
}
