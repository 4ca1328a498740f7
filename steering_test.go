package gameloop_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

func TestEarliestHoldOfAnyPartyCounts(t *testing.T) {
	r := started(t, Config{})
	other := r.Party("other")
	for _, c := range []struct {
		steer func()
		ticks int
	}{
		{func() { other.HoldBefore(8); r.HoldBefore(3) }, 3},
		{r.ReleaseHold, 8},
		{func() { must(t, r.Follow(Target{JumpBeyond: time.Hour})); r.Unfollow() }, 8},
		{func() { r.HoldBefore(10); other.ReleaseHold() }, 10},
		{func() { r.HoldBefore(20); other.HoldBefore(12) }, 12},
		{r.Unfollow, 12},
		{r.Party("other").Close, 12},
		{other.Close, 20},
		{func() { r.HoldBefore(30); other.HoldBefore(25) }, 30},
	} {
		c.steer()
		r.run(time.Second, 0)
		equal(t, "ticks", r.ticks, c.ticks)
	}
}

func TestLoopFollowsOnePartyAndTellsTheOther(t *testing.T) {
	r := started(t, Config{})
	song, client := r.Party("song"), r.Party("client")
	at := func(ahead time.Duration) Target { return Target{GameTime: r.Now() + ahead, ClockTime: r.Now()} }
	must(t, song.Follow(at(time.Minute)))
	err := client.Follow(at(time.Hour))
	equal(t, "the refusal names both", err != nil && strings.Contains(err.Error(), "client cannot steer a loop that follows song"), true)
	equal(t, "Err has it", errors.Is(r.Err(), err), true)
	equal(t, "allocations", testing.AllocsPerRun(10, func() { _ = client.Follow(Target{}) }), 0)
	client.Unfollow()
	r.run(time.Second, 0)
	near(t, "Time", r.frame.Time, time.Minute+time.Second, 20*ms)

	must(t, client.Follow(at(time.Hour))) // The song has said nothing for a second.
	r.next()
	near(t, "Time", r.frame.Time, time.Hour+time.Second, 40*ms)
}

func TestARefusalIsNotKeptForEver(t *testing.T) {
	for name, then := range map[string]func(r *rig, leader *Party){
		"the game unfollows": func(r *rig, _ *Party) { r.Unfollow() },
		"the leader ends":    func(_ *rig, leader *Party) { leader.Close() },
		"time passes":        func(r *rig, _ *Party) { r.run(2*time.Second, 0) },
	} {
		r := started(t, Config{})
		leader := r.Party("a leader")
		must(t, leader.Follow(Target{}))
		equal(t, "refused", r.Follow(Target{}) != nil && r.Err() != nil, true)
		then(r, leader)
		equal(t, "Err after "+name, r.Err(), nil)
	}
}

// leased returns a party that holds the loop before tick 3, follows a clock, and has just been kept alive.
func leased(r *rig) *Party {
	party := r.Party("an owner")
	party.KeepAlive()
	party.HoldBefore(3)
	must(r.tb, party.Follow(Target{ClockTime: r.Now()}))
	return party
}

func steeredBy(r *rig) string { return r.Stats().HeldBy + "," + r.Stats().Follows }

func TestAPartyThatIsNoLongerKeptAliveLetsGoUntilItIs(t *testing.T) {
	r := started(t, Config{})
	party := leased(r)
	r.after(time.Minute)
	r.run(200*ms, 0)
	equal(t, "after a stall and a few frames", steeredBy(r), "an owner,an owner")
	r.run(100*ms, 0)
	party.HoldBefore(0)
	must(t, party.Follow(Target{}))
	equal(t, "later", steeredBy(r), ",")
	equal(t, "it had lapsed", party.KeepAlive(), true)
	equal(t, "once it is called again", steeredBy(r), "an owner,")
	equal(t, "it had lapsed again", party.KeepAlive(), false)
}

func TestRestartAndUnfollowEndAtOnceOnlyWhatIsNoLongerCalled(t *testing.T) {
	for _, leave := range []func(*Loop){(*Loop).Unfollow, func(l *Loop) { must(t, l.Restart(3)) }} {
		for called, want := range map[bool]string{false: "", true: "an owner"} {
			r := started(t, Config{})
			party := leased(r)
			r.run(100*ms, 0)
			party.KeepAlive()
			leave(r.Loop)
			for range 2 {
				r.next()
				if called {
					equal(t, "it had lapsed", party.KeepAlive(), false)
				}
			}
			equal(t, "held by", r.Stats().HeldBy, want)
		}
	}
}

func TestRestartDropsEveryTarget(t *testing.T) {
	r := started(t, Config{})
	must(t, r.Party("a video").Follow(Target{GameTime: time.Minute, Speed: 2}))
	r.run(time.Second, 0)
	must(t, r.Restart(0))
	r.run(time.Second, 0)
	near(t, "the next tick", r.NextTick(), 60, 1)
}

func TestSlowMotionUnderAnotherClocksSpeedIsRefused(t *testing.T) {
	r := started(t, Config{})
	must(t, r.SlowMotion(0.5, time.Minute))
	must(t, r.Party("a video").Follow(Target{Speed: 1}))
	for _, err := range []error{r.Err(), r.SlowMotion(0.5, time.Minute)} {
		equal(t, "the refusal names the clock", err != nil && strings.Contains(err.Error(), "a video"), true)
	}
	must(t, r.SlowMotion(0.5, 0))
	must(t, r.Restart(0))
	must(t, r.SlowMotion(0.5, time.Minute))
}

func TestAHeldLoopNamesWhoHoldsIt(t *testing.T) {
	r := started(t, Config{})
	r.HoldBefore(5)
	equal(t, "before the hold", r.Stats().HeldBy, "")
	r.HitStop(50 * ms)
	equal(t, "in a hit-stop", r.Stats().HeldBy, "a hit-stop")
	r.run(time.Second, 0)
	equal(t, "at the hold", r.Stats().HeldBy, "the game")
	must(t, r.SeekTick(0))
	equal(t, "after a seek", r.Stats().HeldBy, "")
}

func TestTimeInAHoldIsNotCaughtUp(t *testing.T) {
	for _, config := range []Config{{}, {FrameRate: Hz(144)}, {FrameRate: Unlimited}, {VSync: true}, {Variable: true}} {
		for _, length := range []time.Duration{200 * ms, time.Minute} {
			r := started(t, config)
			r.HoldBefore(3)
			for range 100 {
				r.after(time.Second / 60)
			}
			r.ReleaseHold()
			equal(t, "ticks", r.after(length), 1)
			near(t, "Delta", r.frame.Delta, 0, 17*ms)
			equal(t, "dropped", r.dropped, 0)
		}
	}
}

func TestEnginesLoopRefusesToSteerGameTime(t *testing.T) {
	for name, steer := range map[string]func(*Loop) error{
		"SetTickRate": func(l *Loop) error { return l.SetTickRate(Hz(10)) },
		"SetSpeed":    func(l *Loop) error { return l.SetSpeed(2) },
		"SetCatchUp":  func(l *Loop) error { return l.SetCatchUp(2, time.Second) },
		"SeekTick":    func(l *Loop) error { return l.SeekTick(5) },
		"Follow":      func(l *Loop) error { return l.Follow(Target{GameTime: time.Hour}) },
		"Pause":       func(l *Loop) error { l.Pause(); return l.Err() },
		"HoldBefore":  func(l *Loop) error { l.HoldBefore(0); return l.Err() },
		"SetVariable": func(l *Loop) error { l.SetVariable(true); return l.Err() },
	} {
		engine, err := NewEngine(Config{})
		must(t, err)
		must(t, engine.SetTime(EngineTime{TickRate: Hz(100)}))
		loop := engine.Loop()
		must(t, loop.SetFrameRate(Unlimited))
		err = steer(loop)
		equal(t, name+" is refused by name", err != nil && strings.Contains(err.Error(), name), true)
		var frame Frame
		for i := range time.Duration(3) {
			frame, _ = loop.AdvanceTo(i * 35 * ms)
			engine.ReportTicks(4, ms)
		}
		equal(t, "the frame", frame, Frame{Index: 2, Delta: 35 * ms, SmoothDelta: 35 * ms, RealDelta: 35 * ms, Time: 70 * ms, NextTick: 7})
		equal(t, "NextTick", loop.NextTick(), 12)
	}
}
