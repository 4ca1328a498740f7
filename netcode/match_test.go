package netcode_test

import (
	"math"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

const (
	ms        = time.Millisecond
	step      = time.Second / 60
	firstTick = 1_000_000
	repeated  = 32 // inputs in each packet
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type inputPacket struct {
	stamp       netcode.Stamp
	first, next int64 // it has the inputs from first to just before next
	sent        time.Duration
}

type statePacket struct {
	report netcode.Report
	tick   int64

	// For Unity's rule.
	age  float64
	echo time.Duration
}

// A rule steers a client.
type rule interface {
	receive(statePacket)
	update(gameloop.Frame) (joined bool)
	stamp() netcode.Stamp
}

type ours struct{ *netcode.Client }

func newOurs(loop *gameloop.Loop) rule {
	return ours{must(netcode.NewClient(loop, netcode.ClientConfig{}))}
}

func (o ours) receive(p statePacket)            { o.Receive(p.report) }
func (o ours) update(frame gameloop.Frame) bool { return o.Update(frame) }
func (o ours) stamp() netcode.Stamp             { return o.Stamp() }

// A match is a server whose clock is 200 ppm fast, and one client. The client
// sends after its ticks, and the server answers every third tick.
type match struct {
	looptest.Network
	serverMachine, clientMachine *looptest.Machine
	server, client               *gameloop.Loop
	up                           *looptest.Link[inputPacket]
	down                         *looptest.Link[statePacket]
	rule                         rule
	onState                      func(statePacket)
	onFrame                      func(gameloop.Frame)

	remote      *netcode.Remote
	arrivals    *netcode.Buffer[time.Duration]
	newest      inputPacket
	age         float64
	rate        gameloop.Rate
	reportEvery int64         // ticks
	tickCost    time.Duration // the server's
	joined      bool
	runFrom     int64 // the client's first tick since it jumped

	score
}

type score struct {
	ticks, late, jumps, mostTicks int
	displaced                     int // inputs for a tick that the server had one for already
	waits                         []time.Duration
	speeds                        []float64 // of each frame, as the distance from 1
}

func (s *score) latePercent() float64 { return 100 * float64(s.late) / float64(s.ticks) }

func (s *score) medianWait() time.Duration { return quantile(s.waits, 0.5) }

func quantile[T time.Duration | float64](values []T, share float64) T {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)-1))]
}

// newMatch has a client with a frame for each tick, or one under a display.
func newMatch(link looptest.LinkConfig, refresh gameloop.Rate, newRule func(*gameloop.Loop) rule) *match {
	return newMatchAt(gameloop.Hz(60), link, refresh, newRule)
}

func newMatchAt(rate gameloop.Rate, link looptest.LinkConfig, refresh gameloop.Rate, newRule func(*gameloop.Loop) rule) *match {
	m := &match{rate: rate, reportEvery: 3, onState: func(statePacket) {}, onFrame: func(gameloop.Frame) {}}
	m.serverMachine = must(m.NewMachine(looptest.MachineConfig{Drift: 200e-6}))
	m.clientMachine = must(m.NewMachine(looptest.MachineConfig{Refresh: refresh}))
	m.up = must(looptest.NewLink(&m.Network, link, m.serverReceives))
	m.down = must(looptest.NewLink(&m.Network, link, func(p statePacket) { m.rule.receive(p); m.onState(p) }))
	m.startServer(firstTick)
	m.client = must(gameloop.New(gameloop.Config{Clock: m.clientMachine, TickRate: rate, VSync: refresh != gameloop.Rate{}}))
	m.rule = newRule(m.client)
	m.clientMachine.Drive(m.client, m.clientFrame)
	return m
}

func (m *match) startServer(tick int64) {
	m.server = must(gameloop.New(gameloop.Config{Clock: m.serverMachine, TickRate: m.rate}))
	must(0, m.server.SeekTick(tick))
	m.remote, m.arrivals = netcode.NewRemote(m.server), netcode.NewBuffer[time.Duration](128)
	m.serverMachine.Drive(m.server, m.serverFrame)
}

func (m *match) serverReceives(p inputPacket) {
	m.remote.Receive(p.stamp)
	for tick := p.first; tick < p.next; tick++ {
		m.arrivals.Put(tick, m.Now())
	}
	if p.sent >= m.newest.sent {
		m.newest = p
	}
}

func (m *match) serverFrame(frame gameloop.Frame) {
	var ran time.Duration
	for tick := range m.server.Ticks() {
		m.ticks, ran = m.ticks+1, ran+1
		if arrival, ok := m.arrivals.Take(tick.Index); ok {
			m.waits = append(m.waits, m.Now()-arrival)
		} else {
			m.late++
		}
		if age := float64(tick.Index - (m.newest.next - 1)); age < firstTick/2 {
			m.age += (age - m.age) / 8
		}
		if tick.Index%m.reportEvery == 0 {
			m.answer()
		}
	}
	m.serverMachine.Stall(ran * m.tickCost)
	if ran == 0 && (m.server.Paused() || frame.Held || m.server.Speed() < 1) && frame.Index%m.reportEvery == 0 {
		m.answer()
	}
}

func (m *match) answer() {
	m.down.Send(statePacket{report: m.remote.Report(), tick: m.server.NextTick() - 1, age: m.age, echo: m.newest.sent})
}

func (m *match) clientFrame(frame gameloop.Frame) {
	if frame.Jumped {
		m.jumps, m.runFrom = m.jumps+1, m.client.NextTick()
	} else if frame.RealDelta > 0 {
		m.speeds = append(m.speeds, math.Abs(float64(frame.Delta)/float64(frame.RealDelta)-1))
	}
	m.joined = m.rule.update(frame)
	m.onFrame(frame)
	ticks, next := 0, int64(0)
	for tick := range m.client.Ticks() {
		if ticks, next = ticks+1, tick.Index+1; !m.joined {
			m.runFrom = next
			continue
		}
		if _, has := m.arrivals.Get(tick.Index); has {
			m.displaced++
		}
	}
	if ticks > 0 {
		m.up.Send(inputPacket{stamp: m.rule.stamp(), first: max(next-repeated, m.runFrom), next: next, sent: m.Now()})
	}
	m.mostTicks = max(m.mostTicks, ticks)
}

// measure runs the match on, and scores that time alone.
func (m *match) measure(d time.Duration) score {
	m.score = score{}
	m.Run(d)
	return m.score
}
