package gameloop

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
)

// leadLasts is how long after its last target a party keeps others from setting one.
const leadLasts = time.Second

// steering is what all parties together ask of a loop.
type steering struct {
	game, hitStop Party
	enrolled      []*Party // those that hold, or have a lease
	holder        *Party   // of the earliest hold, or nil

	leader   *Party // whose target is followed, or nil
	ledAt    time.Duration
	follower gametime.Follower

	// The last request that the leader stood in the way of.
	refusal   error
	refusedAt time.Duration

	effects effects
}

// steeringOf returns the steering of l, which it makes at the first call.
func (s *state) steeringOf(l *Loop) *steering {
	if s.steering == nil {
		s.steering = &steering{
			game:     Party{loop: l, name: "the game", holdBefore: gametime.NoHold},
			hitStop:  Party{loop: l, name: "a hit-stop", holdBefore: gametime.NoHold},
			enrolled: make([]*Party, 0, 4),
		}
	}
	return s.steering
}

// counting reports whether anything is running out, so that each frame has to look.
func (st *steering) counting() bool {
	return st.effects != effects{} || slices.ContainsFunc(st.enrolled, func(p *Party) bool { return p.lease.taken })
}

func (s *state) setHold(p *Party, before int64) {
	if p.holdBefore != before {
		p.holdBefore = before
		s.enrol(p)
	}
}

// enrol takes in a change to a party. The loop keeps only those that it has to heed, so the rest can be collected.
func (s *state) enrol(p *Party) {
	st := s.steering
	needed := p.counts() && (p.holdBefore != gametime.NoHold || p.lease.taken)
	switch i := slices.Index(st.enrolled, p); {
	case needed && i < 0:
		st.enrolled = append(st.enrolled, p)
	case !needed && i >= 0:
		st.enrolled = slices.Delete(st.enrolled, i, i+1)
	}
	st.holder, s.stepper.HoldBefore = nil, gametime.NoHold
	for _, party := range st.enrolled {
		if party.holdBefore < s.stepper.HoldBefore {
			st.holder, s.stepper.HoldBefore = party, party.holdBefore
		}
	}
	s.requested = true
}

// endLapsedLeases is called as a frame begins. A lease runs from the first frame without a call, so that
// no stall of the whole game ends one.
func (s *state) endLapsedLeases(now time.Duration) {
	for _, p := range slices.Backward(s.steering.enrolled) {
		switch l := &p.lease; {
		case l.renewed:
			l.until, l.renewed = max(l.until, exact.AddClamped(now, leaseLasts)), false
		case l.taken && (now >= l.until || l.cutShort):
			l.lapsed = true
			s.unfollow(p)
			s.enrol(p)
		}
	}
}

// cutLeasesShort makes each lease lapse after one frame without a call.
func (s *state) cutLeasesShort() {
	for _, p := range s.steering.enrolled {
		p.lease.cutShort = true
	}
}

func (s *state) follow(p *Party, target *Target, now time.Duration) error {
	st := s.steering
	if !p.counts() {
		return nil
	}
	if st.leader != nil && st.leader != p {
		if now-st.ledAt < leadLasts {
			return st.refuse(p.refusalBy(st.leader), now)
		}
		s.unfollow(st.leader)
	}
	st.leader, st.ledAt, s.flow.Follower = p, now, &st.follower
	st.follower.Target = gametime.Target{
		GameTime: target.GameTime, ClockTime: target.ClockTime, CatchUp: target.CatchUp,
		MaxSlew: cmp.Or(target.MaxSlew, defaultMaxSlew), JumpBeyond: cmp.Or(target.JumpBeyond, defaultJumpBeyond),
	}
	s.setTargetSpeed(target.Speed)
	if target.Speed > 0 && st.effects.slowMotion > 0 {
		s.endSlowMotion()
		_ = st.refuse(st.slowMotionRefusal(), now)
	}
	return nil
}

// refusalBy makes its error once, as a party is refused in every frame.
func (p *Party) refusalBy(leader *Party) error {
	if p.refusedFor != leader {
		p.refusedFor = leader
		p.refusal = fmt.Errorf("gameloop: %s cannot steer a loop that follows %s", p.name, leader.name)
	}
	return p.refusal
}

func (st *steering) refuse(err error, now time.Duration) error {
	st.refusal, st.refusedAt = err, now
	return err
}

// refusalAt returns the last refusal, unless it is old.
func (st *steering) refusalAt(now time.Duration) error {
	if now-st.refusedAt > leadLasts {
		return nil
	}
	return st.refusal
}

func (s *state) unfollow(p *Party) {
	st := s.steering
	if st.leader == p || st.refusal == p.refusal { //nolint:errorlint // It must be that very value.
		st.refusal = nil
	}
	if st.leader == p {
		st.leader, st.follower, s.flow.Follower = nil, gametime.Follower{}, nil
		s.setTargetSpeed(0)
	}
}

// setTargetSpeed moves no deadline, so the driver need not wake.
func (s *state) setTargetSpeed(speed float64) {
	if s.settings.targetSpeed != speed {
		s.settings.targetSpeed, s.stale, s.requested = speed, true, true
	}
}

// names returns who keeps the next tick from running, and whose clock is followed.
func (s *state) names() (heldBy, follows string) {
	st := s.steering
	if st == nil {
		return "", ""
	}
	next, pending := s.stepper.Next()
	if s.commands.seek {
		next, pending = s.commands.seekTo, 0
	}
	if st.holder != nil && st.holder.holdBefore <= next+pending {
		heldBy = st.holder.name
	}
	if st.leader != nil {
		follows = st.leader.name
	}
	return heldBy, follows
}
