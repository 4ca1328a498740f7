package audiosync

import (
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	// A player's position moves in steps of up to 128 ms. One that stands still for
	// longer than this has stopped, and one this far from the rest has been moved.
	longestStep = 200 * time.Millisecond

	// The estimate rests on the readings of the last few seconds, in which the two
	// clocks drift apart by less than a millisecond.
	mostReadings = 512
	memory       = 4 * time.Second

	// If so many readings in a row are all below the median, the song has slipped.
	slipReadings = 24

	// The line passes below the highest 1/freshShare of the readings, in case they are wrong.
	freshShare = 32
)

// A Song makes a loop's game time the position of a song. A player's position is
// coarse: it stands still, leaps, and sometimes steps back. The Song draws a line
// along the freshest readings, and has the loop follow that.
type Song struct {
	loop  *gameloop.Loop
	party *gameloop.Party

	speed    float64 // of the loop, when the readings were taken
	position time.Duration
	movedAt  time.Duration
	read     bool // position has been set

	began    time.Duration // when the first reading was taken
	readings []reading     // the oldest first
	sorted   []time.Duration
	origin   time.Duration // the estimate
}

// A reading is a position that had just changed. Its origin is where that puts the
// song at began: too low by however stale the position was.
type reading struct{ at, origin time.Duration }

// NewSong returns a Song that steers loop.
func NewSong(loop *gameloop.Loop) *Song {
	return &Song{loop: loop, party: loop.Party("audiosync"), readings: make([]reading, 0, mostReadings), sorted: make([]time.Duration, 0, mostReadings)}
}

// Follow takes the player's present position, less any delay of the output. Call it
// in every frame, paused or not. The song is taken to play at the loop's speed. Game
// time cannot be negative, so for a count-in add its length to the position.
//
// While the song stands still, game time runs free. When it moves again, or has been
// sought, the loop slews or jumps to it as [gameloop.Loop.Follow] says.
func (s *Song) Follow(position time.Duration) {
	now, speed := s.loop.Now(), s.loop.Speed()
	moved := s.read && position != s.position
	s.position, s.read = position, true
	if moved {
		s.movedAt = now
	}
	if s.loop.Paused() || now-s.movedAt > longestStep || speed != s.speed {
		s.speed, s.readings = speed, s.readings[:0]
		s.party.Unfollow()
		return
	}
	if moved {
		s.add(now, position)
		s.origin = s.estimate()
		_ = s.party.Follow(gameloop.Target{GameTime: s.origin + s.played(now), ClockTime: now}) // The loop's Err has any refusal.
	}
}

func (s *Song) played(now time.Duration) time.Duration {
	return time.Duration(float64(now-s.began) * s.speed)
}

func (s *Song) add(now, position time.Duration) {
	if len(s.readings) == 0 || (position-s.played(now)-s.origin).Abs() > longestStep {
		s.began, s.readings = now, s.readings[:0]
	}
	if len(s.readings) == mostReadings {
		s.readings = slices.Delete(s.readings, 0, 1)
	}
	s.readings = append(s.readings, reading{now, position - s.played(now)})
	s.readings = slices.DeleteFunc(s.readings, func(r reading) bool { return now-r.at > memory })
}

// estimate returns the origin that a reading with no staleness would have.
func (s *Song) estimate() time.Duration {
	s.sorted = s.sorted[:0]
	for _, r := range s.readings {
		s.sorted = append(s.sorted, r.origin)
	}
	slices.Sort(s.sorted)
	n := len(s.sorted)
	recent := s.readings[max(n-slipReadings, 0):]
	if !slices.ContainsFunc(recent, func(r reading) bool { return r.origin >= s.sorted[n/2]-time.Millisecond }) {
		s.readings = append(s.readings[:0], recent...)
	}

	// Readings far above the rest are wrong, as before a step back.
	fence := 2*s.sorted[3*n/4] - s.sorted[n/4]
	n, _ = slices.BinarySearch(s.sorted, fence+1)

	// Staleness is spread evenly, so the gap to a lower rank tells how stale even this one is.
	high, lower := s.sorted[n-1-n/freshShare], s.sorted[n-1-6*n/freshShare]
	return high + min((high-lower)/4, time.Millisecond)
}
