package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
	"github.com/gameloop-go/gameloop/rollback"
	"github.com/gameloop-go/gameloop/snapshot"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A table is two players who change their keys at random, on a simulated link.
type table struct {
	looptest.Network
	link     looptest.LinkConfig
	games    [2]*game
	machines [2]*looptest.Machine
	draw     func(gameloop.Frame) // player 0's
}

func (t *table) launch(me int) {
	machine := must(t.NewMachine(looptest.MachineConfig{}))
	loop := must(gameloop.New(gameloop.Config{Clock: machine}))
	g := &game{world: newWorld(math.MaxInt32, netcode.NewCues[hit](loop)), easer: netcode.NewEaser[point](loop)}
	link := must(looptest.NewLink(&t.Network, t.link, func(p []byte) { t.games[1-me].session.Receive(me, p) }))
	g.session = must(rollback.New(loop, must(snapshot.Auto(g.world, g.world.Update)), rollback.Config[rollback.Buttons, snapshot.State]{
		Peer: me, Rejoin: true, Send: func(_ int, p []byte) { link.Send(p) },
	}))
	random, buttons := rand.New(rand.NewPCG(uint64(me), 1)), rollback.Buttons(0)
	t.games[me], t.machines[me] = g, machine
	machine.Drive(loop, func(frame gameloop.Frame) {
		must(0, g.session.Update(frame))
		for tick := range loop.Ticks() {
			if random.IntN(12) == 0 {
				buttons = rollback.Buttons(random.IntN(3))
			}
			must(0, g.session.Tick(tick, buttons))
		}
		if me == 0 && t.draw != nil {
			t.draw(frame)
		}
	})
}

func newTable(link looptest.LinkConfig) *table {
	t := &table{link: link}
	t.launch(0)
	t.launch(1)
	return t
}

// BenchmarkEasing gives the 99th percentile of the other paddle's move between two frames, in pixels.
func BenchmarkEasing(b *testing.B) {
	for b.Loop() {
		t := newTable(looptest.LinkConfig{Delay: 65 * time.Millisecond, Loss: 0.1})
		var last [2]float64
		var jumps [2][]float64
		t.draw = func(frame gameloop.Frame) {
			at := &t.games[0].world.paddles[1].at
			for i, y := range [...]float64{at.At(frame).Y, t.games[0].easer.At(frame, at).Y} {
				jumps[i], last[i] = append(jumps[i], math.Abs(y-last[i])), y
			}
		}
		t.Run(2 * time.Minute)
		for i, name := range []string{"plain-px", "eased-px"} {
			b.ReportMetric(slices.Sorted(slices.Values(jumps[i]))[len(jumps[i])*99/100], name)
		}
	}
}

// BenchmarkRejoining gives the time from starting again to playing, ten minutes into a match on a link of 100 ms.
func BenchmarkRejoining(b *testing.B) {
	for b.Loop() {
		t := newTable(looptest.LinkConfig{Delay: 50 * time.Millisecond})
		t.Run(10 * time.Minute)
		t.machines[1].Drive(nil, nil)
		t.launch(1)
		took := time.Duration(0)
		for s := t.games[1].session; s.Progress() < 1 || t.games[1].world.ball.at.NextTick < 30_000; took += time.Millisecond {
			t.Run(time.Millisecond)
		}
		b.ReportMetric(took.Seconds(), "s")
	}
}
