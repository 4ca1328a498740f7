package netcode_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/shared/networks"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

type trace struct{ networks.Trace }

func traces(tb testing.TB) (all []trace) {
	tb.Helper()
	for _, t := range networks.All(tb) {
		all = append(all, trace{t})
	}
	return all
}

func (t trace) play(rate, refresh gameloop.Rate, newRule func(*gameloop.Loop) rule) score {
	m := newMatchAt(rate, looptest.LinkConfig{Trace: t.Probes}, refresh, newRule)
	m.Run(5 * time.Second)
	return m.measure(t.Scored())
}

// A viewing is how a rule for drawing other players fared.
type viewing struct {
	starved, backward int
	delays            []time.Duration
	last              float64
}

func (v *viewing) note(position, newest, server float64) {
	if position >= newest-1e-6 {
		v.starved++
	}
	if position < v.last {
		v.backward++
	}
	v.delays, v.last = append(v.delays, time.Duration((server-1-position)*float64(step))), position
}

func (v *viewing) starvedPercent() float64 { return 100 * float64(v.starved) / float64(len(v.delays)) }

func (t trace) view() (ours, mirrors viewing) {
	m := newMatch(looptest.LinkConfig{Trace: t.Probes}, gameloop.Hz(144), newOurs)
	playout, rival := netcode.NewPlayout(m.client), new(mirror)
	m.onState = func(p statePacket) {
		playout.Receive(p.tick)
		rival.receive(m.Now(), p.tick)
	}
	m.onFrame = func(gameloop.Frame) {
		server := m.server.Position(m.server.Now())
		ours.note(playout.Position()-1, rival.newest, server)
		mirrors.note(rival.positionAt(m.Now()), rival.newest, server)
	}
	m.Run(5 * time.Second)
	ours, mirrors = viewing{}, viewing{}
	m.Run(t.Scored())
	return ours, mirrors
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(ms) }

func benchmarkRules(b *testing.B, rate, refresh gameloop.Rate) {
	b.Helper()
	for _, t := range traces(b) {
		for i, newRule := range []func(*gameloop.Loop) rule{newOurs, newUnity} {
			b.Run(t.Name+[]string{"/gameloop", "/unity"}[i], func(b *testing.B) {
				var s score
				for b.Loop() {
					s = t.play(rate, refresh, newRule)
				}
				b.ReportMetric(s.latePercent(), "late-%")
				b.ReportMetric(milliseconds(s.medianWait()), "wait-ms")
				b.ReportMetric(float64(s.jumps), "jumps")
				b.ReportMetric(100*quantile(s.speeds, 0.95), "p95-slew-%")
				b.ReportMetric(100*quantile(s.speeds, 0.999), "p99.9-slew-%")
			})
		}
	}
}

func BenchmarkNetworks(b *testing.B) {
	for _, hz := range []float64{20, 30, 60} {
		b.Run(fmt.Sprint(hz), func(b *testing.B) { benchmarkRules(b, gameloop.Hz(hz), gameloop.Rate{}) })
	}
}

// The client's input leaves only with its frames, at 144 Hz.
func BenchmarkVSyncClient(b *testing.B) { benchmarkRules(b, gameloop.Hz(60), gameloop.Hz(144)) }

func BenchmarkOtherPlayers(b *testing.B) {
	for _, t := range traces(b) {
		for i, name := range []string{"/gameloop", "/mirror"} {
			b.Run(t.Name+name, func(b *testing.B) {
				var both [2]viewing
				for b.Loop() {
					both[0], both[1] = t.view()
				}
				b.ReportMetric(both[i].starvedPercent(), "starved-%")
				b.ReportMetric(milliseconds(quantile(both[i].delays, 0.5)), "delay-ms")
				b.ReportMetric(float64(both[i].backward), "steps-back")
			})
		}
	}
}

func TestNetworks(t *testing.T) {
	if testing.Short() {
		t.Skip("it replays every trace twice")
	}
	for _, trace := range traces(t) {
		t.Run(trace.Name, func(t *testing.T) {
			got, rival := trace.play(gameloop.Hz(60), gameloop.Rate{}, newOurs), trace.play(gameloop.Hz(60), gameloop.Rate{}, newUnity)
			share := 1.0
			if slices.Contains([]string{"wired", "real-5g-city", "route-changes"}, trace.Name) {
				share = 1.0 / 3
			}
			if got.latePercent() > rival.latePercent()+0.3 || float64(got.medianWait()) > share*float64(rival.medianWait()) || got.jumps > rival.jumps {
				t.Errorf("%.2f%% late, a wait of %v and %d jumps, against %.2f%%, %v and %d",
					got.latePercent(), got.medianWait(), got.jumps, rival.latePercent(), rival.medianWait(), rival.jumps)
			}
			if quantile(got.speeds, 1) > 0.30001 && got.jumps == 0 || quantile(got.speeds, 0.95) > 0.01 && rival.late == 0 {
				t.Errorf("speed is off by %v at most, and %v at p95", quantile(got.speeds, 1), quantile(got.speeds, 0.95))
			}
			ours, mirrors := trace.view()
			if ours.starved > mirrors.starved || quantile(ours.delays, 0.5) > quantile(mirrors.delays, 0.5) || ours.backward > 0 {
				t.Errorf("%d frames starved, %v behind, and %d went back, against %d and %v",
					ours.starved, quantile(ours.delays, 0.5), ours.backward, mirrors.starved, quantile(mirrors.delays, 0.5))
			}
		})
	}
}

// meanOver returns the mean, over the traces, of the share of inputs that are late and of their median wait.
func meanOver(all []networks.Trace, rate gameloop.Rate, newRule func(*gameloop.Loop) rule) (latePercent, waitMs float64) {
	for _, t := range all {
		s := trace{t}.play(rate, gameloop.Rate{}, newRule)
		latePercent += s.latePercent() / float64(len(all))
		waitMs += milliseconds(s.medianWait()) / float64(len(all))
	}
	return latePercent, waitMs
}

func TestOnFiveGInputIsNoLaterThanUnderUnitysRuleAtUnderHalfItsWait(t *testing.T) {
	if testing.Short() {
		t.Skip("it replays 36 traces twice")
	}
	all := networks.FiveG(t)
	late, wait := meanOver(all, gameloop.Hz(60), newOurs)
	theirLate, theirWait := meanOver(all, gameloop.Hz(60), newUnity)
	t.Logf("%.3f%% late at a wait of %.1f ms, against %.3f%% at %.1f ms", late, wait, theirLate, theirWait)
	if late > theirLate || wait > theirWait/2 {
		t.Fail()
	}
}
