package rollback

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

const ms = time.Millisecond

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "60")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(tb testing.TB, err error, want string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		tb.Errorf("got the error %v, want %q", err, want)
	}
}

// A state depends on all that every tick was given.
type state struct {
	hash    uint64
	presses [mostPlayers]int
	ballast []byte
}

type game struct {
	state
	firstRuns, reruns int
	faultAt           int64 // if set, that tick comes out wrong
}

func (g *game) Update(tick gameloop.Tick, in Inputs[Buttons]) {
	for i, p := range in.Players {
		if g.hash = (g.hash+uint64(tick.Index))*31 + uint64(p.Now)*7 + uint64(p.Before); p.Left {
			g.hash ^= 99
		}
		if p.Now.Pressed(0, p.Before) {
			g.presses[i]++
		}
	}
	if tick.Index == g.faultAt && g.faultAt > 0 {
		g.hash++
	}
	if in.Again {
		g.reruns++
	} else {
		g.firstRuns++
	}
}

func (g *game) Save(into *state)    { *into = g.state }
func (g *game) Restore(from *state) { g.state = *from }
func (g *game) Checksum() uint64    { return g.hash }

// A member is a peer or a spectator.
type member struct {
	game
	machine   *looptest.Machine
	loop      *gameloop.Loop
	session   *Session[Buttons, state]
	spectator *Spectator[Buttons, state]
	links     map[int]*looptest.Link[[]byte]
	read      func(player int) Buttons

	typed         map[int][]Buttons // for each local player, in each tick
	rows          [][]Player[Buttons]
	hashes        map[int64]uint64
	events        []Event
	err           error
	crashed       bool
	confirmed     func(tick int64)
	frames, idle  int // the second ran no tick
	sent, largest int
}

type match struct {
	looptest.Network
	members []*member
	config  Config[Buttons, state]
	link    looptest.LinkConfig
	late    []int // peers that start does not launch
	rate    gameloop.Rate
	adjust  func(peer int, config *Config[Buttons, state], machine *looptest.MachineConfig, m *member)
}

// typist changes its input six times a second, on average.
func typist(seed uint64) func(int) Buttons {
	random, now := rand.New(rand.NewPCG(seed, 0)), [mostPlayers]Buttons{}
	return func(player int) Buttons {
		if random.IntN(10) == 0 {
			now[player] ^= 1 << random.IntN(8)
		}
		return now[player]
	}
}

func (m *match) start() *match {
	peers := max(m.config.Players, 2)
	if m.config.Owners != nil {
		peers = m.config.peers()
	}
	for peer := range peers {
		m.members = append(m.members, nil)
		if !slices.Contains(m.late, peer) {
			m.launch(peer)
		}
	}
	return m
}

// launch starts a peer's program, in place of any that it had.
func (m *match) launch(peer int) *member {
	x, config := m.add(peer)
	x.session = must(New(x.loop, &x.game, config))
	for to := range x.session.mesh.peers {
		x.links[to] = must(looptest.NewLink(&m.Network, m.link, func(p []byte) {
			if other := m.members[to]; other != nil && !other.crashed {
				other.session.Receive(peer, p)
			}
		}))
	}
	m.members[peer] = x
	x.machine.Drive(x.loop, x.play)
	return x
}

func (x *member) crash() {
	x.crashed = true
	x.machine.Drive(nil, nil)
}

func (m *match) add(number int) (*member, Config[Buttons, state]) {
	x := &member{links: map[int]*looptest.Link[[]byte]{}, typed: map[int][]Buttons{}, hashes: map[int64]uint64{}, read: typist(uint64(number))}
	config, machine := m.config, looptest.MachineConfig{Drift: float64(number) * 200e-6}
	config.Peer = number
	config.Send = func(to int, packet []byte) {
		x.sent, x.largest = x.sent+len(packet), max(x.largest, len(packet))
		x.links[to].Send(packet)
	}
	config.OnEvent = func(e Event) {
		if x.events = append(x.events, e); e.Kind == Dropped {
			clear(x.hashes) // What it confirmed while it was cut off does not count.
		}
	}
	config.OnConfirm = func(c Confirmed[Buttons, state]) {
		_, twice := x.hashes[c.Tick.Index]
		if twice || c.Checksum != c.State.hash || x.session != nil && !x.session.config.Rejoin && c.Tick.Index != int64(len(x.rows)) {
			panic("a tick was confirmed twice, out of order or with the wrong state")
		}
		x.rows, x.hashes[c.Tick.Index] = append(x.rows, slices.Clone(c.Inputs.Players)), c.Checksum
		if x.confirmed != nil {
			x.confirmed(c.Tick.Index)
		}
	}
	if m.adjust != nil {
		m.adjust(number, &config, &machine, x)
	}
	x.machine = must(m.NewMachine(machine))
	x.loop = must(gameloop.New(gameloop.Config{Clock: x.machine, TickRate: m.rate, VSync: machine.Refresh != gameloop.Rate{}}))
	return x, config
}

func (x *member) play(frame gameloop.Frame) {
	x.err = x.session.Update(frame)
	x.frames, x.idle = x.frames+1, x.idle+1
	var local []Buttons
	for tick := range x.loop.Ticks() {
		if local == nil {
			x.idle--
		}
		local = local[:0]
		for _, player := range x.session.local.players {
			local = append(local, x.read(player))
			x.typed[player] = append(x.typed[player], local[len(local)-1])
		}
		x.err = x.session.Tick(tick, local...)
	}
}

// watch adds a spectator in the first seat of a host.
func (m *match) watch(host int) *member {
	seat, h := len(m.members[host].session.mesh.peers), m.members[host]
	x, config := m.add(seat)
	config.Peer, m.members = host, append(m.members, x)
	x.spectator = must(NewSpectator(x.loop, &x.game, config))
	x.links[host] = must(looptest.NewLink(&m.Network, m.link, func(p []byte) { h.session.Receive(seat, p) }))
	h.links[seat] = must(looptest.NewLink(&m.Network, m.link, func(p []byte) { x.spectator.Receive(p) }))
	x.machine.Drive(x.loop, func(frame gameloop.Frame) {
		x.err = x.spectator.Update(frame)
		if x.frames++; frame.Held {
			x.idle++
		}
		for tick := range x.loop.Ticks() {
			x.err = x.spectator.Tick(tick)
		}
	})
	return x
}

func (x *member) heard(kind EventKind) (events []Event) {
	return slices.DeleteFunc(slices.Clone(x.events), func(e Event) bool { return e.Kind != kind })
}

func (x *member) cutOff(m *match, d time.Duration) {
	me := slices.Index(m.members, x)
	for other, link := range x.links {
		link.Outage(d)
		if other < len(m.members) && m.members[other] != nil && m.members[other].links[me] != nil {
			m.members[other].links[me].Outage(d)
		}
	}
}
