package wait

import "time"

// activityMemory is about how much sleep the activity is averaged over. Some systems
// count CPU time only in steps of 16 ms.
const activityMemory = 100 * time.Millisecond

// An activity is how many Ps the rest of the process keeps busy during a sleeper's sleeps.
type activity float64

// learn takes the CPU time that the process used in a sleep of this length.
func (a *activity) learn(used, length time.Duration) {
	*a += activity((float64(used) - float64(*a)*float64(length)) / float64(length+activityMemory))
}

// idlePs returns how many of procs have no work.
func (a activity) idlePs(procs int) int { return procs - int(a+0.5) }
