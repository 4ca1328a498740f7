package netcode_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

type peerPacket struct {
	stamp netcode.PeerStamp
	next  int64 // it has the sender's inputs before this tick
}

// A rollback is one player of a game whose state is a hash of all inputs. An input
// that has not come is guessed to be zero.
type rollback struct {
	machine *looptest.Machine
	loop    *gameloop.Loop
	peers   *netcode.Peers
	links   []*looptest.Link[peerPacket]
	known   []int64 // for each of the others

	settled              uint64
	settledTo            int64
	history              []uint64 // settled, after each tick
	held, uneven, frames int
	tickCost, drawCost   time.Duration
}

func (r *rollback) simulate(state uint64, tick gameloop.Tick) uint64 {
	for _, known := range r.known {
		if tick.Index < known {
			state += uint64(tick.Index / 7)
		}
	}
	return state*31 + uint64(tick.Delta+tick.Carry)
}

func (r *rollback) frame(frame gameloop.Frame) {
	ticks := 0
	for range r.loop.Ticks() {
		ticks++
	}
	r.frames++
	r.machine.Stall(r.drawCost + time.Duration(ticks)*r.tickCost)
	if frame.Held {
		r.held++
	} else if ticks != 1 {
		r.uneven++
	}
	for ; r.settledTo < min(r.loop.NextTick(), slices.Min(r.known)); r.settledTo++ {
		r.settled = r.simulate(r.settled, gameloop.Hz(60).Tick(r.settledTo))
		r.history = append(r.history, r.settled)
	}
	for other, link := range r.links {
		link.Send(peerPacket{r.peers.Stamp(other), r.loop.NextTick()})
	}
}

// newGame starts its players a second apart, with clocks 200 ppm apart.
func newGame(players int, link looptest.LinkConfig, refresh gameloop.Rate) (*looptest.Network, []*rollback) {
	network, game := new(looptest.Network), make([]*rollback, players)
	for i := range game {
		r := &rollback{machine: must(network.NewMachine(looptest.MachineConfig{Drift: float64(i) * 200e-6, Refresh: refresh})), known: make([]int64, players-1)}
		r.loop = must(gameloop.New(gameloop.Config{Clock: r.machine, VSync: refresh != gameloop.Rate{}}))
		r.peers = must(netcode.NewPeers(r.loop, netcode.PeersConfig{Others: players - 1}))
		r.machine.Drive(r.loop, r.frame)
		r.machine.Stall(time.Duration(i) * time.Second)
		game[i] = r
	}
	for i, r := range game {
		for other := range players - 1 {
			to, as := game[(i+other+1)%players], players-2-other
			link.Seed++
			r.links = append(r.links, must(looptest.NewLink(network, link, func(p peerPacket) {
				to.peers.Receive(as, p.stamp)
				to.peers.Confirm(as, p.next)
				to.known[as] = max(to.known[as], p.next)
			})))
		}
	}
	return network, game
}

func spread(game []*rollback) float64 {
	least, most := math.Inf(1), math.Inf(-1)
	for _, r := range game {
		position := r.loop.Position(r.loop.Now())
		least, most = min(least, position), max(most, position)
	}
	return most - least
}

var peerLink = looptest.LinkConfig{Delay: 45 * ms, Jitter: 10 * ms, Loss: 0.01, Doubled: 0.01}

func TestPeersStayLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates over an hour of play")
	}
	for _, c := range []struct {
		players int
		length  time.Duration
		refresh gameloop.Rate
		uneven  int
	}{{2, time.Hour, gameloop.Rate{}, 0}, {4, 5 * time.Minute, gameloop.Rate{}, 0}, {2, 5 * time.Minute, gameloop.Hz(60), 6}} {
		network, game := newGame(c.players, peerLink, c.refresh)
		network.Run(10 * time.Second)
		began, worst := game[0].loop.NextTick(), 0.0
		for _, r := range game {
			r.held, r.uneven = 0, 0
		}
		for range c.length / (100 * ms) {
			network.Run(100 * ms)
			worst = max(worst, spread(game))
		}
		pace := float64(game[0].loop.NextTick()-began) / c.length.Seconds() / 60
		t.Logf("%d players: at most %.2f ticks apart, at a speed of %.5f", c.players, worst, pace)
		if worst > 0.5 || math.Abs(pace-1) > 0.001 {
			t.Error("that is not level, or not real time")
		}
		for _, r := range game {
			last := len(game[0].history) - 20
			if r.held > 0 || r.uneven > c.uneven || r.history[last] != game[0].history[last] {
				t.Errorf("%d frames held, %d uneven, or the checksums differ", r.held, r.uneven)
			}
			if s := r.peers.Stats(0); (s.RTT-100*ms).Abs() > 3*ms || s.Lead.Abs() > 5*ms || s.Jitter < ms || s.Jitter > 5*ms {
				t.Errorf("got %+v", s)
			}
		}
	}
}

func TestPeersHoldAtTheWindowAndRecover(t *testing.T) {
	network, game := newGame(3, peerLink, gameloop.Rate{})
	network.Run(10 * time.Second)
	game[2].machine.Stall(5 * time.Second)
	network.Run(4 * time.Second)
	if ahead := game[0].loop.NextTick() - game[2].loop.NextTick(); ahead != 8 || game[0].held == 0 {
		t.Errorf("it is %d ticks ahead", ahead)
	}
	if s := game[0].peers.Stats(0); s.RTT < 90*ms || s.Silence > 50*ms || game[0].peers.Stats(1).Silence < 3*time.Second {
		t.Errorf("got %+v and %+v", s, game[0].peers.Stats(1))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		game[0].peers.Receive(0, nonsense(random, game[1].peers.Stamp(1)))
		game[0].peers.Confirm(0, -1)
		network.Run(100 * ms)
	}
	if spread(game) > 0.5 {
		t.Errorf("they are %.2f ticks apart", spread(game))
	}

	// The last player leaves, with a stamp that would pull the others along.
	game[2].machine.Drive(nil, nil)
	game[0].peers.Confirm(1, math.MaxInt64)
	game[1].peers.Confirm(0, math.MaxInt64)
	network.Run(time.Second)
	for range 20 {
		game[0].peers.Receive(1, netcode.PeerStamp{Heard: true})
	}
	network.Run(10 * time.Second)
	began := game[0].loop.NextTick()
	if network.Run(10 * time.Second); game[0].loop.NextTick()-began < 599 || spread(game[:2]) > 0.5 {
		t.Errorf("%d ticks in 10 s, %.2f apart", game[0].loop.NextTick()-began, spread(game[:2]))
	}
}

func TestGamesHoldAndNetcodesLeaveEachOtherAlone(t *testing.T) {
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	play := func(update func(gameloop.Frame)) int64 {
		for frame := range clock.Run(loop, time.Second) {
			update(frame)
			for range loop.Ticks() {
			}
		}
		return loop.NextTick()
	}
	_, _ = netcode.NewPeers(loop, netcode.PeersConfig{})
	loop.HoldBefore(3)
	if got := play(func(f gameloop.Frame) {
		if f.Held {
			loop.ReleaseHold()
		}
	}); got != 8 {
		t.Errorf("after a hit-stop, the next tick is %d", got)
	}
	loop.HoldBefore(20)
	client, _ := netcode.NewClient(loop, netcode.ClientConfig{})
	if got := play(func(f gameloop.Frame) { client.Update(f) }); got != 20 {
		t.Errorf("under a client, the next tick is %d", got)
	}
}

func TestPeersGoAtTheSpeedOfTheSlowest(t *testing.T) {
	for _, c := range []struct {
		tick, draw time.Duration
		want       float64
	}{{time.Second / 58, 0, 58}, {time.Second / 45, 0, 45}, {0, time.Second / 25, 60}, {0, time.Second * 2 / 59, 60}} {
		network, game := newGame(2, looptest.LinkConfig{Delay: 40 * ms}, gameloop.Rate{})
		game[1].tickCost, game[1].drawCost = c.tick, c.draw
		measure := func(want float64) {
			network.Run(20 * time.Second)
			began := game[0].loop.NextTick()
			for _, r := range game {
				r.held, r.uneven, r.frames = 0, 0, 0
			}
			network.Run(20 * time.Second)
			rate := float64(game[0].loop.NextTick()-began) / 20
			if math.Abs(rate/want-1) > 0.015 || game[0].held+game[1].held > 0 || c.draw == 0 && (float64(game[1].frames) < 19*want || want > 55 && game[0].uneven+game[1].uneven > 0) {
				t.Errorf("%+v: %v TPS, %d and %d held, %d and %d uneven, %d frames", c, rate, game[0].held, game[1].held, game[0].uneven, game[1].uneven, game[1].frames)
			}
		}
		measure(c.want)
		game[1].tickCost = 0
		measure(60)
	}
}

func TestThoseWhoLeftDoNotCount(t *testing.T) {
	deltaAmong := func(others int) (delta time.Duration) {
		loop, clock := idleLoop()
		peers := must(netcode.NewPeers(loop, netcode.PeersConfig{Others: others}))
		for other := 1; other < others; other++ {
			peers.Confirm(other, math.MaxInt64)
			peers.Receive(other, netcode.PeerStamp{Heard: true, Capacity: 0.5})
		}
		peers.Receive(0, netcode.PeerStamp{Time: 40 * ms, Advantage: 40 * ms, Heard: true})
		for frame := range clock.Run(loop, 50*ms) {
			delta = frame.RealDelta
			for range loop.Ticks() {
			}
		}
		return delta
	}
	if two, four := deltaAmong(1), deltaAmong(3); two != four || two >= step {
		t.Errorf("a frame takes %v among two, and %v when two of four have left", two, four)
	}
}
