package audiosync

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

const (
	// A player's position moves in steps of up to 130 ms. One that stands still for
	// longer than this has stalled, and one this far from the rest has been moved.
	longestStep = 200 * time.Millisecond

	// The game waits for a stalled song for so long. After that it is taken to have ended.
	longestStall = 2 * time.Second

	// Game time slews away as much as a stall leaves it ahead, and does so within a second.
	// A slew is a share of the speed, so a slow song needs a greater one.
	mostSlewed = 300 * time.Millisecond
	usualSlew  = 0.5
	mostSlew   = 0.9

	// A change of speed by more than this share may not have reached the player at the same moment.
	suddenChange = 0.02
)

// A Song makes a loop's game time the position of a song. A player's position is
// coarse: it stands still, leaps, and sometimes steps back. The Song draws a line
// along the freshest readings, and has the loop follow that.
type Song struct {
	// Offset is how long after the player tells a position it is heard. A [Calibration] measures it.
	// Game time cannot be negative, so for a count-in take its length off.
	Offset time.Duration

	loop  *gameloop.Loop
	party *gameloop.Party
	line  line

	// As of the last call.
	called   time.Duration
	speed    float64 // zero in a pause
	played   time.Duration
	position time.Duration
	read     bool
	seeks    int64 // of the loop

	waiting  bool          // the loop is held for the song
	playing  bool          // the line is known
	still    time.Duration // for which the position has not moved, outside pauses
	steadyAt time.Duration // when a call last found it unmoved
	far      reading       // the last, if it was far from the line
	isFar    bool
	sought   bool          // in a pause
	slewable time.Duration // the most error that is slewed away
}

// NewSong returns a Song that steers loop.
func NewSong(loop *gameloop.Loop) *Song {
	return &Song{loop: loop, party: loop.Party("a song"), line: newLine(), steadyAt: loop.Now() - memory}
}

// Close lets game time run free, for good. A Song whose Follow is no longer called lets go by itself,
// a quarter of a second later.
func (s *Song) Close() { s.party.Close() }

// Follow takes the player's present position. Call it in every frame, paused or not. The song is
// taken to play at the loop's speed.
//
// One position that is far off is ignored, and a seek is followed at its second. Game time goes back only
// with a seek. If the song stands still, or has yet to begin, the game waits, and after two seconds runs free.
func (s *Song) Follow(position time.Duration) {
	lapsed, seeks := s.party.KeepAlive(), hook.Of(s.loop).Seeks()
	if lapsed || seeks != s.seeks {
		s.startAfresh(seeks)
	}
	now, speed := s.loop.Now(), s.loop.Speed()
	if s.loop.Paused() {
		speed = 0
	}
	passed := time.Duration(float64(now-s.called) * s.speed)
	r := reading{at: now, origin: position - s.played - passed}
	switch moved := s.read && position != s.position; {
	case moved && passed == 0:
		s.moveInPause(r)
	case moved:
		// A position that changes in every call is as fresh as can be known.
		if s.still = 0; now-s.steadyAt < memory {
			r.stale = min(passed, longestStep)
		}
		s.take(r)
	case passed > 0:
		s.still, s.steadyAt = s.still+min(passed, now-s.called), now // A step lasts longer when the song is slow.
	}
	if math.Abs(speed-s.speed) > suddenChange*speed && s.playing {
		s.line.forget()
	}
	s.allowForStall(speed, passed)
	s.sought = s.sought && passed == 0
	s.called, s.speed, s.played, s.position, s.read = now, speed, s.played+passed, position, true
	s.steer(now)
}

// startAfresh forgets where the song was, as the player may have been rewound since.
func (s *Song) startAfresh(seeks int64) {
	s.seeks, s.read, s.playing, s.waiting, s.still = seeks, false, false, false, 0
	s.party.Unfollow()
}

func (s *Song) take(r reading) {
	switch {
	case s.playing && (r.origin-s.line.origin).Abs() <= longestStep:
	case s.playing && (!s.isFar || (r.origin-s.far.origin).Abs() > longestStep):
		s.far, s.isFar = r, true
		return
	default:
		s.line.forget()
	}
	s.playing, s.isFar = true, false
	s.line.add(r)
}

// moveInPause takes a position that has changed while the song should stand still. It may only
// have caught up with where the song was paused.
func (s *Song) moveInPause(r reading) {
	if off := r.origin - s.line.origin; !s.playing || off > 20*time.Millisecond || off < -longestStep {
		s.line.origin, s.playing, s.sought, s.still = r.origin, true, true, 0
	}
}

// allowForStall keeps game time from jumping back after a stall, which leaves it further ahead the faster the
// song. The allowance shrinks more slowly than the slew works, in case the song has been slowed since.
func (s *Song) allowForStall(speed float64, passed time.Duration) {
	if s.playing {
		s.slewable -= passed / 4
	}
	s.slewable = max(s.slewable, time.Duration(float64(mostSlewed)*max(speed, 1)))
}

func (s *Song) steer(now time.Duration) {
	s.playing = s.playing && s.still <= longestStep
	waits := !s.playing && s.still < longestStall
	if waits && !s.waiting {
		// What has been played is still to be heard, and ticks that are due must run.
		played := s.position.Seconds() * s.loop.TickRate().Hz()
		s.party.HoldBefore(int64(max(played, s.loop.Position(now))))
	}
	s.waiting = waits
	if !waits {
		s.party.ReleaseHold()
	}
	if !s.playing {
		if !waits {
			s.party.Unfollow()
		}
		return
	}
	speed := s.loop.Speed()
	target := gameloop.Target{
		GameTime: s.line.origin + s.played - s.Offset, ClockTime: now, Speed: speed,
		MaxSlew: min(usualSlew/min(speed, 1), mostSlew), JumpBeyond: s.slewable, CatchUp: true,
	}
	if s.sought {
		target.JumpBeyond = 1
	}
	_ = s.party.Follow(target) // The loop's Err has any refusal.
}
