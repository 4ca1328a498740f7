package netcode_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
	"time"
	"unsafe"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

var plainLink = looptest.LinkConfig{Delay: 40 * ms, Jitter: 2 * ms}

func settledMatch(link looptest.LinkConfig) *match {
	m := newMatch(link, gameloop.Rate{}, newOurs)
	m.Run(5 * time.Second)
	return m
}

func (m *match) stats() netcode.Stats { return m.rule.(ours).Stats() }

func wantInStep(t *testing.T, m *match) {
	t.Helper()
	if s := m.measure(10 * time.Second); s.late > 0 || s.jumps > 0 || s.ticks == 0 || s.medianWait() > 45*ms {
		t.Errorf("%d of %d late, %d jumps, a wait of %v", s.late, s.ticks, s.jumps, s.medianWait())
	}
}

func TestClientJoinsWithOneJumpAndNoBurst(t *testing.T) {
	for _, tick := range []int64{0, 3, 4_000_000_000} {
		m := newMatch(plainLink, gameloop.Rate{}, newOurs)
		m.startServer(tick)
		if s := m.measure(300 * ms); s.jumps != 1 || s.mostTicks != 1 || !m.rule.(ours).Update(gameloop.Frame{}) {
			t.Errorf("at tick %d: %d jumps, and %d ticks in a frame", tick, s.jumps, s.mostTicks)
		}
		wantInStep(t, m)
		s := m.stats()
		if (s.RTT-82*ms).Abs() > 2*ms || (s.Lead-54*ms).Abs() > 2*ms || s.Jitter < ms/4 || s.Jitter > ms || s.Jumps != 0 || s.Silence > 60*ms || s.LateShare > 0.01 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestSilenceShowsALossEitherWayButNotAPause(t *testing.T) {
	const length = 5 * time.Second
	for name, c := range map[string]struct {
		trouble func(*match)
		want    time.Duration
	}{
		"way up":       {func(m *match) { m.up.Outage(length) }, length},
		"way down":     {func(m *match) { m.down.Outage(length) }, length},
		"server pause": {func(m *match) { m.server.Pause() }, 0},
		"own pause":    {func(m *match) { m.client.Pause() }, 0},
	} {
		m := settledMatch(plainLink)
		c.trouble(m)
		m.Run(length)
		m.client.Resume()
		m.Run(30 * ms)
		if got := m.stats().Silence; (got - c.want).Abs() > 300*ms {
			t.Errorf("%s: a silence of %v, want %v", name, got, c.want)
		}
		if m.Run(time.Second); m.stats().Silence > 60*ms {
			t.Errorf("%s: the silence goes on", name)
		}
	}
}

func TestClientRecovers(t *testing.T) {
	for name, c := range map[string]struct {
		trouble func(*match)
		jumps   int64
	}{
		"outage":         {func(m *match) { m.up.Outage(4 * time.Second); m.down.Outage(4 * time.Second); m.Run(4 * time.Second) }, 1},
		"short stall":    {func(m *match) { m.clientMachine.Stall(400 * ms) }, 1},
		"hidden":         {func(m *match) { m.clientMachine.Stall(time.Minute); m.Run(time.Minute) }, 1},
		"own pause":      {func(m *match) { m.client.Pause(); m.Run(time.Minute); m.client.Resume() }, 1},
		"server stall":   {func(m *match) { m.serverMachine.Stall(3 * time.Second); m.Run(3 * time.Second) }, 0},
		"server pause":   {func(m *match) { m.server.Pause(); m.Run(time.Minute); m.server.Resume() }, 0},
		"paused restart": {func(m *match) { m.server.Pause(); m.Run(time.Second); m.startServer(0); m.Run(time.Second) }, 1},
		"restart":        {func(m *match) { m.startServer(0) }, 1},
		"restored":       {func(m *match) { m.startServer(2 * firstTick) }, 1},
		"far route": {func(m *match) {
			m.up = must(looptest.NewLink(&m.Network, looptest.LinkConfig{Delay: 600 * ms}, m.serverReceives))
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			m := settledMatch(plainLink)
			c.trouble(m)
			m.Run(3 * time.Second)
			if got := m.stats().Jumps; got != c.jumps {
				t.Errorf("%d jumps, want %d", got, c.jumps)
			}
			if s := m.measure(15 * time.Second); s.late > 0 {
				t.Errorf("%d late after three seconds", s.late)
			}
			wantInStep(t, m)
		})
	}
}

func TestClientWaitsForAPausedServer(t *testing.T) {
	m := settledMatch(plainLink)
	m.server.Pause()
	m.Run(time.Minute)
	if ahead := m.client.NextTick() - m.server.NextTick(); ahead > 10 {
		t.Errorf("it ran %d ticks ahead", ahead)
	}
}

func TestCushionTradesLagForLateInput(t *testing.T) {
	var last score
	for i, cushion := range []time.Duration{10 * ms, 30 * ms, 100 * ms} {
		m := newMatch(looptest.LinkConfig{Delay: 30 * ms, Jitter: 30 * ms, Loss: 0.2, Doubled: 0.1}, gameloop.Rate{}, func(loop *gameloop.Loop) rule {
			return ours{must(netcode.NewClient(loop, netcode.ClientConfig{Cushion: cushion}))}
		})
		m.Run(5 * time.Second)
		s := m.measure(time.Minute)
		if i > 0 && (s.late >= last.late || s.medianWait() <= last.medianWait()) {
			t.Errorf("%v: %d late and %v, after %d and %v", cushion, s.late, s.medianWait(), last.late, last.medianWait())
		}
		if told := 100 * m.stats().LateShare; math.Abs(told-s.latePercent()) > 0.5+s.latePercent()/2 {
			t.Errorf("%v: told of %.2f%% late, and %.2f%% were", cushion, told, s.latePercent())
		}
		last = s
	}
}

func TestClientAllowsForFramesThatDoNotWaitForTicks(t *testing.T) {
	for _, hz := range []float64{30, 60, 144} {
		m := newMatch(plainLink, gameloop.Hz(hz), newOurs)
		m.Run(5 * time.Second)
		if s := m.measure(2 * time.Minute); s.late > 0 || s.medianWait() > 15*ms+gameloop.Hz(hz).Period() {
			t.Errorf("%v Hz: %d late, a wait of %v", hz, s.late, s.medianWait())
		}
	}
}

// nonsense returns message with a few of its bytes, or most, made random.
func nonsense[M any](random *rand.Rand, message M) M {
	data := must(binary.Append(nil, binary.LittleEndian, message))
	for range 1 << random.IntN(6) {
		data[random.IntN(len(data))] = byte(random.Uint32())
	}
	must(0, binary.Read(bytes.NewReader(data), binary.LittleEndian, &message))
	return message
}

func TestNonsenseDoesNoLastingHarm(t *testing.T) {
	m, random := settledMatch(plainLink), rand.New(rand.NewPCG(1, 2))
	var last netcode.Report
	m.onState = func(p statePacket) { last = p.report }
	for range 500 {
		m.remote.Receive(nonsense(random, m.newest.stamp))
		m.rule.receive(statePacket{report: nonsense(random, last)})
		m.Run(100 * ms)
	}
	m.Run(25 * time.Second)
	wantInStep(t, m)
}

func TestRemoteIsSmallAndNothingAllocates(t *testing.T) {
	m := settledMatch(plainLink)
	client, playout, buffer := m.rule.(ours), netcode.NewPlayout(m.client), netcode.NewBuffer[int](8)
	m.serverMachine.Drive(nil, nil)
	m.clientMachine.Drive(nil, nil)
	m.Run(time.Second)
	snapshots, predictor := netcode.NewSnapshots[int](m.client), netcode.NewPredictor(m.client, new(walker))
	var tick int64
	var state int
	// The mean of ten runs rounds away a stray allocation of the runtime's.
	allocations := testing.AllocsPerRun(10, func() {
		for range 1000 {
			tick++
			m.Run(step)
			m.remote.Receive(client.Stamp())
			client.Receive(m.remote.Report())
			client.Update(gameloop.Frame{})
			playout.Receive(tick)
			buffer.Put(tick, 1)
			playout.Position()
			buffer.Take(tick)
			snapshots.Put(tick, 1)
			snapshots.Around()
			predictor.Tick(m.rate.Tick(tick), 1)
			predictor.Recent(16)
			predictor.Correct(tick-5, &state)
			client.Stats()
		}
	})
	if size := unsafe.Sizeof(*m.remote); allocations > 0 || size > 176 {
		t.Errorf("%v allocations, and %d bytes for each client", allocations, size)
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	loop := must(gameloop.New(gameloop.Config{}))
	refused := func(_ *netcode.Client, err error) bool { return err != nil }
	if !refused(netcode.NewClient(nil, netcode.ClientConfig{})) || !refused(netcode.NewClient(loop, netcode.ClientConfig{Cushion: -1})) ||
		!refused(netcode.NewClient(loop, netcode.ClientConfig{Cushion: time.Minute})) {
		t.Error("a bad client was made")
	}
}

func TestAClientLetsGoWhenClosedOrForgotten(t *testing.T) {
	for name, end := range map[string]func(*match){
		"closed":    func(m *match) { m.rule.(ours).Close() },
		"forgotten": func(m *match) { m.clientMachine.Drive(m.client, func(gameloop.Frame) {}) },
	} {
		m := settledMatch(plainLink)
		m.server.Pause()
		m.Run(time.Second)
		if s := m.client.Stats(); s.HeldBy != "a netcode client" || s.Follows != s.HeldBy {
			t.Fatalf("a client of a paused server has %+v", s)
		}
		end(m)
		m.Run(300 * ms)
		if s := m.client.Stats(); s.HeldBy != "" || s.Follows != "" {
			t.Errorf("%s: %+v", name, s)
		}
		if m.rule.update(gameloop.Frame{}) {
			t.Errorf("%s: it is joined though its loop has run free", name)
		}
		m.clientMachine.Drive(m.client, m.clientFrame)
		if m.Run(200 * ms); m.joined != (name == "forgotten") {
			t.Errorf("%s: called again, it is joined: %v", name, m.joined)
		}
	}
}
