package peerclock_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/rollback/internal/peerclock"
)

const ms = time.Millisecond

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type packet struct {
	stamp peerclock.Stamp
	next  int64 // it has the sender's inputs before this tick
}

// A player is held eight ticks beyond the input that it has of the others.
type player struct {
	machine *looptest.Machine
	loop    *gameloop.Loop
	clock   *peerclock.Clock
	links   []*looptest.Link[packet] // its own is nil
	known   []int64

	held, uneven, frames int
	tickCost, drawCost   time.Duration
}

func (r *player) frame(frame gameloop.Frame) {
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
	for to, link := range r.links {
		if link != nil {
			link.Send(packet{r.clock.Stamp(to), r.loop.NextTick()})
		}
	}
}

// newGame starts its players a second apart, with clocks 200 ppm apart.
func newGame(players int, link looptest.LinkConfig, refresh gameloop.Rate) (*looptest.Network, []*player) {
	network, game := new(looptest.Network), make([]*player, players)
	for me := range game {
		r := &player{known: make([]int64, players), links: make([]*looptest.Link[packet], players)}
		r.machine = must(network.NewMachine(looptest.MachineConfig{Drift: float64(me) * 200e-6, Refresh: refresh}))
		r.loop = must(gameloop.New(gameloop.Config{Clock: r.machine, VSync: refresh != gameloop.Rate{}}))
		r.clock, r.known[me] = peerclock.New(r.loop, r.loop.Party("peers"), players, me), math.MaxInt32
		r.loop.HoldBefore(8)
		r.machine.Drive(r.loop, r.frame)
		r.machine.Stall(time.Duration(me) * time.Second)
		game[me] = r
	}
	for from, r := range game {
		for i := 1; i < players; i++ {
			to := game[(from+i)%players]
			link.Seed++
			r.links[(from+i)%players] = must(looptest.NewLink(network, link, func(p packet) {
				to.clock.Receive(from, p.stamp)
				to.known[from] = max(to.known[from], p.next)
				to.loop.HoldBefore(slices.Min(to.known) + 8)
			}))
		}
	}
	return network, game
}

func spread(game []*player) float64 {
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
		for me, r := range game {
			trip := r.clock.RoundTrip((me + 1) % c.players)
			if r.held > 0 || r.uneven > c.uneven || (trip-100*ms).Abs() > 3*ms {
				t.Errorf("%d frames held, %d uneven, and a round trip of %v", r.held, r.uneven, trip)
			}
		}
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
		clock := new(looptest.Clock)
		loop := must(gameloop.New(gameloop.Config{Clock: clock}))
		peers := peerclock.New(loop, loop.Party("peers"), others+1, 0)
		for other := 2; other <= others; other++ {
			peers.SetAbsent(other, true)
			peers.Receive(other, peerclock.Stamp{Heard: true, Capacity: 0.5})
		}
		peers.Receive(1, peerclock.Stamp{Time: 40 * ms, Advantage: 40 * ms, Heard: true})
		for frame := range clock.Run(loop, 50*ms) {
			delta = frame.RealDelta
			for range loop.Ticks() {
			}
		}
		return delta
	}
	if two, four := deltaAmong(1), deltaAmong(3); two != four || two >= time.Second/60 {
		t.Errorf("a frame takes %v among two, and %v when two of four have left", two, four)
	}
}
