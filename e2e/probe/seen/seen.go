// Package seen is what the probe tells the tests.
package seen

import "time"

// HoldTicks is when the probe asks how long Up has been held.
const HoldTicks = 60

// Seen is the probe's counts so far.
type Seen struct {
	Ticks, Draws int
	Seconds      float64 // since the first tick
	Taps, Held   int
	Releases     int // of Space, outside Run
	Text         string
	TPS          int // Ebitengine's

	QuickQueries int
	TapsDrawn    int
	TapDrawnAt   time.Time // the last

	// The loop's.
	Delay  time.Duration
	Missed int64
	Locked bool

	// On a loop's ticks: what they saw, and what UpdateFrame did.
	Closings, ClickX                            int
	Frames, FrameClosings, FrameClicks, CursorX int
	Speed                                       float64
}
