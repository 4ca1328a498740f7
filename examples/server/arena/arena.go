// Package arena is the game that the server and its client both run, and the packets
// between them. Players race each other to a coin.
package arena

import (
	"math"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/netcode"
)

// The field, in pixels.
const (
	Width  = 480
	Height = 320
	Radius = 10

	speed = 160 // pixels a second
)

// An Input is the keys of one tick. A client chooses a direction, never a speed.
type Input struct {
	Left, Right, Up, Down bool `json:",omitempty"`
}

// A Player is a disc that collects coins.
type Player struct {
	ID, Score int
	X, Y      float64
}

// Save is one of four methods that make a Player the gameloop.Simulation that a client predicts.
func (p *Player) Save(into *Player) { *into = *p }

// Restore sets the player to a save, or to the server's.
func (p *Player) Restore(from *Player) { *p = *from }

// Checksum covers what Update changes.
func (p *Player) Checksum() uint64 { return math.Float64bits(p.X)*31 + math.Float64bits(p.Y) }

// Update moves the player.
func (p *Player) Update(tick gameloop.Tick, in Input) {
	stride := speed * tick.Delta.Seconds()
	p.X = min(max(p.X+float64(stride*axis(in.Left, in.Right)), Radius), Width-Radius)
	p.Y = min(max(p.Y+float64(stride*axis(in.Up, in.Down)), Radius), Height-Radius)
}

func axis(less, more bool) (direction float64) {
	if less {
		direction--
	}
	if more {
		direction++
	}
	return direction
}

// A Snapshot is a room after a tick.
type Snapshot struct {
	Tick         int64
	Players      []Player
	CoinX, CoinY float64
}

// Find returns the player with an id.
func (s *Snapshot) Find(id int) (Player, bool) {
	for _, p := range s.Players {
		if p.ID == id {
			return p, true
		}
	}
	return Player{}, false
}

// ToServer has the inputs of the last few ticks, so that a lost packet loses none.
type ToServer struct {
	Stamp  netcode.Stamp
	First  int64
	Inputs []Input
}

// ToClient is a snapshot, and what is for that client alone.
type ToClient struct {
	Snapshot
	You    int
	Rate   gameloop.Rate
	Report netcode.Report
}
