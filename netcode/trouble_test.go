package netcode_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/looptest"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "60")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	nearLink  = looptest.LinkConfig{Delay: 25 * ms}
	tickRates = []float64{10, 20, 60, 240}
	stalls    = []time.Duration{100 * ms, 330 * ms, 700 * ms, time.Second, 4 * time.Second, 10 * time.Second, 3 * time.Minute}
)

// matchAt has a server that reports in every tick.
func matchAt(hz float64, link looptest.LinkConfig) *match {
	m := newMatchAt(gameloop.Hz(hz), link, gameloop.Rate{}, newOurs)
	m.reportEvery = 1
	return m
}

func atEveryRate(t *testing.T, test func(t *testing.T, hz float64)) {
	t.Helper()
	for _, hz := range tickRates {
		t.Run(fmt.Sprint(hz), func(t *testing.T) { test(t, hz) })
	}
}

func TestClientFollowsAServerThatCannotKeepItsRate(t *testing.T) {
	atEveryRate(t, func(t *testing.T, hz float64) {
		for _, able := range []float64{0.95, 0.75, 0.4} {
			m := matchAt(hz, nearLink)
			m.tickCost = time.Duration(float64(m.rate.Period()) / able)
			m.Run(15 * time.Second)
			if s := m.measure(30 * time.Second); s.latePercent() >= 5 || s.displaced > 0 || s.jumps > 0 {
				t.Errorf("at %v of its rate: %.1f%% late, %d displaced, %d jumps", able, s.latePercent(), s.displaced, s.jumps)
			}
		}
	})
}

func TestAWrongRateIsAnErrorThatNamesBoth(t *testing.T) {
	for _, when := range []time.Duration{0, 5 * time.Second} {
		m := matchAt(60, nearLink)
		m.Run(when)
		must(0, m.server.SetTickRate(gameloop.Hz(30)))
		m.Run(2 * time.Second)
		const want = "the client's tick rate is 60 Hz, and the server's 30 Hz"
		if got := fmt.Sprint(m.rule.(ours).Err(), m.remote.Err()); strings.Count(got, want) != 2 || m.stats().LateShare != 1 || m.joined {
			t.Errorf("got %s, and %+v", got, m.stats())
		}
		must(0, m.client.SetTickRate(gameloop.Hz(30)))
		m.Run(time.Second)
		if s := m.measure(5 * time.Second); s.late > 0 || errors.Join(m.rule.(ours).Err(), m.remote.Err()) != nil {
			t.Errorf("once they agree, %d are late", s.late)
		}
	}
}

func TestAClientsStallCostsAtMostARoundTripAfterwards(t *testing.T) {
	atEveryRate(t, func(t *testing.T, hz float64) {
		for _, stall := range stalls {
			m := matchAt(hz, nearLink)
			m.Run(5 * time.Second)
			m.clientMachine.Stall(stall)
			m.Run(stall)
			if s := m.measure(5 * time.Second); float64(s.late) > math.Ceil(0.05*hz)+1 {
				t.Errorf("after %v, %d are late", stall, s.late)
			}
		}
	})
}

func TestAServersStallLosesNoInput(t *testing.T) {
	atEveryRate(t, func(t *testing.T, hz float64) {
		for _, stall := range stalls {
			m := matchAt(hz, nearLink)
			m.Run(5 * time.Second)
			m.serverMachine.Stall(stall)
			if s := m.measure(stall + 5*time.Second); float64(s.late) > math.Ceil(0.1*hz) || s.displaced > 0 || stall <= 4*time.Second && s.jumps > 0 {
				t.Errorf("in and after %v: %d late, %d displaced, %d jumps", stall, s.late, s.displaced, s.jumps)
			}
		}
	})
}

func TestLossIsAllowedForAtEveryRate(t *testing.T) {
	atEveryRate(t, func(t *testing.T, hz float64) {
		m := matchAt(hz, looptest.LinkConfig{Delay: 25 * ms, Loss: 0.05})
		m.Run(5 * time.Second)
		if s := m.measure(time.Minute); s.latePercent() >= 0.5 {
			t.Errorf("%.2f%% are late", s.latePercent())
		}
	})
}

func TestAClientJoinsAServerInAnyState(t *testing.T) {
	atEveryRate(t, func(t *testing.T, hz float64) {
		for name, c := range map[string]struct{ enter, leave func(*gameloop.Loop) }{
			"paused":  {(*gameloop.Loop).Pause, (*gameloop.Loop).Resume},
			"held":    {func(l *gameloop.Loop) { l.HoldBefore(firstTick) }, (*gameloop.Loop).ReleaseHold},
			"stopped": {func(l *gameloop.Loop) { must(0, l.SetSpeed(0)) }, func(l *gameloop.Loop) { must(0, l.SetSpeed(1)) }},
		} {
			m := matchAt(hz, nearLink)
			c.enter(m.server)
			m.Run(10 * time.Second)
			if ahead := m.client.NextTick() - firstTick; !m.joined || ahead < 0 || float64(ahead) > 0.1*hz+4 {
				t.Errorf("%s: joined is %v, %d ticks ahead", name, m.joined, ahead)
			}
			c.leave(m.server)
			m.Run(2 * time.Second)
			if s := m.measure(5 * time.Second); s.late > 0 || m.stats().Jumps > 0 {
				t.Errorf("%s: afterwards %d late, %+v", name, s.late, m.stats())
			}
		}
	})
}

func TestAClientGoesAtTheServersSpeed(t *testing.T) {
	atEveryRate(t, func(t *testing.T, hz float64) {
		for _, speeds := range [][2]float64{{0.5, 0.5}, {0.5, 1}, {0.95, 1}, {2, 1}} {
			m := matchAt(hz, nearLink)
			must(0, errors.Join(m.server.SetSpeed(speeds[0]), m.client.SetSpeed(speeds[1])))
			m.Run(3 * time.Second)
			if s := m.measure(10 * time.Second); s.late > 0 || s.jumps > 0 || quantile(s.speeds, 0.5) > math.Abs(speeds[0]-1)+0.01 {
				t.Errorf("at %v: %d late, %d jumps", speeds, s.late, s.jumps)
			}
			m.rule.(ours).Close()
			if m.client.AdvanceTo(m.client.Due()); hook.Of(m.client).Speed() != speeds[1] {
				t.Errorf("at %v: the client's loop keeps the server's speed", speeds)
			}
		}
	})
}

func TestInputRecoversFromAnyDisturbanceAndStatsTellTheTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hz := rapid.SampledFrom([]float64{10, 15, 20, 30, 60, 128, 240}).Draw(t, "hz")
		link := looptest.LinkConfig{
			Delay: time.Duration(rapid.IntRange(0, 120).Draw(t, "delay")) * ms, Jitter: time.Duration(rapid.IntRange(0, 8).Draw(t, "jitter")) * ms,
			Seed: rapid.Uint64().Draw(t, "seed"),
		}
		m := newMatchAt(gameloop.Hz(hz), link, rapid.SampledFrom([]gameloop.Rate{{}, gameloop.Hz(60), gameloop.Hz(144)}).Draw(t, "display"), newOurs)
		m.reportEvery = max(int64(hz/20), 1)
		m.Run(3 * time.Second)
		for range rapid.IntRange(1, 3).Draw(t, "disturbances") {
			length := rapid.SampledFrom(append(stalls[:6:6], time.Minute)).Draw(t, "length")
			end := m.disturb(rapid.IntRange(0, 9).Draw(t, "kind"), length)
			jumps := m.stats().Jumps
			during := m.measure(length)
			if told := m.stats(); during.latePercent() > 50 && length >= time.Second && told.LateShare == 0 && told.Silence < length/2 && m.joined && told.Jumps == jumps {
				t.Fatalf("%.0f%% were late, and it told of %+v", during.latePercent(), told)
			}
			end()
			m.Run(4 * time.Second)
			if s := m.measure(5 * time.Second); s.late > 0 || s.displaced > 0 || s.ticks == 0 || !m.joined {
				t.Fatalf("afterwards %d of %d were late, and %d displaced, with %+v", s.late, s.ticks, s.displaced, m.stats())
			}
		}
		if m.Run(time.Minute); m.stats().LateShare > 0.01 {
			t.Fatalf("a minute later it tells of %+v", m.stats())
		}
	})
}

// disturb returns the function that ends the trouble.
func (m *match) disturb(kind int, length time.Duration) (end func()) {
	switch kind {
	case 0:
		m.clientMachine.Stall(length)
	case 1:
		m.serverMachine.Stall(length)
	case 2:
		m.up.Outage(length)
	case 3:
		m.down.Outage(length)
	case 4:
		m.up.Outage(length)
		m.down.Outage(length)
	case 5:
		m.server.Pause()
		return m.server.Resume
	case 6, 7:
		must(0, m.server.SetSpeed([]float64{0.3, 3}[kind-6]))
		return func() { must(0, m.server.SetSpeed(1)) }
	case 8:
		m.tickCost = m.rate.Period() * 3 / 2
	case 9:
		m.startServer(m.server.NextTick() / 2)
	}
	return func() { m.tickCost = 0 }
}

func TestLateShareCountsTicksThatNeverHadInput(t *testing.T) {
	for name, trouble := range map[string]func(*match){
		"an outage": func(m *match) { m.up.Outage(2 * time.Second) },
		"a stall":   func(m *match) { m.clientMachine.Stall(2 * time.Second) },
	} {
		m := matchAt(60, nearLink)
		m.Run(2 * time.Second)
		trouble(m)
		s := m.measure(3 * time.Second)
		if told, want := m.stats().LateShare, float64(s.late)/295; math.Abs(told-want) > 0.01 || s.late < 100 {
			t.Errorf("in %s it told of %.3f, and %.3f were late", name, told, want)
		}
	}
}

func TestAClientHasAMomentToFollowAChangeOfRate(t *testing.T) {
	m := matchAt(60, nearLink)
	m.Run(5 * time.Second)
	must(0, m.server.SetTickRate(gameloop.Hz(30)))
	m.Run(500 * ms)
	if err := m.rule.(ours).Err(); err != nil {
		t.Error(err)
	}
}
