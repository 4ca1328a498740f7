package main

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/examples/server/arena"
	"github.com/gameloop-go/gameloop/looptest"
)

func TestEachInputRunsInItsOwnTickHoweverItArrives(t *testing.T) {
	clock := new(looptest.Clock)
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(100), Clock: clock})
	if err != nil {
		t.Fatal(err)
	}
	r, s := &room{loop: loop, snapshots: gameloop.Repeat(50 * time.Millisecond)}, newSession(loop)
	if err := r.sit("token", s); err != nil {
		t.Fatal(err)
	}
	r.Seats[0].X = 100
	// A burst, as after a TCP stall, of taps that last one tick each.
	for tick := range int64(84) {
		s.receive(arena.ToServer{First: tick, Inputs: []arena.Input{{Right: tick%2 == 0}}})
	}
	snapshots := 0
	for frame := range clock.Run(loop, 2*time.Second) {
		if err := r.frame(frame); err != nil {
			t.Fatal(err)
		}
		if frame.Index <= 100 && len(s.latest) > 0 {
			<-s.latest
			snapshots++
		}
	}
	// In the last second the client read nothing, and is left the newest snapshot.
	if p := <-s.latest; snapshots != 20 || p.Tick != 199 || p.You != 1 || int(p.Players[0].X*10+0.5) != 1000+42*16 {
		t.Errorf("%d snapshots, and then %+v", snapshots, p)
	}
}

func TestAFullRoomFreesOnlyEmptySeats(t *testing.T) {
	loop, err := gameloop.New(gameloop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	r, first := &room{loop: loop}, newSession(loop)
	_ = r.sit("a", first)
	for i := 1; i < mostPlayers; i++ {
		_ = r.sit(string(rune('a'+i)), newSession(loop))
	}
	if r.sit("late", newSession(loop)) == nil || r.sit("b", newSession(loop)) != nil {
		t.Error("a full room took a stranger, or refused a player's return")
	}
	first.ended.Store(true)
	if r.frame(gameloop.Frame{}) != nil || r.sit("late", newSession(loop)) != nil {
		t.Error("an empty seat was not given away")
	}
}
