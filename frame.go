package gameloop

import "time"

// A Frame is one turn of the loop, usually one picture.
//
// Time is that of the simulation, so ticks that were not taken come off it: it
// stands still on a screen that ignores [Loop.Ticks], and steps back after a
// break or a rise in tick rate. Animate menus by summing SmoothDelta.
type Frame struct {
	_ struct{}

	Index       int64         // from 0
	Delta       time.Duration // game time since the last frame
	SmoothDelta time.Duration // real time since then, as smooth as Delta, whatever the pause, speed or hold
	RealDelta   time.Duration // measured time since then, untouched
	Time        time.Duration // game time
	Dropped     time.Duration // real time given up in this frame
	Alpha       float64       // 0..1: draw at previous + (current - previous) * Alpha
	NextTick    int64         // the first tick after this frame's
	Slow        bool          // the loop keeps falling behind
	Held        bool          // game time stands still at a hold; see [Loop.HoldBefore]
	Jumped      bool          // game time was moved, by a seek or by [Loop.Follow]
	Sought      bool          // by a seek: [Loop.SeekTick] or [Loop.Restart]
}

// A Tick is one step of the simulation.
type Tick struct {
	_ struct{}

	Index int64         // from 0
	Delta time.Duration // the same for every fixed tick
	Time  time.Duration // game time at the end of this tick, exact

	// From and To are the stretch of the loop's clock that this tick stands
	// for. Each tick begins where the last one ended, so an event stamped t
	// belongs to the one tick with From < t <= To.
	From, To time.Duration

	// Carry is the nanosecond, if any, by which this tick outlasts the rounded
	// Delta. A [Timer] counts it, so keep it when saving or sending a tick.
	Carry time.Duration
}

// Timing says where the time went between the start of one frame and the
// start of the next. See [Loop.Observe].
type Timing struct {
	_ struct{}

	Index     int64         // of the frame that has finished
	RealDelta time.Duration // its length: TickTime + DrawTime + WaitTime
	Delta     time.Duration // the game time that this length became
	Dropped   time.Duration // the real time given up at its end
	Ticks     int64         // how many ticks it ran
	FirstTick int64         // the index of the first, or if there was none of the next

	TickTime time.Duration // inside [Loop.Ticks]
	DrawTime time.Duration // the rest of the frame, including a host's waiting unless [Loop.BeginWait] marks it
	WaitTime time.Duration // inside [Loop.Next], or after BeginWait
	Late     time.Duration // how late the wake-up that ended it was; zero in the background

	PresentTime time.Duration // the part of WaitTime that was the host's: from BeginWait until Next was called
	Planned     time.Duration // the length that the cap asked for, or zero
	Idle        time.Duration // after it, in a loop that is on demand; no part of RealDelta

	// Each is set if it was so for any of the frame. See [Loop.MarkBackground].
	Paused, Held, Background bool
}
