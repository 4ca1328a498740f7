package wait

import "time"

// activityMemory is about how much sleep the activity is averaged over. Some systems
// count CPU time only in steps of 16 ms.
const activityMemory = 100 * time.Millisecond

// An activity is how many Ps the rest of the process keeps busy during a sleeper's sleeps.
type activity struct {
	busyPs  float64
	watched time.Duration // up to activityMemory, so that the first sleeps count in full
}

// learn takes the CPU time that the process used in a sleep of this length.
func (a *activity) learn(used, length time.Duration) {
	a.busyPs += (float64(used) - a.busyPs*float64(length)) / float64(length+max(a.watched, time.Millisecond))
	a.watched = min(a.watched+length, activityMemory)
}

// idlePs returns how many of procs have no work.
func (a *activity) idlePs(procs int) int { return procs - int(a.busyPs+0.5) }
