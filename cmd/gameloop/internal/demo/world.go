package demo

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
)

// The four ways to move the ball.
const (
	perFrame = iota
	byDelta
	byTicks
	interpolated
	laneCount
)

const (
	// assumedFrame is what a game that moves per frame takes a frame to last.
	assumedFrame = time.Second / 60

	crossingSeconds = 3.2
	hopsPerCrossing = 4
	trailLength     = 40
)

// A world holds how long each lane's ball has flown, in seconds. All four
// follow the same path, so any difference between them comes from the loop.
type world struct {
	perFrame, byDelta float64
	ticked            gameloop.Motion[float64]

	trails [laneCount][trailLength]float64 // where each was drawn, newest first
}

func (w *world) frame(frame gameloop.Frame) {
	if frame.Delta > 0 {
		w.perFrame += assumedFrame.Seconds()
	}
	w.byDelta += frame.Delta.Seconds()
}

func (w *world) tick(tick gameloop.Tick) { w.ticked.Set(tick, w.ticked.Current+tick.Delta.Seconds()) }

// place decides where the balls are drawn. The trails hold still in a pause.
func (w *world) place(frame gameloop.Frame) {
	if frame.Delta == 0 {
		return
	}
	for lane, flown := range [laneCount]float64{w.perFrame, w.byDelta, w.ticked.Current, w.ticked.At(frame)} {
		trail := &w.trails[lane]
		copy(trail[1:], trail[:])
		trail[0] = flown
	}
}

// position is how far across and up a ball is, each from 0 to 1.
func position(flown float64) (across, up float64) {
	crossings := flown / crossingSeconds
	_, hop := math.Modf(crossings * hopsPerCrossing)
	return math.Abs(math.Remainder(crossings, 2)), 4 * hop * (1 - hop)
}
