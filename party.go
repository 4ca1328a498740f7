package gameloop

import (
	"cmp"
	"errors"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
)

const (
	defaultMaxSlew    = 0.1
	widestSlew        = 0.9
	defaultJumpBeyond = 200 * time.Millisecond

	// leaseLasts outlasts a few frames without a call, and ends before a player would call it a freeze.
	leaseLasts = 250 * time.Millisecond
)

// A Party is the handle by which one owner holds or steers a loop beside the game, as a song, a client
// and a match do. Each party has a hold of its own, the earliest counts, and no party can end another's.
// Any goroutine may call its methods.
type Party struct {
	loop *Loop
	name string

	// Under the loop's lock.
	holdBefore int64
	lease      lease
	closed     bool
	refusedFor *Party // the leader that refusal names
	refusal    error
}

// A lease is the time for which a party that calls KeepAlive counts without another call.
type lease struct {
	until    time.Duration
	taken    bool // KeepAlive has been called
	renewed  bool // since the last frame began
	cutShort bool // the game has left whatever it followed, so one frame without a call ends it
	lapsed   bool
}

// Party returns a new handle at each call. The name is only for [Stats] and errors, as in "the loader".
func (l *Loop) Party(name string) *Party {
	defer l.unlock()
	l.lock().steeringOf(l) // so that no later call allocates it in a frame
	return &Party{loop: l, name: cmp.Or(name, "a party with no name"), holdBefore: gametime.NoHold}
}

// counts reports whether the loop heeds the party.
func (p *Party) counts() bool { return !p.closed && !p.lease.lapsed }

// HoldBefore is [Loop.HoldBefore] for this party's hold.
func (p *Party) HoldBefore(index int64) {
	_ = p.loop.steer("HoldBefore", func(s *state) error {
		s.setHold(p, max(index, 0))
		return nil
	})
}

// ReleaseHold ends this party's hold.
func (p *Party) ReleaseHold() {
	s := p.loop.lock()
	defer p.loop.unlock()
	if s.setHold(p, gametime.NoHold); s.settings.onDemand {
		s.rouse()
	}
}

// Follow is [Loop.Follow] for this party.
func (p *Party) Follow(target Target) error {
	if err := target.check(); err != nil {
		return err
	}
	now := p.loop.Now()
	return p.loop.steer("Follow", func(s *state) error { return s.follow(p, &target, now) })
}

// Unfollow withdraws this party's target.
func (p *Party) Unfollow() {
	defer p.loop.unlock()
	p.loop.lock().unfollow(p)
}

// KeepAlive makes the party let go by itself if its owner is forgotten. Once it has been called, call it in
// every frame. After a quarter of a second of frames without a call, the party's target is dropped, and the
// loop ignores the party and its hold until the next call. KeepAlive reports whether that had happened.
func (p *Party) KeepAlive() (hadLapsed bool) {
	now := p.loop.Now()
	s := p.loop.lock()
	defer p.loop.unlock()
	before := p.lease
	p.lease = lease{until: exact.AddClamped(now, leaseLasts), taken: true, renewed: true}
	if !before.taken || before.lapsed {
		s.enrol(p)
	}
	return before.lapsed
}

// Close ends the party's hold and target for good. Later calls do nothing.
func (p *Party) Close() {
	s := p.loop.lock()
	defer p.loop.unlock()
	p.closed = true
	s.unfollow(p)
	s.enrol(p)
}

// A Target is a reading of another clock, for [Loop.Follow].
type Target struct {
	_ struct{}

	// Game time should be GameTime when the loop's clock, [Loop.Now], reads ClockTime.
	// While that puts it below zero, game time waits at zero.
	GameTime, ClockTime time.Duration

	// Speed is how fast the other clock runs, up to 1000. It takes the place of the loop's own
	// speed, unless that is zero, and [Loop.SlowMotion] is then refused. The default is the loop's.
	Speed float64

	// MaxSlew is how much faster or slower game time may run to close a gap. The default is 0.1, for 10%,
	// and the limit 0.9.
	MaxSlew float64

	// JumpBeyond is the largest gap that is closed by a change of speed. Game time jumps over a larger
	// one. The default is 200 ms.
	JumpBeyond time.Duration

	// CatchUp makes a loop that is behind the target run the ticks of a stall, rather than drop them, for
	// up to JumpBeyond.
	CatchUp bool
}

func (t *Target) check() error {
	return errors.Join(
		checkRange("Target.Speed", t.Speed, highestSpeed),
		checkRange("Target.MaxSlew", t.MaxSlew, widestSlew),
		checkRange("Target.JumpBeyond", t.JumpBeyond, exact.Longest),
	)
}

// theGame returns the party behind the loop's own HoldBefore and Follow.
func (l *Loop) theGame() *Party {
	defer l.unlock()
	return &l.lock().steeringOf(l).game
}

// HoldBefore keeps the tick with this index, and all after it, from running, until
// the hold is moved or released. It takes effect at once, also from inside a tick.
//
// Frames keep their rate. Game time runs on until the last tick is shown whole,
// and then frames have Held set and an Alpha of 1. The time spent there is neither
// dropped nor caught up. A hold and a pause know nothing of each other.
// [Stats].HeldBy names whoever holds a loop.
func (l *Loop) HoldBefore(index int64) { l.theGame().HoldBefore(index) }

// ReleaseHold ends the game's hold, and leaves that of any other [Party].
func (l *Loop) ReleaseHold() { l.theGame().ReleaseHold() }

// Follow steers game time toward another clock, such as a song's or a server's. That clock is assumed
// to keep running at the target's speed until the next call. Ticks keep their size, and only come a
// little sooner or later. If the target is too far away, the loop jumps there as [Loop.SeekTick]
// would, and the frame has Jumped set. It never jumps past a hold, and it does not follow while paused
// or held.
//
// A loop follows one clock at a time. If another [Party] has given it a target in the last second,
// Follow returns an error, which [Loop.Err] gives too.
func (l *Loop) Follow(target Target) error { return l.theGame().Follow(target) }

// Unfollow ends the game's Follow. A song, client or match that the game has stopped calling then lets
// go after one frame, rather than a quarter of a second. One that is still called goes on.
func (l *Loop) Unfollow() {
	s := l.lock()
	defer l.unlock()
	s.unfollow(&s.steeringOf(l).game)
	s.cutLeasesShort()
}
