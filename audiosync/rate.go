package audiosync

import (
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	// A fill that is 10 ms off changes the ratio by 0.04%, under a cent of pitch.
	gain = 0.04

	// The lasting mismatch is learned as fast as it can be without overshoot.
	learning = gain * gain / 4

	// The fill is averaged over this many seconds, as the card takes samples in blocks.
	averaging = 2.0

	// Beyond this the change of pitch could be heard, and no clock is so far off.
	mostCorrection = 0.005
)

// A RateControl keeps a buffer of sound, which ticks fill and a sound card empties,
// at a steady level.
type RateControl struct {
	loop   *gameloop.Loop
	target time.Duration

	shortfall float64 // the average, in seconds
	mismatch  float64 // of the two clocks; 0.0003 if the card is 300 ppm fast
}

// NewRateControl returns a control that keeps target of sound in the buffer. That
// has to cover a block of the card's and the longest frame, with some to spare.
func NewRateControl(loop *gameloop.Loop, target time.Duration) *RateControl {
	return &RateControl{loop: loop, target: target}
}

// Ratio returns by how much to multiply the samples that tick makes. Call it once in
// every tick, with the length of the sound that is then still in the buffer. It
// allows for the loop's speed and display lock.
//
// It corrects by at most 0.5%, which is slow. Start the buffer at the target, with
// silence, and put it back there after it has run dry or overflowed.
func (c *RateControl) Ratio(tick gameloop.Tick, fill time.Duration) float64 {
	seconds := min(tick.Delta.Seconds(), averaging)
	c.shortfall += ((c.target - fill).Seconds() - c.shortfall) * seconds / averaging
	c.mismatch = limit(c.mismatch + learning*c.shortfall*seconds)
	speed := c.loop.Stats().DisplaySpeed * c.loop.Speed()
	if speed == 0 || c.loop.Paused() {
		speed = 1 // A single step.
	}
	return (1 + limit(gain*c.shortfall+c.mismatch)) / speed
}

func limit(correction float64) float64 { return min(max(correction, -mostCorrection), mostCorrection) }
