package audiosync

import (
	"cmp"
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/estimate"
	"github.com/gameloop-go/gameloop/internal/hook"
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

	// After a change of speed, or when the fill is off by a share of its target, being heard matters less than
	// running dry. For so many seconds the fill is then averaged briefly, and corrected with a time constant.
	speedChange, farOff                        = 0.01, 0.3
	recovery, briefAveraging, recoveryConstant = 1.0, 0.15, 0.15
	mostRecovery, leastShare                   = 0.25, 0.05

	// On a machine that is too slow, the time between ticks is averaged over so many.
	slowGapMemory = 16
)

// A RateControl keeps a buffer of sound, which ticks fill and a sound card empties,
// at a steady level.
type RateControl struct {
	loop   *gameloop.Loop
	target float64 // in seconds, as are all below

	shortfall, brief float64 // the averages
	mismatch         float64 // of the two clocks; 0.0003 if the card is 300 ppm fast
	recovering       float64 // for so much longer
	speed            float64 // as of its last change

	calledAt time.Duration
	gaps     estimate.Load // between calls
	slowGap  float64       // their mean, while the machine is too slow
}

// NewRateControl returns a control that keeps target of sound in the buffer. That
// has to cover a block of the card's and the longest frame, with some to spare.
func NewRateControl(loop *gameloop.Loop, target time.Duration) *RateControl {
	return &RateControl{loop: loop, target: target.Seconds()}
}

// Ratio returns by how much to multiply the samples that tick makes. Call it once in
// every tick, with the length of the sound that is then still in the buffer. It allows for
// the speed that the loop reaches, and for its display lock.
//
// In steady play it corrects by at most 0.5%. After a change of speed, or a buffer that
// has run dry, it takes up to 25% to be back at the target within a second. While the buffer has
// twice its target, ticks make next to no sound.
func (c *RateControl) Ratio(tick gameloop.Tick, fill time.Duration) float64 {
	speed, slow := c.reached(tick)
	seconds, shortfall := tick.Delta.Seconds()/speed, c.target-fill.Seconds()
	c.brief += (shortfall - c.brief) * min(seconds/briefAveraging, 1)
	// Frames that do not keep step with the ticks move the fill by up to a tick, which is no fault.
	bearable := max(farOff*c.target, 1.3*tick.Delta.Seconds())
	if slow || math.Abs(speed/c.speed-1) > speedChange || math.Abs(c.brief) > bearable {
		c.speed, c.recovering = speed, recovery
	}
	if shortfall < -max(c.target, 2*seconds) {
		// Ticks that had piled up are being run, and their time has had its sound.
		c.brief, c.recovering = shortfall, recovery
		return leastShare / speed
	}
	if c.recovering > 0 {
		correction := estimate.Within(c.brief/max(recoveryConstant, seconds), mostRecovery)
		c.brief, c.shortfall, c.recovering = c.brief-correction*seconds, 0, c.recovering-seconds
		return (1 + correction + c.mismatch) / speed
	}
	seconds = min(seconds, averaging)
	c.shortfall += (shortfall - c.shortfall) * seconds / averaging
	c.mismatch = estimate.Within(c.mismatch+learning*c.shortfall*seconds, mostCorrection)
	return (1 + estimate.Within(gain*c.shortfall+c.mismatch, mostCorrection)) / speed
}

// reached returns the speed at which ticks come. A loop takes seconds to begin dropping time, so a machine
// that is too slow is first known by ticks that fall ever further behind the clock.
func (c *RateControl) reached(tick gameloop.Tick) (speed float64, slow bool) {
	now := c.loop.Now()
	gap := now - c.calledAt
	c.gaps.Add(gap)
	c.calledAt = now
	quickest, lasts := c.gaps.Cost(0).Seconds(), tick.Delta.Seconds()/c.loop.Speed()
	if quickest > lasts && (now-tick.To).Seconds() > lasts && !c.loop.Paused() {
		// The mean counts the waits for the display too, but not a hitch.
		usual := c.gaps.Cost(0.5).Seconds()
		c.slowGap = max(c.slowGap, quickest)
		c.slowGap = min(c.slowGap+(min(gap.Seconds(), 3*usual)-c.slowGap)/slowGapMemory, 1.25*usual)
		return tick.Delta.Seconds() / c.slowGap, true
	}
	lock, _ := hook.Of(c.loop).Display()
	c.slowGap = 0
	return cmp.Or(hook.Of(c.loop).Speed()*lock, 1), false // Zero is a single step.
}
