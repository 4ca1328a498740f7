// Package stage has the one value that goes through the stages of a frame. Each stage
// reads what those before it wrote, and fills in its own part.
package stage

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// A Frame is a frame in the making. Its parts stand in the order in which they are written.
type Frame struct {
	Set *Settings
	Wake
	Before
	View
	Beat
	Orders
	Span
	Move
	Ticks
	Picture
	Lead time.Duration // by which the next frame should begin before its refresh; zero for no delay
}

// Settings are the loop's, as they are in force. Stages only read them.
type Settings struct {
	Step exact.Duration // of a fixed tick
	Cap  exact.Duration // the period of the frame cap, or zero
	Hint exact.Duration // the display's nominal period, or zero

	Speed, DisplayLock float64
	MaxLag             time.Duration // with MostOwed added, as the gate drops what cannot be owed
	MostOwed           time.Duration // of game time
	MostTicks          int64         // in one frame, or zero for any number

	Variable, VSync, Paused bool
	LowLatency              bool
	MayFallBack             bool // the game set no cap, so one may be imposed if vsync fails
	TickEachFrame           bool // frames and fixed ticks go at the same pace
}

// Replans reports whether s makes void what was learned of caps under old.
func (s *Settings) Replans(old *Settings) bool {
	return s.Cap != old.Cap || s.VSync != old.VSync || s.VSync && s.MayFallBack != old.MayFallBack
}

// A Wake is how the host came to offer the frame. Unless Next did the waiting, it has only Now.
type Wake struct {
	Now, Waited, Overslept time.Duration
	ByNext                 bool
}

// A Plan is the pacer's, between two frames.
type Plan struct {
	LastFrame time.Duration // the clock when that began
	Due       time.Duration // when the next should begin
	Window    time.Duration // how far from that it is still on time
	Delayed   bool          // Due is later than the cap asks, for low latency
}

// Before is how the last frame left things.
type Before struct {
	Plan
	OldStep  exact.Duration
	Untaken  int64 // ticks that it did not run
	Deferred bool  // because of a hold, so they are not lost
	WasHeld  bool
}

// Grip says how closely smoothed time follows a rhythm.
type Grip uint8

// The grips, from weakest to firmest.
const (
	Loose     Grip = iota // deltas are as measured
	Following             // they are smoothed, but the period is not settled
	Locked
)

// A Refresh is what is known of the display's rhythm. Floats are nanoseconds.
type Refresh struct {
	Period float64       // the best estimate, or zero
	Doubt  float64       // a period within this of the estimate could be the true one
	Lag    time.Duration // of smoothed time behind the last timestamp
	Offset time.Duration // of that timestamp after its refresh
	Grip   Grip
}

// A View is the display stage's part. Without VSync it is zero.
type View struct {
	Refresh  Refresh
	Seen     time.Duration  // the refresh at which the host came back
	Aimed    time.Duration  // the refresh that the last picture was meant for
	Missed   int64          // the refreshes by which it was late
	Blind    bool           // the host waited out of sight, so its return is a guess, and so is Waited
	Stray    bool           // the host came back too early for a refresh
	Fallback exact.Duration // the period of the cap to impose while vsync fails, or zero
	Probe    time.Duration  // how late to start the next frame, to see if it works again
}

// A Beat is the pacer's part.
type Beat struct {
	Elapsed time.Duration  // measured since the last frame; negative if the clock went back
	Passed  exact.Duration // what that counts as
	Start   time.Duration  // when the frame counts as beginning
	Late    time.Duration  // how late the wake-up was
	Delay   time.Duration  // by which the frame was put off, for low latency

	Period   exact.Duration // of the cap in force, or zero
	Longest  time.Duration  // the longest period in force since the last frame
	Expected time.Duration  // the longer of the cap's period and the display's
	Run      Run

	Paced     bool // a cap or a display says how long a frame should be
	OnDisplay bool // a display does
	Overdue   bool // the frame is later than the cap's window
}

// A Run describes the frames that this one is among, under VSync.
type Run struct {
	Period float64 // from one to the next, when none is late
	Doubt  float64 // a period within this of Period could be the true one
	Locked bool
}

// Orders are what the game and other parties ask of this frame.
type Orders struct {
	Paused     bool          // for some of the last frame
	Background bool          // some of the last frame was spent there
	Resumed    bool          // a pause has ended
	Planned    time.Duration // for so long, a cap that no frame saw was in force
	Single     bool          // one fixed tick more is to run, as for a step in a pause
	Frozen     bool          // the picture stands still, so a new tick rate has to wait
	HoldBefore int64         // the first tick that may not run
	Target     *Target       // or nil
}

// A Target says that game time should be GameTime when the clock reads ClockTime.
type Target struct {
	GameTime, ClockTime time.Duration
	MaxSlew             float64
	JumpBeyond          time.Duration
	CatchUp             bool
}

// A Span is the real time that the frame takes in.
type Span struct {
	Kept      exact.Duration
	Smooth    time.Duration // what would be kept with no pause or hold
	Dropped   time.Duration // later stages add to it
	Behind    bool          // time was dropped, or more was kept than was planned
	Moving    bool          // game time runs of its own accord
	Forgotten bool          // the time since the last frame counts for nothing
	Sought    bool          // game time was moved to a tick
}

// A Move is where game time stands once the last frame is settled, and how it is to go on.
type Move struct {
	Step           exact.Duration // of a fixed tick, as in force
	From, Progress time.Duration  // game time, and how much of it is since the last tick came due
	TakenBack      int64          // untaken ticks that are now owed
	Owed           time.Duration  // all the game time that is
	AtHold         bool

	Game   exact.Duration // to add
	Newest bool           // every frame runs one tick, and is to show that one whole
	Jump   bool           // after going to JumpTo
	JumpTo time.Duration
}

// Ticks are those that came due, and those that the gate lets run.
type Ticks struct {
	First, Arrived, Admitted int64
	Lost                     time.Duration // game time, because too much is owed
	Held                     bool
}

// A Picture is the moment that the frame shows.
type Picture struct {
	Delta, Time time.Duration
	Alpha       float64
	UntilTick   exact.Duration // until another fixed tick is due
	Slewed      bool           // that allows for a slew
}
