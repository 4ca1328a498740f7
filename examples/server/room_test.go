package main

import (
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
)

func TestAClientThatNeverReadsHoldsOnlyTheNewestState(t *testing.T) {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(100)})
	if err != nil {
		t.Fatal(err)
	}
	slow := &player{latest: make(chan []byte, 1)}
	r := &room{loop: loop, players: []*player{slow}}
	for now := time.Duration(0); now <= 10*time.Second; now += 10 * time.Millisecond {
		frame, _ := loop.AdvanceTo(now)
		if err := r.frame(frame); err != nil {
			t.Fatal(err)
		}
	}
	if state := string(<-slow.latest); !strings.Contains(state, `"tick":999,`) {
		t.Errorf("after 1000 ticks it would be sent %s", state)
	}
}
