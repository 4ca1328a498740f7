package netcode

import (
	"math"
	"time"
)

const (
	highestSpeed = 1000
	lastPosition = 1 << 52

	// Two reports agree if their clocks moved on alike to within this.
	clocksAgreeWithin = time.Second
)

// A serverLine is where the server's loop is, by its reports. A stall or a pause is believed at once.
// A leap or a rise in speed takes two reports, as one may be nonsense.
type serverLine struct {
	believed, last sighting
	speed          float64
	wentBack       bool // until the client has gone with it
}

type sighting struct {
	Report
	at time.Duration // on our clock
}

func sensible(r *Report, now time.Duration) bool {
	return plausible(r.Sent, r.Arrived, r.Time, r.ExtraDelay) && r.Sent <= now &&
		r.Position >= 0 && r.Position < lastPosition && r.Speed >= 0 && r.Speed <= highestSpeed
}

func (s *sighting) follows(before *sighting) bool {
	passed, ticks := s.Time-before.Time, s.Position-before.Position
	most := (1.5*passed.Seconds()+0.01)*before.TickRate*max(s.Speed, before.Speed) + 2
	return before.Heard && (passed-(s.at-before.at)).Abs() < clocksAgreeWithin && ticks > -1 && ticks < most
}

// take reports whether the report is believed.
func (l *serverLine) take(now time.Duration, r *Report) bool {
	s, last := sighting{*r, now}, l.last
	if l.last = s; !l.believed.Heard {
		last = s
	} else if !s.follows(&l.believed) && !s.follows(&last) {
		return false
	}
	l.wentBack = l.wentBack || s.Position < l.believed.Position-1
	if l.believed, l.speed = s, s.Speed; s.Speed > max(last.Speed, 1) {
		l.speed = max(last.Speed, 1)
	}
	return true
}

// positionAt returns the position at a time on the server's clock.
func (l *serverLine) positionAt(clock time.Duration) float64 {
	b := &l.believed
	return math.Max(b.Position+(clock-b.Time).Seconds()*l.speed*b.TickRate, 0)
}
