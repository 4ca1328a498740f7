package rollback

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/replay"
)

type config = Config[Buttons, state]

var plainLink = looptest.LinkConfig{Delay: 40 * ms}

func (m *match) with(adjust func(peer int, c *config, x *member)) *match {
	m.adjust = func(peer int, c *config, _ *looptest.MachineConfig, x *member) { adjust(peer, c, x) }
	return m.start()
}

func TestHoldingAKeyGivesOnePressAndOneRollback(t *testing.T) {
	m := (&match{link: plainLink}).with(func(peer int, _ *config, x *member) {
		x.read = func(int) Buttons { return Buttons(0).With(0, peer == 0 && x.firstRuns >= 100).With(1, false) }
	})
	m.Run(10 * time.Second)
	if a, b := m.members[0], m.members[1]; a.presses[0] != 1 || b.presses[0] != 1 || a.reruns != 0 || b.reruns < 2 || b.reruns > 3 {
		t.Errorf("%d and %d presses, %d and %d ticks run again", a.presses[0], b.presses[0], a.reruns, b.reruns)
	}
	if !Buttons(0).Released(3, 8) || Buttons(8).Released(3, 8) || Buttons(9).With(0, false) != 8 {
		t.Error("a release is misread")
	}
}

func TestTheGamesOwnRulePredicts(t *testing.T) {
	m := (&match{link: plainLink}).with(func(_ int, c *config, x *member) {
		c.Predict, x.read = func(last Buttons) Buttons { return last + 1 }, func(int) Buttons { return Buttons(x.firstRuns + 1) }
	})
	if m.Run(5 * time.Second); m.members[0].reruns > 0 || len(m.members[0].rows) < 280 {
		t.Errorf("%d ticks ran again, of %d", m.members[0].reruns, len(m.members[0].rows))
	}
}

func TestDelayChangesInPlay(t *testing.T) {
	m := (&match{link: looptest.LinkConfig{Delay: 100 * ms}, config: config{Delay: AutoDelay}}).start()
	x := m.members[0]
	for _, c := range [][2]int{{AutoDelay, 3}, {9, 9}, {0, 0}, {AutoDelay, 3}} {
		must(0, x.session.SetDelay(c[0]))
		if m.Run(3 * time.Second); x.session.Stats().Delay != c[1] {
			t.Errorf("asked for %d, and got %+v", c[0], x.session.Stats())
		}
	}
	wantError(t, x.session.SetDelay(17), "between -1 and 16")
	if got := autoDelay(2, 500*ms, time.Second/60, time.Second/60, 8); got != 9 {
		t.Errorf("a long way got a delay of %d", got)
	}
}

func TestTheGameHearsOfTroubleAndStatsShowIt(t *testing.T) {
	m := (&match{link: plainLink, config: config{Players: 3}}).start()
	x := m.members[0]
	m.Run(5 * time.Second)
	s, sent := x.session.Stats(), float64(x.sent)/5
	if (s.RTT-80*ms).Abs() > 3*ms || s.Depth < 2 || s.Depth > 4 || s.RollbacksPerSecond < 3 || math.Abs(s.BytesPerSecond/sent-1) > 0.3 || s.HeldTicks > 0 || s.Predicted < 1 || s.Predicted > 3 {
		t.Errorf("got %+v", s)
	}
	m.members[2].machine.Stall(2 * time.Second)
	if m.Run(time.Second); x.session.Stats().Predicted != defaultWindow {
		t.Errorf("in a hold: %+v", x.session.Stats())
	}
	if m.Run(3 * time.Second); x.session.Stats().HeldTicks < 100 || x.session.Stats().HeldTicks > 125 {
		t.Errorf("after a hold: %+v", x.session.Stats())
	}
	m.members[2].session.Leave()
	m.Run(300 * ms)
	end := int64(m.members[2].firstRuns)
	if got, want := fmt.Sprint(x.events), fmt.Sprintf("[{{} started 0 0 0} {{} interrupted 2 0 0} {{} resumed 2 0 0} {{} left 2 %d 0}]", end); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if left := m.members[2]; !errors.Is(left.err, ErrLeft) || left.loop.NextTick() < end+15 || len(left.events) > 1 || EventKind(9).String() != "EventKind(9)" {
		t.Errorf("the one who left has %v and %v, at tick %d", left.err, left.events, left.loop.NextTick())
	}
}

func TestADeafPeerTakesNobodyWithIt(t *testing.T) {
	m := (&match{link: plainLink, config: config{Players: 3}}).start()
	m.Run(time.Second)
	m.members[0].links[2].Outage(time.Hour)
	m.Run(time.Second)
	m.members[1].links[2].Outage(time.Hour)
	m.Run(10 * time.Second)
	for i, want := range []int{1, 1, 2} {
		if left := m.members[i].heard(Left); len(left) != want || m.members[i].err != nil {
			t.Errorf("%d heard %v, %v", i, left, m.members[i].err)
		}
	}
}

func TestAPeerThatWasDroppedBeforeItHadMetIsToldSo(t *testing.T) {
	for cut := 30 * ms; cut < 150*ms; cut += 10 * ms {
		m := (&match{link: looptest.LinkConfig{Delay: 30 * ms}}).start()
		m.members[0].links[1].Outage(40 * ms)
		m.Run(cut)
		m.members[0].cutOff(m, 6*time.Second)
		if m.Run(13 * time.Second); slices.ContainsFunc(m.members, func(x *member) bool { return len(x.rows) == 0 && !errors.Is(x.err, ErrDropped) }) {
			t.Errorf("cut off at %v, they heard %v and %v", cut, m.members[0].events, m.members[1].events)
		}
	}
}

func TestALargeStateReachesASpectatorThroughHeavyLoss(t *testing.T) {
	m := &match{link: looptest.LinkConfig{Delay: 40 * ms, Loss: 0.3}, config: config{Spectators: 1}}
	m.with(func(_ int, _ *config, x *member) { x.ballast = make([]byte, 1e6) })
	m.Run(20 * time.Second)
	x := m.watch(0)
	if m.Run(10 * time.Second); len(x.hashes) == 0 || x.err != nil {
		t.Errorf("it has not joined: %v", x.err)
	}
}

func TestJoiningNamesWhatDiffers(t *testing.T) {
	for want, change := range map[string]func(*config, *member){
		`game version is "" here, and "2" at peer 1`: func(c *config, _ *member) { c.Version = "2" },
		`player count is "2" here, and "3"`:          func(c *config, _ *member) { c.Owners = []int{0, 1, 1} },
		`owners is "[0 1]" here, and "[1 0]"`:        func(c *config, _ *member) { c.Owners = []int{1, 0} },
		`window is "8" here, and "4"`:                func(c *config, _ *member) { c.Window = 4 },
		`checksum is "0" here, and "7"`:              func(_ *config, x *member) { x.hash = 7 },
	} {
		m := (&match{link: plainLink}).with(func(peer int, c *config, x *member) {
			if peer == 1 {
				change(c, x)
			}
		})
		m.Run(time.Second)
		wantError(t, m.members[0].err, want)
		if m.members[1].err == nil || m.members[0].firstRuns > 0 {
			t.Errorf("%s: the other was not told, or the match began", want)
		}
	}
	wantError(t, meet[Buttons](gameloop.Hz(30), 1), `tick rate is "60 Hz" here, and "30 Hz"`)
	wantError(t, meet[[2]int8](gameloop.Hz(60), 1), `input layout is "input uint64" here, and "input [2], input[] int8"`)
	wantError(t, meet[Buttons](gameloop.Hz(60), 0), "peer 0 answered where peer 1 was expected")
}

type idle[I, S any] struct{}

func (idle[I, S]) Update(gameloop.Tick, Inputs[I]) {}
func (idle[I, S]) Save(*S)                         {}
func (idle[I, S]) Restore(*S)                      {}
func (idle[I, S]) Checksum() uint64                { return 0 }

func newLoop(rate gameloop.Rate) (*gameloop.Loop, *looptest.Clock) {
	clock := new(looptest.Clock)
	return must(gameloop.New(gameloop.Config{Clock: clock, TickRate: rate})), clock
}

// meet joins a plain peer 0 with another, each of whose Send calls the other's Receive.
func meet[I any](rate gameloop.Rate, peer int) (err error) {
	loopA, clockA := newLoop(gameloop.Hz(60))
	loopB, clockB := newLoop(rate)
	var b *Session[I, int]
	a := must(New(loopA, idle[Buttons, int]{}, Config[Buttons, int]{Send: func(_ int, p []byte) { b.Receive(1-peer, p) }}))
	b = must(New(loopB, idle[I, int]{}, Config[I, int]{Peer: peer, Send: func(_ int, p []byte) { a.Receive(1, p) }}))
	for range 3 {
		clockA.Advance(time.Second)
		clockB.Advance(time.Second)
		err, _ = a.Update(gameloop.Frame{}), b.Update(gameloop.Frame{})
	}
	return err
}

func TestADesyncNamesItsFirstTickAndBringsBothStates(t *testing.T) {
	for seed := range uint64(12) {
		m := &match{link: looptest.LinkConfig{Delay: time.Duration(seed) * 12 * ms, Jitter: 30 * ms, Loss: 0.3, Seed: seed}, config: config{Players: 3, Delay: int(seed)}}
		m.with(func(peer int, _ *config, x *member) {
			if x.ballast = make([]byte, seed*10_000); peer == 1 {
				x.faultAt = 200
			}
		})
		m.Run(30 * time.Second)
		for i, x := range m.members {
			desync, ok := errors.AsType[*DesyncError[state]](x.err)
			if !ok || desync.Tick != 200 || (desync.Peer == 1) == (i == 1) || desync.Ours == nil || desync.Theirs == nil {
				t.Fatalf("seed %d: %d got %v, %+v", seed, i, x.err, desync)
			}
			if desync.Ours.hash != x.hashes[200] || desync.Theirs.hash != m.members[desync.Peer].hashes[200] || len(desync.Theirs.ballast) != len(x.ballast) || x.firstRuns > 260 {
				t.Errorf("seed %d: %d has the wrong states, or ran to %d", seed, i, x.firstRuns)
			}
		}
	}
}

func TestADesyncIsReportedWithoutAStateThatIsTooLarge(t *testing.T) {
	m := (&match{link: plainLink}).with(func(peer int, _ *config, x *member) { x.ballast, x.faultAt = make([]byte, mostStateBytes), int64(peer) })
	m.Run(time.Second)
	if desync, ok := errors.AsType[*DesyncError[state]](m.members[0].err); !ok || desync.Theirs != nil || !strings.Contains(desync.Error(), "tick 1 came out differently here and at peer 1: hash: ") {
		t.Errorf("got %v", m.members[0].err)
	}
}

func TestSpectatorsJoinAtAnyTimeAndWatchSmoothly(t *testing.T) {
	for _, late := range []time.Duration{0, 5 * time.Second, 30 * time.Second} {
		m := &match{link: looptest.LinkConfig{Delay: 40 * ms, Jitter: 20 * ms, Loss: 0.1}, config: config{Spectators: 1}}
		m.with(func(_ int, _ *config, x *member) { x.ballast = make([]byte, 100_000) })
		m.Run(late)
		host, x := m.members[0], m.watch(0)
		m.Run(5 * time.Second)
		x.idle = 0
		m.Run(20 * time.Second)
		last := x.spectator.history.next - 1
		if x.err != nil || x.idle > 0 || x.hashes[last] != host.hashes[last] || int64(len(host.rows))-last > 20 || host.session.Stats().Spectators != 1 {
			t.Errorf("%v late: %v, held in %d frames, at %d of %d", late, x.err, x.idle, last, len(host.rows))
		}
		m.members[1].session.Leave()
		m.Run(time.Second)
		host.session.Leave()
		m.Run(time.Second)
		if !errors.Is(x.err, ErrHostLeft) || x.hash != host.hashes[int64(len(host.rows)-1)] || !slices.Equal(x.heard(Left), host.heard(Left)) || len(x.heard(Started)) != 1 {
			t.Errorf("%v late: at the end, %v and %v", late, x.err, x.events)
		}
	}
}

func TestASpectatorsTroubleIsItsOwn(t *testing.T) {
	for want, trouble := range map[string]func(*config, *member){
		"game version":         func(c *config, _ *member) { c.Version = "2" },
		"came out differently": func(_ *config, x *member) { x.faultAt = 1300 },
	} {
		m := (&match{link: plainLink, config: config{Spectators: 1}}).with(func(number int, c *config, x *member) {
			if number == 2 {
				trouble(c, x)
			}
		})
		m.Run(20 * time.Second)
		x := m.watch(0)
		m.Run(10 * time.Second)
		wantError(t, x.err, want)
		if host := m.members[0]; host.err != nil || host.session.Stats().Spectators != 0 {
			t.Errorf("%s: the host has %v, %+v", want, host.err, host.session.Stats())
		}
	}
}

func TestASpectatorCatchesUpOrFreesItsSeat(t *testing.T) {
	m := (&match{link: plainLink, config: config{Spectators: 1, Timeout: time.Minute}}).start()
	host, x := m.members[0], m.watch(0)
	m.Run(time.Second)
	host.links[2].Outage(30 * time.Second)
	if m.Run(35 * time.Second); len(x.heard(Resumed)) != 1 || host.firstRuns-int(x.spectator.history.next) > 20 || x.err != nil {
		t.Errorf("it is at %d of %d, with %v, %v", x.spectator.history.next, host.firstRuns, x.events, x.err)
	}
	x.spectator.Leave()
	if m.Run(time.Second); host.session.Stats().Spectators != 0 || !errors.Is(x.err, ErrLeft) {
		t.Errorf("got %+v, %v", host.session.Stats(), x.err)
	}
}

func TestAMatchIsAReplay(t *testing.T) {
	var file bytes.Buffer
	recorder := must(replay.NewRecorder[Inputs[Buttons]](&file, replay.Header{}))
	m := (&match{link: plainLink}).with(func(peer int, c *config, _ *member) {
		if peer == 0 {
			c.OnConfirm = func(c Confirmed[Buttons, state]) {
				_ = recorder.Record(c.Tick, &c.Inputs)
				recorder.RecordChecksum(c.Checksum)
			}
		}
	})
	m.Run(10 * time.Second)
	must(0, recorder.Close())
	viewer := new(game)
	if err := must(replay.NewScrubber(must(replay.NewPlayer[Inputs[Buttons]](&file)), viewer, 3)).SeekTick(500); err != nil || viewer.hash != m.members[1].hashes[499] {
		t.Errorf("it differs: %v", err)
	}
}

func TestBadPacketsAreCountedAndDoNoHarm(t *testing.T) {
	var foreign, own [][]byte
	capture := func(into *[][]byte) *match {
		return (&match{link: plainLink, config: config{Spectators: 1}}).with(func(peer int, c *config, _ *member) {
			if send := c.Send; peer == 1 {
				c.Send = func(to int, p []byte) { *into = append(*into, bytes.Clone(p)); send(to, p) }
			}
		})
	}
	capture(&foreign).Run(time.Second)
	m, random := capture(&own), rand.New(rand.NewPCG(1, 2))
	x := m.members[0]
	x.session.Receive(1, foreign[0]) // A greeting of another match must not take the place of this one's.
	m.Run(time.Second)
	bad := slices.Concat(foreign, [][]byte{nil, make([]byte, MaxPacket+1)})
	for _, p := range own {
		damaged := bytes.Clone(p)
		damaged[random.IntN(len(p))] ^= 1 << random.IntN(8)
		bad = append(bad, damaged, p[:random.IntN(len(p))])
	}
	for _, p := range bad {
		x.session.Receive(1, p)
	}
	for _, from := range []int{-1, 0, 2, 3} {
		x.session.Receive(from, own[len(own)-1])
	}
	if m.Run(time.Second); x.session.Stats().Refused != int64(len(bad)+4) || x.err != nil || len(x.rows) < 100 {
		t.Errorf("%d of %d refused, %v", x.session.Stats().Refused, len(bad)+4, x.err)
	}
}

// Anything that a peer could seal must leave a session, and a spectator, standing.
func FuzzReceive(f *testing.F) {
	newMatch := func() *match {
		m := (&match{link: plainLink, config: config{Players: 3, Spectators: 1}}).start()
		m.watch(0)
		m.Run(400 * ms)
		return m
	}
	seeds := newMatch().members[1].session
	f.Add(seeds.me.greeting(nil, 1, toFollow)[headBytes:])
	for _, p := range []packet{
		{roster: roster{2: {changes: 1}}, sumsFrom: 3, sums: make([]byte, 8), receipt: receipt{3, 0, []byte{1}}, health: health{lost: 4}},
		{roster: roster{2: {2, quit, 5, 9, 7}}}, {role: followingInput}, {role: streaming, part: part{1, 0, newUpload([]byte{stateHead, 0}).head}},
	} {
		f.Add(p.appendTo(nil, 3))
	}
	f.Add(append((&packet{}).appendTo(nil, 3), 1, 0, 1, 8, 8, 0xff, 7))
	f.Fuzz(func(t *testing.T, body []byte) {
		m := newMatch()
		host, watcher := m.members[0].session, m.members[3].spectator
		packet := func() []byte { return append(begin(nil), body...) }
		host.Receive(1, m.members[1].session.mesh.peers[0].seal(packet()))
		host.Receive(3, watcher.link.seal(packet()))
		watcher.Receive(host.seats[0].seal(packet()))
		host.Receive(2, sealed(append([]byte{greetingKind, 0, 0, 0, 0}, body...), greetingSeed))
		if m.Run(300 * ms); m.members[0].largest > MaxPacket {
			t.Errorf("it sent %d bytes", m.members[0].largest)
		}
	})
}

func TestMisuseIsAnError(t *testing.T) {
	loop, _ := newLoop(gameloop.Hz(60))
	send := func(int, []byte) {}
	for want, c := range map[string]config{
		"Send are needed": {}, "Players must": {Players: 9, Send: send}, "Window must": {Window: 33, Send: send}, "Delay must": {Delay: -2, Send: send},
		"Peer must": {Peer: 2, Send: send}, "Timeout must": {Timeout: -1, Send: send}, "Spectators must": {Spectators: -1, Send: send},
		"not [0 2]": {Owners: []int{0, 2}, Send: send}, "not [-1 1]": {Owners: []int{-1, 1}, Send: send}, "each of 3": {Players: 3, Owners: []int{0, 1}, Send: send},
		"Wait must": {Wait: -1, Send: send}, "Absent must": {Absent: []int{0, 1}, Send: send},
		"length of Version": {Version: strings.Repeat("x", 101), Send: send},
	} {
		_, err := New(loop, new(game), c)
		wantError(t, err, want)
		_, err = NewSpectator(loop, new(game), c)
		wantError(t, err, want)
	}
	_, err := New(loop, idle[[121]byte, int]{}, Config[[121]byte, int]{Send: send})
	wantError(t, err, "limit is 120")
	texts := must(New(loop, idle[string, int]{}, Config[string, int]{Send: send}))
	wantError(t, texts.Tick(gameloop.Hz(60).Tick(0), strings.Repeat("x", 200)), "limit is 120")

	for want, misuse := range map[string]func(*Session[Buttons, state]) error{
		"each of 1 local":   func(s *Session[Buttons, state]) error { return s.Tick(gameloop.Hz(60).Tick(0)) },
		"tick 0 at a rate":  func(s *Session[Buttons, state]) error { return s.Tick(gameloop.Hz(60).Tick(1), 0) },
		"nor change the ra": func(s *Session[Buttons, state]) error { return s.Tick(gameloop.Hz(30).Tick(0), 0) },
		"ran past": func(s *Session[Buttons, state]) (err error) {
			for index := range int64(9) {
				err = s.Tick(gameloop.Hz(60).Tick(index), 0)
			}
			return err
		},
	} {
		s := must(New(loop, new(game), config{Send: send}))
		wantError(t, misuse(s), want)
		wantError(t, s.Update(gameloop.Frame{}), want)
	}
	loop.SetVariable(true)
	_, err = New(loop, new(game), config{Send: send})
	wantError(t, err, "fixed step")
}

// A pair is two sessions whose packets arrive so many ticks after they are sent.
type pair struct {
	sessions [2]*Session[Buttons, state]
	games    [2]game
	clock    *looptest.Clock
	flying   [2][16]struct {
		data [MaxPacket]byte
		size int
	}
	tick, lag int64
}

func newPair(lag int64) *pair {
	p := &pair{lag: 1, clock: new(looptest.Clock)}
	for i := range p.sessions {
		p.sessions[i] = must(New(must(gameloop.New(gameloop.Config{Clock: p.clock})), &p.games[i], config{Peer: i, Window: 10, Send: func(to int, packet []byte) {
			if slot := &p.flying[to][(p.tick+p.lag)%16]; packet[0] == playKind {
				slot.size = copy(slot.data[:], packet)
			} else {
				p.sessions[to].Receive(i, packet)
			}
		}}))
	}
	for range 6 {
		p.clock.Advance(time.Second)
		must(0, errors.Join(p.sessions[0].Update(gameloop.Frame{}), p.sessions[1].Update(gameloop.Frame{})))
	}
	p.lag = lag
	return p
}

func (p *pair) step(input Buttons) {
	p.clock.Advance(time.Second / 60)
	for i, s := range p.sessions {
		slot := &p.flying[i][p.tick%16]
		s.Receive(1-i, slot.data[:slot.size])
		must(0, s.Update(gameloop.Frame{RealDelta: time.Second / 60}))
		must(0, s.Tick(gameloop.Hz(60).Tick(p.tick), input))
	}
	p.tick++
}

func TestATickAllocatesNothing(t *testing.T) {
	p := newPair(8)
	for range 100 {
		p.step(Buttons(p.tick))
	}
	// The mean of five runs rounds away a stray allocation of the runtime's.
	if n := testing.AllocsPerRun(5, func() {
		for range 500 {
			p.step(Buttons(p.tick))
		}
	}); n > 0 || p.games[0].reruns < 7*3000 {
		t.Errorf("%v allocations, in %d ticks run again", n, p.games[0].reruns)
	}
}

func TestPacketsMayComeOnAnyGoroutine(t *testing.T) {
	var sessions [2]*Session[Buttons, state]
	var loops [2]*gameloop.Loop
	var hashes [2][]uint64
	for i := range sessions {
		loops[i], _ = newLoop(gameloop.Hz(60))
		sessions[i] = must(New(loops[i], new(game), config{
			Peer: i, Timeout: math.MaxInt64, Send: func(to int, p []byte) { sessions[to].Receive(i, p); sessions[to].Stats() },
			OnConfirm: func(c Confirmed[Buttons, state]) { hashes[i] = append(hashes[i], c.Checksum) },
		}))
	}
	var done [2]atomic.Bool
	var group sync.WaitGroup
	for i, s := range sessions {
		group.Go(func() {
			read := typist(uint64(i))
			for frame := range loops[i].Frames(t.Context()) {
				must(0, s.Update(frame))
				for tick := range loops[i].Ticks() {
					must(0, s.Tick(tick, read(0)))
				}
				if done[i].Store(len(hashes[i]) >= 300); done[0].Load() && done[1].Load() {
					return
				}
				runtime.Gosched()
			}
		})
	}
	if group.Wait(); !slices.Equal(hashes[0][:300], hashes[1][:300]) {
		t.Error("they differ")
	}
}

func TestSealedPacketsThatMakeNoSenseAreRefused(t *testing.T) {
	m := (&match{link: plainLink, config: config{Players: 3, Spectators: 1}}).start()
	host, watcher := m.members[0].session, m.watch(0).spectator
	m.Run(time.Second)
	plain, next := (&packet{}).appendTo(nil, 3), byte(host.mesh.known(1))
	for name, body := range map[string][]byte{
		"cut short":               plain[:3],
		"with sums beyond it":     append(plain[:len(plain)-1:len(plain)-1], 1),
		"acknowledging too much":  (&packet{ticks: [mostPlayers]int64{999}}).appendTo(nil, 3),
		"with another's input":    append(slices.Clone(plain), 2, 0, 0),
		"with a stranger's input": append(slices.Clone(plain), 9, 0, 0),
		"with too short an input": append(slices.Clone(plain), 1, next, 1, 1, 1, 9),
	} {
		before := host.Stats().Refused
		if host.Receive(1, m.members[1].session.mesh.peers[0].seal(append(begin(nil), body...))); host.Stats().Refused != before+1 {
			t.Errorf("a packet %s was taken", name)
		}
	}
	if _, ok := host.me.read(sealed([]byte{greetingKind, 0, 0, 0, 0, 1}, greetingSeed)); ok || watcher.Receive(host.seats[0].seal(append(begin(nil), 0))) {
		t.Error("a greeting, or a host's packet, was taken cut short")
	}
}

func TestASlowPeerSlowsTheMatch(t *testing.T) {
	m := (&match{link: plainLink, config: config{Delay: 3}}).start()
	slow := m.members[1]
	slow.machine.Drive(slow.loop, func(frame gameloop.Frame) {
		before := slow.firstRuns
		slow.play(frame)
		slow.machine.Stall(time.Duration(slow.firstRuns-before) * time.Second / 58)
	})
	m.Run(10 * time.Second)
	m.members[0].frames, m.members[0].idle, slow.frames = 0, 0, 0
	if m.Run(10 * time.Second); m.members[0].idle > 0 || m.members[0].frames > 580 || slow.frames < 570 {
		t.Errorf("%d of %d frames ran no tick, and the slow peer drew %d", m.members[0].idle, m.members[0].frames, slow.frames)
	}
}

func TestAPredictionThatCannotBeSentIsAnError(t *testing.T) {
	loop, _ := newLoop(gameloop.Hz(60))
	s := must(New(loop, idle[string, int]{}, Config[string, int]{Send: func(int, []byte) {}, Predict: func(string) string { return strings.Repeat("x", 200) }}))
	wantError(t, s.Tick(gameloop.Hz(60).Tick(0), ""), "the prediction for tick 0")
}

func TestAFailedMatchLetsTheLoopPlayOn(t *testing.T) {
	m := (&match{adjust: func(peer int, _ *Config[Buttons, state], _ *looptest.MachineConfig, x *member) {
		x.faultAt = int64(300 * peer)
	}}).start()
	m.Run(10 * time.Second)
	x := m.members[0]
	wantError(t, x.err, "tick 300")
	must(0, x.loop.Restart(0))
	m.Run(10 * time.Second)
	if next := x.loop.NextTick(); next < 598 {
		t.Errorf("alone, it stopped at tick %d", next)
	}
}

func TestASessionThatIsNotCalledForAWhileLetsGoAndThenGoesOn(t *testing.T) {
	m := new(match).start()
	m.Run(time.Second)
	x := m.members[0]
	x.machine.Drive(x.loop, func(gameloop.Frame) {
		for range x.loop.Ticks() {
		}
	})
	m.Run(2 * time.Second)
	if s := x.loop.Stats(); s.HeldBy != "" || s.Follows != "" || x.loop.NextTick() < 150 {
		t.Errorf("it still steers: %+v", s)
	}
	x.machine.Drive(x.loop, x.play)
	m.Run(2 * time.Second)
	if x.err != nil || len(x.rows) < 150 || x.hashes[150] != m.members[1].hashes[150] {
		t.Errorf("it confirmed %d ticks, with %v", len(x.rows), x.err)
	}
}

func TestButtonsComeFromAStateAndRefuseAKeyCode(t *testing.T) {
	var keys input.State[rune]
	keys.Hold('t')
	if got := ButtonsOf(keys, 'a', 't'); got != 2 {
		t.Errorf("got %b", got)
	}
	for _, number := range []int{116, 64, -1} {
		func() {
			defer func() { wantError(t, fmt.Errorf("%v", recover()), fmt.Sprint("not ", number)) }()
			Buttons(0).With(number, true)
		}()
	}
}
