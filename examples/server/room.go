package main

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/scheduler"
)

const (
	playerSpeed = 100 // units a second
	queuedMoves = 32
)

// A player has a queue of its own, so that a flood harms only its sender.
type player struct {
	ID int64   `json:"id"`
	X  float64 `json:"x"`

	heading float64
	moves   input.Queue[float64]
	latest  chan []byte // holds one state: a slow client skips to the newest
}

type room struct {
	loop      *gameloop.Loop
	scheduled *scheduler.Room

	mu      sync.Mutex
	players []*player
}

// frame never blocks on a client.
func (r *room) frame(gameloop.Frame) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := struct {
		Tick    int64     `json:"tick"`
		Players []*player `json:"players"`
	}{Tick: -1, Players: r.players}
	for tick := range r.loop.Ticks() {
		state.Tick = tick.Index
		for _, p := range r.players {
			for heading := range p.moves.Events(tick) {
				p.heading = heading
			}
			p.X += p.heading * playerSpeed * tick.Delta.Seconds()
		}
	}
	if state.Tick < 0 {
		return nil
	}
	message, err := json.Marshal(state)
	if err != nil {
		return err
	}
	for _, p := range r.players {
		select {
		case <-p.latest:
		default:
		}
		p.latest <- message
	}
	return nil
}

func (r *room) add(p *player) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.players) == mostPlayers {
		return false
	}
	r.players = append(r.players, p)
	return true
}

func (r *room) remove(p *player) (empty bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.players = slices.DeleteFunc(r.players, func(other *player) bool { return other == p })
	return len(r.players) == 0
}
