package rollback

import (
	"math"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/shared/networks"
	"github.com/gameloop-go/gameloop/looptest"
)

// A score is of two peers together.
type score struct{ frames, idle, reruns, sent int }

func (s score) plus(o score) score {
	return score{s.frames + o.frames, s.idle + o.idle, s.reruns + o.reruns, s.sent + o.sent}
}

func (s score) heldPercent() float64 { return 100 * float64(s.idle) / float64(s.frames) }
func (s score) depth() float64       { return float64(s.reruns) / float64(s.frames) }

const scoredDelay = 2

// Each trace is played with the second peer starting at these times, as the phase of the two matters to both rules.
var starts = []time.Duration{0, 4 * ms, 9 * ms, 13 * ms}

func scoreOurs(trace networks.Trace, start time.Duration) (total score) {
	m := (&match{link: looptest.LinkConfig{Trace: trace.Probes}, config: config{Delay: scoredDelay, Timeout: time.Minute}}).start()
	m.members[1].machine.Stall(start)
	m.Run(5 * time.Second)
	for _, x := range m.members {
		x.frames, x.idle, x.reruns, x.sent = 0, 0, 0, 0
	}
	m.Run(trace.Scored())
	for _, x := range m.members {
		total = total.plus(score{x.frames, x.idle, x.reruns, x.sent})
	}
	return total
}

// A ggrs is a peer under the rule of GGRS, written from its description. It repeats the last input for up to 8
// ticks, and then stalls. Once a second, a peer that leads by 3 ticks or more waits for that many frames. Its packets
// have the sizes that bincode gives GGRS's messages, but with only one byte for all the inputs in one.
type ggrs struct {
	score
	link                *looptest.Link[ggrsPacket]
	other               *ggrs
	now                 func() time.Duration
	read                func(int) Buttons
	mine, theirs, used  []Buttons
	wrong, wait, waited int
	trip, asked         time.Duration
	advantage           int // the other's, as last told
	leads               [30]int
}

type ggrsPacket struct {
	inputs     int // so many are known, as it repeats all that are not acknowledged
	advantage  int
	ping, pong time.Duration
}

const ggrsInputBytes, ggrsAckBytes, ggrsReportBytes, ggrsReplyBytes, ggrsReportEvery = 42, 10, 23, 22, 200 * ms

func (g *ggrs) send(p ggrsPacket, bytes int) {
	g.sent += bytes
	g.link.Send(p)
}

func (g *ggrs) receive(p ggrsPacket) {
	switch {
	case p.ping > 0:
		g.advantage = p.advantage
		g.send(ggrsPacket{pong: p.ping}, ggrsReplyBytes)
	case p.pong > 0:
		g.trip = g.now() - p.pong
	default:
		g.sent += ggrsAckBytes
		for tick := len(g.theirs); tick < p.inputs; tick++ {
			if g.theirs = g.other.mine[:tick+1]; tick < len(g.used) && g.used[tick] != g.theirs[tick] {
				g.wrong = min(g.wrong, tick)
			}
		}
	}
}

func (g *ggrs) frame(gameloop.Frame) {
	next, input := len(g.used), func(tick int) Buttons { return g.theirs[min(tick, len(g.theirs)-1)] }
	for tick := g.wrong; tick < next; tick++ {
		g.used[tick], g.reruns = input(tick), g.reruns+1
	}
	g.wrong, g.frames = math.MaxInt, g.frames+1
	behind := len(g.theirs) - 1 + int(g.trip/2*60/time.Second) - next
	if g.now()-g.asked >= ggrsReportEvery {
		g.asked = g.now()
		g.send(ggrsPacket{ping: g.now(), advantage: behind}, ggrsReportBytes)
		if g.wait == 0 && next >= len(g.theirs)+defaultWindow {
			g.send(ggrsPacket{inputs: len(g.mine)}, ggrsInputBytes)
		}
	}
	if g.wait > 0 || next >= len(g.theirs)+defaultWindow {
		g.wait, g.idle = max(g.wait-1, 0), g.idle+1
		return
	}
	g.mine, g.used = append(g.mine, g.read(0)), append(g.used, input(next))
	g.send(ggrsPacket{inputs: len(g.mine)}, ggrsInputBytes)
	g.leads[next%len(g.leads)] = g.advantage - behind
	lead := 0
	for _, l := range g.leads {
		lead += l
	}
	if lead /= 2 * len(g.leads); lead >= 3 && next > g.waited+60 {
		g.wait, g.waited = lead, next
	}
}

func scoreGGRS(trace networks.Trace, start time.Duration) score {
	var network looptest.Network
	var peers [2]ggrs
	for i := range peers {
		g, machine := &peers[i], must(network.NewMachine(looptest.MachineConfig{Drift: float64(i) * 200e-6}))
		*g = ggrs{other: &peers[1-i], now: machine.Now, read: typist(uint64(i)), wrong: math.MaxInt, mine: make([]Buttons, scoredDelay), theirs: make([]Buttons, scoredDelay)}
		g.link = must(looptest.NewLink(&network, looptest.LinkConfig{Trace: trace.Probes}, peers[1-i].receive))
		machine.Drive(must(gameloop.New(gameloop.Config{Clock: machine})), g.frame)
		machine.Stall(time.Duration(i) * start)
	}
	network.Run(5 * time.Second)
	peers[0].score, peers[1].score = score{}, score{}
	network.Run(trace.Scored())
	return peers[0].plus(peers[1].score)
}

func scoreStarts(trace networks.Trace, rule func(networks.Trace, time.Duration) score) (total score) {
	for _, start := range starts {
		total = total.plus(rule(trace, start))
	}
	return total
}

func BenchmarkNetworks(b *testing.B) {
	for _, trace := range networks.All(b) {
		for i, rule := range []func(networks.Trace, time.Duration) score{scoreOurs, scoreGGRS} {
			b.Run(trace.Name+[]string{"/gameloop", "/ggrs"}[i], func(b *testing.B) {
				var s score
				for b.Loop() {
					s = scoreStarts(trace, rule)
				}
				b.ReportMetric(s.heldPercent(), "held-%")
				b.ReportMetric(s.depth(), "depth")
				b.ReportMetric(float64(s.sent)/float64(2*len(starts))/trace.Scored().Seconds(), "bytes/s")
			})
		}
	}
}

// BenchmarkRollback times a rollback of eight ticks alone, with a game that does next to nothing.
func BenchmarkRollback(b *testing.B) {
	p := newPair(8)
	for range 100 {
		p.step(0)
	}
	for s := p.sessions[0]; b.Loop(); {
		s.mesh.inputs.wrong = s.history.next - 8
		must(0, s.settle())
	}
}

// BenchmarkTick times all that two peers do in a tick, each with a rollback of eight.
func BenchmarkTick(b *testing.B) {
	for p := newPair(8); b.Loop(); {
		p.step(Buttons(p.tick))
	}
}
