package rollback_test

import (
	"fmt"
	"log"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/rollback"
	"github.com/gameloop-go/gameloop/snapshot"
)

const jump = 0

type World struct{ Jumps [2]int }

func (w *World) Update(_ gameloop.Tick, in rollback.Inputs[rollback.Buttons]) {
	for i, player := range in.Players {
		if player.Now.Pressed(jump, player.Before) {
			w.Jumps[i]++
		}
	}
}

type Session = rollback.Session[rollback.Buttons, snapshot.State]

func join(loop *gameloop.Loop, world *World, me int, send func(to int, packet []byte)) (*Session, error) {
	game, err := snapshot.Auto(world, world.Update)
	if err != nil {
		return nil, err
	}
	return rollback.New(loop, game, rollback.Config[rollback.Buttons, snapshot.State]{
		Players: 2, Peer: me, Version: "jumper 1", Delay: rollback.AutoDelay, Send: send,
	})
}

func play(loop *gameloop.Loop, session *Session, frame gameloop.Frame, spaceIsDown bool) error {
	if err := session.Update(frame); err != nil {
		return err
	}
	for tick := range loop.Ticks() {
		if err := session.Tick(tick, rollback.Buttons(0).With(jump, spaceIsDown)); err != nil {
			return err
		}
	}
	return nil
}

// Two players, 100 ms apart on a lossy link, each jump ten times.
func Example() {
	var network looptest.Network
	var worlds [2]World
	var sessions [2]*Session
	for me := range 2 {
		machine, _ := network.NewMachine(looptest.MachineConfig{})
		loop, _ := gameloop.New(gameloop.Config{Clock: machine})
		link, _ := looptest.NewLink(&network, looptest.LinkConfig{Delay: 50 * time.Millisecond, Loss: 0.1}, func(packet []byte) {
			sessions[1-me].Receive(me, packet)
		})
		sessions[me], _ = join(loop, &worlds[me], me, func(_ int, packet []byte) { link.Send(packet) })
		machine.Drive(loop, func(frame gameloop.Frame) {
			if err := play(loop, sessions[me], frame, frame.Index < 600 && frame.Index%60 > 30); err != nil {
				log.Print(err)
			}
		})
	}
	network.Run(11 * time.Second)
	fmt.Println(worlds)
	// Output: [{[10 10]} {[10 10]}]
}

func Example_syncTest() {
	world := new(World)
	game, err := snapshot.Auto(world, world.Update)
	if err != nil {
		log.Fatal(err)
	}
	var before rollback.Buttons
	mash := func(tick gameloop.Tick) rollback.Inputs[rollback.Buttons] {
		player := rollback.Player[rollback.Buttons]{Now: rollback.Buttons(tick.Index / 7), Before: before}
		before = player.Now
		return rollback.Inputs[rollback.Buttons]{Players: []rollback.Player[rollback.Buttons]{player, player}}
	}
	err = looptest.CheckDeterminism(game, gameloop.Hz(60), 10_000, mash)
	fmt.Println(err)
	// Output: <nil>
}
