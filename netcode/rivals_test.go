package netcode_test

import (
	"math"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/netcode"
)

// unity is the rule of Unity's Netcode for Entities 1.13, written from its description.
// The error is the age of the newest input at the server, plus 2, less the corrections
// of the last round trip. Speed is 1 + error/10, within 10%, and at 10 ticks it jumps.
type unity struct {
	loop        *gameloop.Loop
	newest      statePacket
	joined      bool
	trip, quiet time.Duration // the age says nothing of a jump until quiet
	corrections []correction
}

type correction struct {
	at    time.Duration
	ticks float64
}

func newUnity(loop *gameloop.Loop) rule { return &unity{loop: loop} }

func (*unity) stamp() netcode.Stamp { return netcode.Stamp{} }

func (u *unity) receive(p statePacket) {
	if p.tick <= u.newest.tick || p.echo == 0 {
		return
	}
	u.newest = p
	if trip := u.loop.Now() - p.echo; u.joined {
		u.trip += (trip - u.trip) / 8
	} else {
		u.joined, u.trip = true, trip
		u.jump()
	}
}

func (u *unity) jump() {
	step := u.loop.TickRate().Period()
	must(0, u.loop.SeekTick(u.newest.tick+int64(u.trip/step)+3))
	u.corrections, u.quiet = nil, u.loop.Now()+u.trip+16*step
}

func (u *unity) update(frame gameloop.Frame) bool {
	now, step := u.loop.Now(), u.loop.TickRate().Period()
	u.corrections = append(u.corrections, correction{now, float64(frame.RealDelta) / float64(step) * (u.loop.Speed() - 1)})
	u.corrections = slices.DeleteFunc(u.corrections, func(c correction) bool { return now-c.at > u.trip })
	off := u.newest.age + 2
	for _, c := range u.corrections {
		off -= c.ticks
	}
	if !u.joined || now < u.quiet {
		off = 0
	} else if math.Abs(off) >= 10 {
		u.jump()
	}
	speed := 1 + min(max(off/10, -0.1), 0.1)
	must(0, u.loop.SetSpeed(speed))
	if !u.loop.VSync() {
		must(0, u.loop.SetFrameRate(gameloop.Hz(1000))) // So that each tick runs as it comes due.
	}
	return true
}

// mirror is Mirror's rule for drawing other players, written from its description. The
// delay is two send intervals plus the deviation of arrivals. Speed is 1.02 or 0.96 when
// the mean is over an interval off, and the position is kept within a delay of its place.
type mirror struct {
	position, newest, speed  float64 // in ticks
	behind, gap, gapVariance float64
	arrived, moved           time.Duration
}

const sendInterval = 3

func (m *mirror) receive(now time.Duration, tick int64) {
	if m.newest == 0 {
		*m = mirror{position: float64(tick - 2*sendInterval), behind: 2 * sendInterval, gap: sendInterval, arrived: now - sendInterval*step, moved: now}
	}
	if float64(tick) <= m.newest {
		return
	}
	off := float64(now-m.arrived)/float64(step) - m.gap
	const gapGain, behindGain = 2.0 / 41, 2.0 / 21 // two seconds, and one
	m.gap, m.gapVariance = m.gap+gapGain*off, (1-gapGain)*(m.gapVariance+gapGain*off*off)
	delay := 2*sendInterval + math.Sqrt(m.gapVariance)
	m.newest, m.arrived = float64(tick), now
	m.position = min(max(m.positionAt(now), m.newest-2*delay), m.newest)
	m.behind += behindGain * (m.newest - m.position - m.behind)
	switch m.speed = 1; {
	case m.behind > delay+sendInterval:
		m.speed = 1.02
	case m.behind < delay-sendInterval:
		m.speed = 0.96
	}
}

func (m *mirror) positionAt(now time.Duration) float64 {
	m.position, m.moved = m.position+float64(now-m.moved)/float64(step)*m.speed, now
	return m.position
}
