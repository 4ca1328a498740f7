package rollback

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/snapshot"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func wantAgreement(t failer, members ...*member) {
	t.Helper()
	all := map[int64]uint64{}
	for i, x := range members {
		for tick, hash := range x.hashes {
			if other, known := all[tick]; known && other != hash {
				t.Fatalf("%d confirmed another tick %d: %v", i, tick, x.events)
			}
			all[tick] = hash
		}
	}
}

// wantPlaying runs for two seconds, in which some members must keep up, and have all of their players in the game.
func (m *match) wantPlaying(t failer, members ...*member) {
	t.Helper()
	before := slices.Max(append(slices.Collect(maps.Keys(members[0].hashes)), 0))
	m.Run(2 * time.Second)
	for i, x := range members {
		if _, keptUp := x.hashes[before+30]; !keptUp || x.err != nil {
			t.Fatalf("%d has not confirmed tick %d: %v, %v, %s", i, before+30, x.err, x.events, x.waits())
		}
		if x.session != nil && x.rows[len(x.rows)-1][x.session.local.players[0]].Left {
			t.Fatalf("%d is out of the match: %v", i, x.events)
		}
	}
	wantAgreement(t, members...)
}

func (x *member) waits() string {
	if x.session == nil {
		return ""
	}
	return fmt.Sprint(slices.Collect(x.session.Waiting()))
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestAConfirmedTickIsFinalWhoeverVanishes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, last := drawMatch(t), int64(rapid.IntRange(0, 100).Draw(t, "last tick"))
		first := rapid.SampledFrom(m.members).Draw(t, "first")
		saysGoodbye, isDone := rapid.Bool().Draw(t, "goodbye"), false
		first.confirmed = func(tick int64) {
			if isDone = tick == last; isDone && saysGoodbye {
				first.session.Leave()
			}
		}
		for i := 0; i < 2000 && len(first.rows) <= int(last); i++ {
			if m.Run(30 * ms); i%20 == 10 {
				first.links[i/20%len(first.links)].Outage(200 * ms)
			}
		}
		first.crash()
		m.Run(12 * time.Second)
		wantAgreement(t, m.members...)
		for i, x := range m.members {
			if len(x.rows) < len(first.rows) || saysGoodbye && len(first.rows) != int(last)+1 {
				t.Fatalf("%d confirmed %d ticks, and the first %d: %v", i, len(x.rows), len(first.rows), x.events)
			}
		}
	})
}

func TestLeavingInACallbackEndsAllCalls(t *testing.T) {
	m := &match{link: plainLink, adjust: func(_ int, _ *config, machine *looptest.MachineConfig, _ *member) { machine.Refresh = gameloop.Hz(30) }}
	x := m.start().members[0]
	x.confirmed = func(tick int64) {
		if tick == 100 {
			x.session.Leave()
			x.game = game{}
		}
	}
	m.Run(5 * time.Second)
	want(t, "the world, and the ticks confirmed", fmt.Sprint(x.hash, x.firstRuns+x.reruns, len(x.rows)), "0 0 101")
}

func TestAHeldGameSaysForWhomAndWhy(t *testing.T) {
	m := (&match{link: plainLink, config: config{Players: 3}, late: []int{2}}).start()
	a, b := m.members[0], m.members[1]
	m.Run(20 * time.Second)
	want(t, "at first", a.waits(), "[peer 2 has not answered for peer 1 peer 2 has not answered for peer 0]")
	want(t, "the events", len(a.heard(Missing)), 2)
	a.links[2].Outage(3 * time.Second)
	c := m.launch(2)
	m.Run(2 * time.Second)
	want(t, "with a broken link", b.waits(), "[peer 0 has not answered for peer 2]")
	m.Run(2 * time.Second)
	m.wantPlaying(t, a, b, c)
	want(t, "in play", a.waits(), "[]")
	c.loop.Pause()
	m.Run(7 * time.Second)
	want(t, "in a pause", a.waits()+fmt.Sprint(len(a.heard(Paused))), "[peer 2 has paused for peer 0]1")
	c.loop.Resume()
	m.wantPlaying(t, a, b, c)
	b.machine.Stall(2 * time.Second)
	m.Run(300 * ms)
	want(t, "in a hitch", a.waits(), "[peer 1 is lagging for peer 0]")
	m.Run(500 * ms)
	want(t, "in a stall", a.waits(), "[peer 1 is silent for peer 0]")
}

func TestOneWhoGreetsAndDiesTimesOut(t *testing.T) {
	m := (&match{link: plainLink}).start()
	m.Run(ms)
	m.members[1].crash()
	m.Run(6 * time.Second)
	m.wantPlaying(t, m.members[0])
}

func TestOneWhoFreezesOrRestartsIsToldThatItIsOut(t *testing.T) {
	for loser := range 4 {
		m := (&match{link: plainLink}).start()
		m.Run(time.Second)
		x, other := m.members[loser%2], m.members[1-loser%2]
		if loser < 2 {
			x.machine.Stall(7 * time.Second)
		} else {
			x.crash()
			x = m.launch(loser % 2)
		}
		m.Run(9 * time.Second)
		if m.wantPlaying(t, other); !errors.Is(x.err, ErrDropped) || len(x.heard(Left)) > 0 {
			t.Errorf("case %d: %v, %v", loser, x.err, x.events)
		}
		wantAgreement(t, x, other)
	}
}

func TestADroppedPeerEjectsNobody(t *testing.T) {
	for seed := range uint64(8) {
		m := (&match{link: looptest.LinkConfig{Delay: 40 * ms, Jitter: 30 * ms, Seed: seed}, config: config{Players: 3}, late: []int{2}}).start()
		m.Run(time.Second)
		m.members[1].machine.Stall(6 * time.Second)
		m.Run(5900*ms + time.Duration(seed)*100*ms)
		m.launch(2)
		m.Run(8 * time.Second)
		m.wantPlaying(t, m.members[0], m.members[2])
	}
}

func TestTheFewestAreDroppedAndNobodyEarly(t *testing.T) {
	for gone, trouble := range map[int]func(m *match){
		5: func(m *match) { m.members[2].links[5].Outage(time.Hour); m.members[5].links[2].Outage(time.Hour) },
		0: func(m *match) { m.members[0].links[6].Outage(time.Hour); m.members[0].links[7].Outage(time.Hour) },
		3: func(m *match) {
			m.members[3].crash()
			m.Run(2400 * ms)
			m.members[4].machine.Stall(2700 * ms)
		},
	} {
		m := (&match{link: plainLink, config: config{Players: 8}}).start()
		m.Run(2 * time.Second)
		trouble(m)
		m.Run(2400 * ms)
		want(t, "dropped early", len(m.members[1].heard(Left)), 0)
		m.Run(8 * time.Second)
		m.wantPlaying(t, slices.Concat(m.members[:gone], m.members[gone+1:])...)
	}
}

func TestAllHearOfAMismatch(t *testing.T) {
	for seed := range uint64(10) {
		m := (&match{link: looptest.LinkConfig{Delay: 40 * ms, Loss: 0.1, Seed: seed}, config: config{Players: 8}}).with(func(peer int, c *config, _ *member) {
			c.Version = fmt.Sprint(peer == 3)
		})
		for range 100 {
			m.Run(10 * ms)
			for _, x := range m.members {
				if x.err != nil {
					x.crash()
				}
			}
		}
		for _, x := range m.members {
			wantError(t, x.err, "game version")
		}
	}
}

func TestAnotherReleaseIsNamed(t *testing.T) {
	m := (&match{link: plainLink}).start()
	m.members[1].session.me.terms[0] = "1"
	m.Run(time.Second)
	wantError(t, m.members[0].err, `rollback protocol is "2" here, and "1" at peer 1`)
}

func TestTheRoundTripIsRightInAHold(t *testing.T) {
	m := (&match{link: looptest.LinkConfig{Delay: 250 * ms}}).start()
	if m.Run(5 * time.Second); (m.members[0].session.Stats().RTT - 500*ms).Abs() > 3*ms {
		t.Errorf("got %+v", m.members[0].session.Stats())
	}
}

// noise has an input of 120 bytes, all new in each tick.
type noise [15]uint64

func TestACleanLinkKeepsTheTickRate(t *testing.T) {
	for name, c := range map[string]struct {
		rate, frames float64
		way          time.Duration
		owners       []int
		delay        int
	}{
		"many ticks in a frame": {240, 60, 75 * ms, []int{0, 1}, AutoDelay},
		"a long way":            {60, 60, 180 * ms, []int{0, 1}, AutoDelay},
		"two at each machine":   {60, 60, 50 * ms, []int{0, 0, 1, 1}, 0},
		"seven at one":          {120, 60, 150 * ms, []int{0, 0, 0, 0, 0, 0, 0, 1}, 16},
	} {
		var network looptest.Network
		var receive [3]func(from int, packet []byte)
		var loops [3]*gameloop.Loop
		for me := range loops {
			machine := must(network.NewMachine(looptest.MachineConfig{Refresh: gameloop.Hz(c.frames)}))
			loop := must(gameloop.New(gameloop.Config{Clock: machine, VSync: true, TickRate: gameloop.Hz(c.rate)}))
			var links [3]*looptest.Link[[]byte]
			for to := range links {
				links[to] = must(looptest.NewLink(&network, looptest.LinkConfig{Delay: c.way}, func(p []byte) { receive[to](me, p) }))
			}
			set := Config[noise, int]{Owners: c.owners, Peer: me % 2, Delay: c.delay, Spectators: 1, Send: func(to int, p []byte) { links[to].Send(p) }}
			if loops[me] = loop; me == 2 {
				s := must(NewSpectator(loop, idle[noise, int]{}, set))
				receive[me] = func(_ int, p []byte) { s.Receive(p) }
				machine.Drive(loop, func(frame gameloop.Frame) {
					must(0, s.Update(frame))
					for tick := range loop.Ticks() {
						must(0, s.Tick(tick))
					}
				})
				continue
			}
			s, random := must(New(loop, idle[noise, int]{}, set)), rand.New(rand.NewPCG(1, 2))
			receive[me] = s.Receive
			machine.Drive(loop, func(frame gameloop.Frame) {
				must(0, s.Update(frame))
				for tick := range loop.Ticks() {
					local := make([]noise, len(s.local.players))
					for i := range 15 * len(local) {
						local[i/15][i%15] = random.Uint64()
					}
					must(0, s.Tick(tick, local...))
				}
			})
		}
		network.Run(6 * time.Second)
		before := [3]int64{loops[0].NextTick(), 0, loops[2].NextTick()}
		network.Run(4 * time.Second)
		if peer, spectator := loops[0].NextTick()-before[0], loops[2].NextTick()-before[2]; float64(min(peer, spectator)) < 4*c.rate*0.98 {
			t.Errorf("%s: %d and %d ticks in four seconds", name, peer, spectator)
		}
	}
}

func TestPredictCannotChangeTheTrueInput(t *testing.T) {
	q := must(newQueues(1, func(last map[int8]bool) map[int8]bool { clear(last); return last }, 0))
	q.startAt(0)
	must(0, q.fill(&q.scratch, map[int8]bool{1: true}))
	q.add(&q.players[0], &q.scratch)
	row := make([]Player[map[int8]bool], 1)
	must(0, q.give(1, row))
	want(t, "before and now", fmt.Sprint(row[0].Before, row[0].Now), "map[1:true] map[]")
}

func TestRunningAgainCountsAsTicks(t *testing.T) {
	p := newPair(8)
	s := p.sessions[0]
	var took time.Duration
	s.loop.Observe(func(timing gameloop.Timing) { took = timing.TickTime })
	for range 20 {
		p.step(Buttons(p.tick))
	}
	s.history.game = slowAgain{&p.games[0], p.clock}
	s.loop.AdvanceTo(p.clock.Now())
	p.step(99)
	s.loop.AdvanceTo(p.clock.Now())
	want(t, "the time in ticks", took, 8*ms)
}

type slowAgain struct {
	*game
	clock *looptest.Clock
}

func (g slowAgain) Update(tick gameloop.Tick, in Inputs[Buttons]) {
	if g.game.Update(tick, in); in.Again {
		g.clock.Advance(ms)
	}
}

func TestAForgottenMatchIsCollected(t *testing.T) {
	loop, _ := newLoop(gameloop.Hz(60))
	session := weak.Make(must(New(loop, new(game), config{Send: func(int, []byte) {}})))
	runtime.GC()
	want(t, "the session", session.Value(), nil)
	runtime.KeepAlive(loop)
}

func TestASpectatorIsToldTheTruth(t *testing.T) {
	for _, ballast := range []int{10, 2 << 20} {
		m := &match{link: plainLink, config: config{Players: 3, Spectators: 1}, rate: gameloop.Hz(240)}
		m.with(func(_ int, c *config, x *member) { x.ballast, c.Window = make([]byte, ballast), 32 })
		m.Run(600 * ms)
		m.members[2].session.Leave()
		m.Run(4 * time.Second)
		x := m.watch(0)
		m.Run(2 * time.Second)
		want(t, "who left, and when", fmt.Sprint(x.heard(Left)), fmt.Sprint(m.members[0].heard(Left)))
		x.machine.Stall(5200 * ms)
		m.Run(8 * time.Second)
		m.wantPlaying(t, m.members[0], x)
		want(t, "its progress", x.spectator.Progress(), 1)
	}
}

func TestADesyncIsQuickAndNamesFieldsAndCause(t *testing.T) {
	m := (&match{link: plainLink}).with(func(peer int, _ *config, x *member) {
		x.ballast, x.faultAt = make([]byte, 1<<20-200), int64(60*peer)
		must(rand.NewChaCha8([32]byte{}).Read(x.ballast))
	})
	m.Run(500 * ms)
	m.members[0].session.mesh.peers[1].arithmetic += 2
	m.Run(1700 * ms)
	wantError(t, m.members[0].err, "tick 60 came out differently here and at peer 1: hash: ")
	wantError(t, m.members[0].err, "arithmetic differently")
	wantError(t, m.members[1].err, "look for the cause")
}

func TestPeersComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		peers, ballast := rapid.IntRange(2, 4).Draw(t, "peers"), rapid.SampledFrom([]int{0, 2 << 20}).Draw(t, "ballast")
		m := &match{
			config: config{Players: peers, Rejoin: true, Wait: rapid.SampledFrom([]time.Duration{0, 3 * time.Second, time.Minute}).Draw(t, "wait")},
			link: looptest.LinkConfig{
				Delay: drawDuration(t, "delay", 80*ms), Jitter: drawDuration(t, "jitter", 30*ms), Loss: rapid.Float64Range(0, 0.2).Draw(t, "loss"),
			},
		}
		shared := make([]byte, ballast)
		m.with(func(_ int, c *config, x *member) {
			x.ballast, c.Delay = shared, rapid.IntRange(AutoDelay, 6).Draw(t, "input delay")
		})
		m.Run(time.Second + drawDuration(t, "lead-in", 14*time.Second))
		var former []*member
		for range rapid.IntRange(1, 3).Draw(t, "troubles") {
			who, length := rapid.IntRange(0, peers-1).Draw(t, "who"), drawDuration(t, "length", 9*time.Second)
			switch x := m.members[who]; rapid.IntRange(0, 3).Draw(t, "trouble") {
			case 0:
				x.machine.Stall(length)
				m.Run(length)
			case 1:
				x.cutOff(m, length)
				m.Run(length)
			case 2:
				x.session.Leave()
				fallthrough
			default:
				x.crash()
				m.Run(length)
				former = append(former, x)
				m.launch(who)
			}
			m.Run(9 * time.Second)
			m.wantPlaying(t, m.members...)
		}
		if m.config.Wait > 0 || peers > 2 { // Of two who are cut off, either may have to give way.
			wantAgreement(t, append(former, m.members...)...)
		}
	})
}

func TestTheOthersWaitForOneWhoComesBack(t *testing.T) {
	m := (&match{link: plainLink, config: config{Players: 3, Wait: 20 * time.Second}}).start()
	m.Run(time.Second)
	a := m.members[0]
	m.members[2].crash()
	m.Run(15 * time.Second)
	want(t, "meanwhile", fmt.Sprint(a.waits(), a.firstRuns < 70), "[peer 2 is away for peer 0]true")
	x := m.launch(2)
	m.Run(2 * time.Second)
	m.wantPlaying(t, m.members...)
	want(t, "the tick of joining", fmt.Sprint(a.heard(Joined)), fmt.Sprint(x.heard(Joined)))
	want(t, "it left", len(a.heard(Left)) > 0 || slices.ContainsFunc(a.rows, func(row []Player[Buttons]) bool { return row[2].Left }), false)
	x.crash()
	m.Run(26 * time.Second)
	m.wantPlaying(t, m.members[:2]...)
	left := a.heard(Left)[0].Tick
	want(t, "when it leaves", fmt.Sprint(a.rows[left-1][2].Left, a.rows[left][2].Left), "false true")
}

func TestAnEmptySeatIsTakenLateWithNoStall(t *testing.T) {
	m := (&match{link: looptest.LinkConfig{Delay: 50 * ms}, config: config{Players: 3, Absent: []int{0}, Delay: 2}, late: []int{0}}).with(
		func(_ int, _ *config, x *member) { x.ballast = make([]byte, 2<<20) })
	m.Run(2 * time.Minute)
	x, progress := m.launch(0), []float64{}
	for range 150 {
		m.Run(10 * ms)
		progress = append(progress, x.session.Progress())
	}
	if progress = slices.Compact(progress); len(progress) < 3 || progress[len(progress)-1] != 1 || len(x.rows) < 7000 {
		t.Errorf("its progress was %v, over %d ticks", progress, len(x.rows))
	}
	m.wantPlaying(t, m.members...)
	want(t, "ticks held", m.members[1].session.Stats().HeldTicks, 0)
}

func TestARematchIsOneCall(t *testing.T) {
	for _, gap := range []time.Duration{0, 8 * time.Second} {
		m := (&match{link: looptest.LinkConfig{Delay: 40 * ms, Loss: 0.2}, config: config{Players: 3, Spectators: 1}}).start()
		a, b, watcher := m.members[0], m.members[1], m.watch(0)
		m.Run(time.Second)
		m.members[2].session.Leave()
		rematch := func(x *member) {
			must(0, x.session.Rematch())
			x.rows, x.hashes, x.confirmed = nil, map[int64]uint64{}, nil
		}
		watcher.confirmed = func(tick int64) { delete(watcher.hashes, tick) }
		clear(watcher.hashes)
		a.confirmed = func(tick int64) {
			if tick == 150 {
				rematch(a)
			}
		}
		m.Run(3*time.Second + gap)
		want(t, "the other has heard", len(b.heard(WantsRematch)), 1)
		watcher.confirmed = nil
		rematch(b)
		m.Run(2 * time.Second)
		m.wantPlaying(t, a, b, watcher)
		want(t, "starts, and ticks", fmt.Sprint(len(a.heard(Started)), len(a.rows) < 250, a.rows[0][2].Left), "2 true true")
	}
}

func TestANewSessionAfterLeavingWaitsForTheOthers(t *testing.T) {
	m := (&match{link: plainLink}).start()
	m.Run(time.Second)
	m.members[0].session.Leave()
	m.members[0].crash()
	a := m.launch(0)
	m.Run(10 * time.Second)
	want(t, "meanwhile", a.waits(), "[peer 1 is in another match for peer 0]")
	m.members[1].crash()
	m.wantPlaying(t, a, m.launch(1))
}

type chain struct {
	ticks int
	next  *chain
	hook  func() // which cannot leave the process, once it is set
}

func TestAGameWithNoSaveCodeJoinsAndNamesItsDesync(t *testing.T) {
	for _, canLeave := range []bool{true, false} {
		var network looptest.Network
		var sessions [2]*Session[Buttons, snapshot.State]
		var worlds [2]chain
		var errs [2]error
		launch := func(me int) {
			w, machine := &worlds[me], must(network.NewMachine(looptest.MachineConfig{}))
			loop := must(gameloop.New(gameloop.Config{Clock: machine}))
			link := must(looptest.NewLink(&network, plainLink, func(p []byte) {
				if other := sessions[1-me]; other != nil {
					other.Receive(me, p)
				}
			}))
			game := must(snapshot.Auto(w, func(tick gameloop.Tick, _ Inputs[Buttons]) {
				w.next = &chain{ticks: int(tick.Index) + me*int(tick.Index/1200), next: w}
				if w.ticks++; !canLeave {
					w.hook = func() { w.ticks++ }
				}
			}))
			sessions[me] = must(New(loop, game, Config[Buttons, snapshot.State]{Peer: me, Absent: []int{1}, Send: func(_ int, p []byte) { link.Send(p) }}))
			machine.Drive(loop, func(frame gameloop.Frame) {
				errs[me] = sessions[me].Update(frame)
				for tick := range loop.Ticks() {
					_ = sessions[me].Tick(tick, 0) // Update has the error too.
				}
			})
		}
		launch(0)
		network.Run(15 * time.Second)
		launch(1)
		network.Run(7 * time.Second)
		if errs[0] == nil || !strings.Contains(errs[0].Error(), "tick 1200 came out differently here and at peer 1: next.ticks: 1200 and 1201") {
			t.Errorf("with a state that can leave: %v, got %v", canLeave, errs)
		}
	}
}

func TestARematchStartsWithoutOneWhoLeavesOrDies(t *testing.T) {
	for _, goes := range []func(*member){func(x *member) { x.session.Leave() }, (*member).crash} {
		m := (&match{link: plainLink, config: config{Players: 3}}).start()
		m.Run(time.Second)
		for _, x := range m.members[:2] {
			must(0, x.session.Rematch())
			x.rows, x.hashes = nil, map[int64]uint64{}
		}
		m.Run(8 * time.Second)
		want(t, "starts while the third is there", len(m.members[0].heard(Started)), 1)
		goes(m.members[2])
		m.Run(6 * time.Second)
		m.wantPlaying(t, m.members[:2]...)
	}
}
