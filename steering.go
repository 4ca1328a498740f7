package gameloop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/stage"
)

const (
	defaultMaxSlew    = 0.1
	widestSlew        = 0.9
	defaultJumpBeyond = 200 * time.Millisecond

	// leadLasts is how long after its last target a party keeps others from setting one.
	leadLasts = time.Second

	theGame = "the game"
)

// steering is what all parties together ask of a loop.
type steering struct {
	parties       []*Party
	hitStopBefore int64
	holdBefore    int64 // the earliest of all holds

	leader *Party
	ledAt  time.Duration
}

// A Party holds and steers a loop beside the game, as packages netcode and audiosync do.
// Each party has a hold of its own, and the earliest counts.
type Party struct {
	loop *Loop
	name string

	// Under the loop's lock.
	holdBefore int64
	following  bool
	target     stage.Target
	refusedFor *Party
	refusal    error
}

// Party returns the loop's party of that name, which is the same at every call.
func (l *Loop) Party(name string) *Party {
	s := &l.lock().steering
	defer l.unlock()
	if i := slices.IndexFunc(s.parties, func(p *Party) bool { return p.name == name }); i >= 0 {
		return s.parties[i]
	}
	party := &Party{loop: l, name: name, holdBefore: gametime.NoHold}
	s.parties = append(s.parties, party)
	return party
}

// HoldBefore keeps the tick with this index, and all after it, from running, until
// the hold is moved or released. It takes effect at once, also from inside a tick.
//
// Frames keep their rate. Game time runs on until the last tick is shown whole,
// and then frames have Held set and an Alpha of 1. The time spent there is neither
// dropped nor caught up. A hold and a pause know nothing of each other.
func (l *Loop) HoldBefore(index int64) { l.Party(theGame).HoldBefore(index) }

// ReleaseHold ends the game's hold, and leaves that of any other [Party].
func (l *Loop) ReleaseHold() { l.Party(theGame).ReleaseHold() }

// HoldBefore is [Loop.HoldBefore] for this party's hold.
func (p *Party) HoldBefore(index int64) {
	s := p.loop.lock()
	defer p.loop.unlock()
	if s.byEngine && index != gametime.NoHold {
		_ = s.refuse("HoldBefore")
		return
	}
	p.holdBefore = max(index, 0)
	s.steering.findHold()
}

func (s *steering) setHitStop(before int64) {
	s.hitStopBefore = before
	s.findHold()
}

func (s *steering) findHold() {
	s.holdBefore = s.hitStopBefore
	for _, party := range s.parties {
		s.holdBefore = min(s.holdBefore, party.holdBefore)
	}
}

// ReleaseHold ends this party's hold.
func (p *Party) ReleaseHold() { p.HoldBefore(gametime.NoHold) }

// Speed returns how fast game time goes in the frame under way: zero in a pause, hold or sleep, that of a clock that
// is followed, and less than was asked for on a machine that keeps dropping time.
func (p *Party) Speed() float64 {
	s := p.loop.lock()
	defer p.loop.unlock()
	if s.settings.paused || s.last.held || s.sleep.on {
		return 0
	}
	return s.inForce.Speed * s.reach.Share()
}

// A Target is a reading of another clock, for [Loop.Follow].
type Target struct {
	_ struct{}

	// Game time should be GameTime when the loop's clock, [Loop.Now], reads ClockTime.
	// While that puts it below zero, game time waits at zero.
	GameTime, ClockTime time.Duration

	// Speed is how fast the other clock runs, up to 1000. It takes the place of the loop's own
	// speed, unless that is zero. The default is the loop's.
	Speed float64

	// MaxSlew is the most by which game time runs fast or slow to get there. The
	// default is 0.1, for 10%, and the limit 0.9.
	MaxSlew float64

	// JumpBeyond is the most error that is slewed away. The default is 200 ms.
	JumpBeyond time.Duration

	// CatchUp makes a frame that is behind keep the time that it would drop, up to JumpBeyond.
	CatchUp bool
}

// Follow steers game time toward another clock, which is taken to run on at the
// target's speed until the next call. Ticks keep their size, and only come sooner or
// later. If the target is too far away, the loop moves there as [Loop.SeekTick]
// would, and the frame has Jumped set; but it never jumps past a hold. A loop that is
// paused or held does not follow.
//
// A loop follows one clock. Within a second of another [Party]'s target, this one is
// refused, with an error that [Loop.Err] gives too.
func (l *Loop) Follow(target Target) error { return l.Party(theGame).Follow(target) }

// Follow is [Loop.Follow] for this party.
func (p *Party) Follow(target Target) error {
	err := errors.Join(
		checkRange("Target.Speed", target.Speed, highestSpeed),
		checkRange("Target.MaxSlew", target.MaxSlew, widestSlew),
		checkRange("Target.JumpBeyond", target.JumpBeyond, exact.Longest),
	)
	if err != nil {
		return err
	}
	now, s := p.loop.Now(), p.loop.lock()
	defer p.loop.unlock()
	if s.byEngine {
		return s.refuse("Follow")
	}
	st := &s.steering
	if p.following = true; st.leader != nil && st.leader != p && now-st.ledAt < leadLasts {
		if p.refusedFor != st.leader { // Made once, as it is refused in every frame.
			p.refusedFor, p.refusal = st.leader, fmt.Errorf("gameloop: %s cannot steer a loop that follows %s", p.name, st.leader.name)
		}
		s.err = p.refusal
		return s.err
	}
	if st.leader != nil && st.leader != p {
		st.leader.following = false
	}
	st.leader, st.ledAt, p.target = p, now, stage.Target{
		GameTime: target.GameTime, ClockTime: target.ClockTime,
		MaxSlew: cmp.Or(target.MaxSlew, defaultMaxSlew), JumpBeyond: cmp.Or(target.JumpBeyond, defaultJumpBeyond), CatchUp: target.CatchUp,
	}
	s.setTargetSpeed(target.Speed)
	return nil
}

// setTargetSpeed moves no deadline, so the driver need not wake.
func (s *state) setTargetSpeed(speed float64) {
	if s.settings.targetSpeed != speed {
		s.settings.targetSpeed, s.stale = speed, true
	}
}

// Unfollow lets game time run free again, by ending the game's Follow. If the game follows
// nothing itself, as when it leaves a match, it ends every other [Party]'s target and hold.
func (l *Loop) Unfollow() {
	game := l.Party(theGame)
	s := l.lock()
	defer l.unlock()
	if game.following {
		s.unfollow(game)
		return
	}
	for _, party := range s.steering.parties {
		if s.unfollow(party); party != game {
			party.holdBefore = gametime.NoHold
		}
	}
	s.steering.findHold()
}

// Unfollow withdraws this party's target.
func (p *Party) Unfollow() {
	defer p.loop.unlock()
	p.loop.lock().unfollow(p)
}

func (s *state) unfollow(p *Party) {
	if p.following = false; s.steering.leader == p {
		s.steering.leader = nil
		s.setTargetSpeed(0)
	}
}
