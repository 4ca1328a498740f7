package audiosync

import (
	"slices"
	"time"
)

const leastTaps = 8

// A Calibration measures how late a player hears the song, from their taps along with a steady beat.
// That covers the sound's way out and the taps' way in.
type Calibration struct {
	beat time.Duration
	late []time.Duration // sorted
}

// NewCalibration is for a song with a beat at zero and at every multiple of beat. Half a second or more
// suits it, as it measures from a quarter of a beat early to three quarters late. It panics if beat
// is not positive.
func NewCalibration(beat time.Duration) *Calibration {
	if beat <= 0 {
		panic("audiosync: a calibration needs a positive beat, not " + beat.String())
	}
	return &Calibration{beat: beat}
}

// Tap takes the game time of a tap, such as tick.Time.
func (c *Calibration) Tap(at time.Duration) {
	late := ((at+c.beat/4)%c.beat+c.beat)%c.beat - c.beat/4
	i, _ := slices.BinarySearch(c.late, late)
	c.late = slices.Insert(c.late, i, late)
}

// Late returns what to add to [Song].Offset. It is false until there are eight taps, of which the
// middle half agree to within an eighth of a beat.
func (c *Calibration) Late() (late time.Duration, ok bool) {
	if len(c.late) < leastTaps {
		return 0, false
	}
	middle := c.late[len(c.late)/4 : len(c.late)-len(c.late)/4]
	for _, tap := range middle {
		late += tap
	}
	return late / time.Duration(len(middle)), middle[len(middle)-1]-middle[0] <= c.beat/8
}
