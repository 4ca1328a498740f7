package netcode_test

import (
	"math"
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
	m.onFrame = func(gameloop.Frame) { v.note(playout.Position(), newest, m.server.Position(m.server.Now())) }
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
