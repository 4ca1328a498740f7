package netcode_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

func watchedMatch(link looptest.LinkConfig) (*match, *netcode.Playout, *viewing) {
	m, v := newMatch(link, gameloop.Hz(144), newOurs), new(viewing)
	playout, newest := netcode.NewPlayout(m.client), 0.0
	m.onState = func(p statePacket) {
		playout.Receive(p.tick)
		if newest = max(newest, float64(p.tick)); newest > m.server.Position(m.server.Now()) {
			newest = float64(p.tick)
		}
	}
	m.onFrame = func(gameloop.Frame) { v.note(playout.Position()-1, newest, m.server.Position(m.server.Now())) }
	m.Run(5 * time.Second)
	*v = viewing{}
	return m, playout, v
}

func TestPlayoutAdaptsToJitter(t *testing.T) {
	var delays [2]time.Duration
	for i, link := range []looptest.LinkConfig{{Delay: 50 * ms}, {Delay: 10 * ms, Jitter: 80 * ms, Doubled: 0.2}} {
		m, _, v := watchedMatch(link)
		m.Run(time.Minute)
		if delays[i] = quantile(v.delays, 0.5); v.starved > 0 || v.backward > 0 {
			t.Errorf("%d frames starved, and %d went back", v.starved, v.backward)
		}
	}
	if delays[0] > 140*ms || delays[1] < delays[0]+5*ms {
		t.Errorf("the delays are %v", delays)
	}
}

func TestPlayoutRecovers(t *testing.T) {
	for name, c := range map[string]struct {
		trouble  func(*match, *netcode.Playout)
		backward int
	}{
		"outage":   {func(m *match, _ *netcode.Playout) { m.down.Outage(5 * time.Second); m.Run(5 * time.Second) }, 0},
		"hidden":   {func(m *match, _ *netcode.Playout) { m.clientMachine.Stall(time.Minute); m.Run(time.Minute) }, 0},
		"pause":    {func(m *match, _ *netcode.Playout) { m.server.Pause(); m.Run(time.Minute); m.server.Resume() }, 0},
		"restart":  {func(m *match, _ *netcode.Playout) { m.startServer(0) }, 1},
		"restored": {func(m *match, _ *netcode.Playout) { m.startServer(2 * firstTick) }, 0},
		"nonsense": {func(_ *match, p *netcode.Playout) {
			for _, tick := range []int64{-1, 5, 2 * firstTick, math.MaxInt64} {
				p.Receive(tick)
			}
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m, playout, v := watchedMatch(plainLink)
			c.trouble(m, playout)
			m.Run(3 * time.Second)
			if v.backward != c.backward {
				t.Errorf("it went back %d times", v.backward)
			}
			*v = viewing{}
			if m.Run(5 * time.Second); v.starved > 0 || quantile(v.delays, 0.9) > 150*ms {
				t.Errorf("%d frames starved, %v behind", v.starved, quantile(v.delays, 0.9))
			}
		})
	}
}

func TestPlayoutSeesARestartOnALinkThatReorders(t *testing.T) {
	m, _, v := watchedMatch(looptest.LinkConfig{Delay: 20 * ms, Jitter: 200 * ms})
	m.startServer(0)
	if m.Run(3 * time.Second); v.backward != 1 {
		t.Errorf("it went back %d times", v.backward)
	}
}

// watch draws at 100 FPS for so long, from snapshots that come when arrival says. It returns each frame's step, in ticks.
func watch(loop *gameloop.Loop, clock *looptest.Clock, snapshots *netcode.Snapshots[float64], next *int64, length time.Duration, arrival func(tick int64) time.Duration) (steps []float64) {
	drawn := func() float64 {
		from, to, alpha, _ := snapshots.Around()
		return from + (to-from)*alpha
	}
	for end := loop.Now() + length; loop.Now() < end; {
		before := drawn()
		for range 10 {
			for clock.Advance(ms); arrival(*next) <= loop.Now(); *next += 3 {
				snapshots.Put(*next, float64(*next+1))
			}
		}
		if steps = append(steps, drawn()-before); math.Abs(drawn()-snapshots.Position()) > 1e-6 && before > 0 {
			steps[len(steps)-1] = math.NaN()
		}
	}
	return steps
}

func TestSnapshotsMoveEvenlyAfterTrouble(t *testing.T) {
	const start, trouble = time.Minute, time.Minute + 10*time.Second
	taken := func(tick int64) time.Duration { return start + time.Duration(tick)*time.Second/60 }
	halved := func(tick int64) time.Duration { return max(taken(tick), 2*taken(tick)-trouble) }
	for name, c := range map[string]struct {
		arrival      func(tick int64) time.Duration
		change       func(*gameloop.Loop) error
		settle       time.Duration
		step, within float64
	}{
		"a hidden tab": {arrival: func(tick int64) time.Duration {
			if taken(tick) < trouble {
				return taken(tick)
			}
			return max(taken(tick), trouble+20*time.Second)
		}, settle: 20*time.Second + 100*ms, step: 0.6, within: 0.02},
		"bunches":     {arrival: func(tick int64) time.Duration { return taken(tick).Truncate(500*ms) + 500*ms }, step: 0.6, within: 0.02},
		"a new rate":  {arrival: halved, change: func(l *gameloop.Loop) error { return l.SetTickRate(gameloop.Hz(30)) }, settle: 4 * time.Second, step: 0.3, within: 0.11},
		"slow motion": {arrival: halved, change: func(l *gameloop.Loop) error { return l.SetSpeed(0.5) }, settle: 4 * time.Second, step: 0.3, within: 0.11},
	} {
		loop, clock := idleLoop()
		snapshots, next := netcode.NewSnapshots[float64](loop), new(int64)
		watch(loop, clock, snapshots, next, trouble-start, c.arrival)
		if c.change != nil {
			must(0, c.change(loop))
			loop.AdvanceTo(loop.Now())
		}
		if settling := watch(loop, clock, snapshots, next, c.settle+ms, c.arrival); !(slices.Min(settling) >= 0) {
			t.Errorf("%s: it went back by %v", name, slices.Min(settling))
		}
		steps := watch(loop, clock, snapshots, next, 5*time.Second, c.arrival)
		if least, most := slices.Min(steps), slices.Max(steps); !(least > c.step*(1-c.within) && most < c.step*(1+c.within)) {
			t.Errorf("%s: frames moved by %v to %v ticks", name, least, most)
		}
	}
}

func TestAskingForThePositionChangesNothing(t *testing.T) {
	var positions [2]float64
	for i := range positions {
		m, playout, _ := watchedMatch(looptest.LinkConfig{Delay: 20 * ms, Jitter: 100 * ms})
		if i == 0 {
			m.onFrame = func(gameloop.Frame) {}
		}
		m.Run(5 * time.Second)
		positions[i] = playout.Position()
	}
	loop, _ := idleLoop()
	playout := netcode.NewPlayout(loop)
	if playout.Receive(7); positions[0] != positions[1] || playout.Position() != 8 {
		t.Errorf("got %v, and %v after tick 7", positions, playout.Position())
	}
}

func TestSnapshotsKeepOrderAndForgetAServerThatRestarted(t *testing.T) {
	loop, clock := idleLoop()
	snapshots := netcode.NewSnapshots[int64](loop)
	if snapshots.Put(-1, -1); fmt.Sprint(snapshots.Around()) != "0 0 0 false" {
		t.Error("it has a snapshot")
	}
	for _, tick := range []int64{1000, 1006, 1003, 1003, 990, 1e9} {
		snapshots.Put(tick, tick)
	}
	if got := fmt.Sprint(snapshots.Around()); got != "1000 1003 0 true" {
		t.Errorf("got %s", got)
	}
	for tick := range int64(70) {
		clock.Advance(step)
		snapshots.Put(tick, tick)
	}
	if from, to, _, _ := snapshots.Around(); from < 55 || to > 69 {
		t.Errorf("after a restart, got %d and %d", from, to)
	}
}

func TestSnapshotsAreBounded(t *testing.T) {
	loop, _ := idleLoop()
	must(0, loop.SetTickRate(gameloop.Hz(100_000)))
	snapshots := netcode.NewSnapshots[int64](loop)
	for tick := range int64(1000) {
		snapshots.Put(tick, tick)
	}
	if from, _, _, _ := snapshots.Around(); from != 1000-256 {
		t.Errorf("the oldest is of tick %d", from)
	}
}
