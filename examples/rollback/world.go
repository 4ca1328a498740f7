package main

import (
	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/netcode"
	"github.com/gameloop-go/gameloop/rollback"
)

const (
	width, height         = 320, 240
	paddleX, paddleHeight = 12, 40
	up, down              = 0, 1 // the buttons
)

type point struct{ X, Y float64 }

// A world is all of the state. Its parts point to one another, and package snapshot saves them as they are.
type world struct {
	paddles []*paddle
	ball    *ball
	points  int // that win
	winner  *paddle
	wonAt   int64
	hits    *netcode.Cues[hit]
}

type paddle struct {
	player, score int
	at            gameloop.Motion[point]
	rival         *paddle
}

type ball struct {
	at      gameloop.Motion[point]
	climb   float64
	towards *paddle
}

// A hit is the number of the player who has hit the ball.
type hit int

func newWorld(points int, hits *netcode.Cues[hit]) *world {
	left, right := &paddle{player: 0}, &paddle{player: 1}
	left.rival, right.rival = right, left
	left.at.Teleport(point{paddleX, height / 2})
	right.at.Teleport(point{width - paddleX, height / 2})
	w := &world{paddles: []*paddle{left, right}, ball: new(ball), points: points, hits: hits}
	w.ball.serve(right)
	return w
}

func (w *world) Update(tick gameloop.Tick, in rollback.Inputs[rollback.Buttons]) {
	for _, p := range w.paddles {
		p.move(tick, in.Players[p.player].Now)
	}
	if w.winner != nil || !w.ball.fly(tick) {
		return
	}
	b, p := w.ball, w.ball.towards
	if off := b.at.Current.Y - p.at.Current.Y; max(off, -off) <= paddleHeight/2 {
		b.towards, b.climb = p.rival, off/7
		w.hits.Emit(tick, hit(p.player))
		return
	}
	b.serve(p.rival)
	if p.rival.score++; p.rival.score == w.points {
		w.winner, w.wonAt = p.rival, tick.Index
	}
}

func (p *paddle) move(tick gameloop.Tick, buttons rollback.Buttons) {
	at := p.at.Current
	if buttons.Down(up) {
		at.Y = max(at.Y-3, paddleHeight/2)
	}
	if buttons.Down(down) {
		at.Y = min(at.Y+3, height-paddleHeight/2)
	}
	p.at.Set(tick, at)
}

func (b *ball) serve(to *paddle) {
	b.towards, b.climb = to, 1
	b.at.Teleport(point{width / 2, height / 2})
}

// fly reports whether the ball has come level with the paddle that it is flying towards.
func (b *ball) fly(tick gameloop.Tick) (arrived bool) {
	at, goal := b.at.Current, b.towards.at.Current.X
	at = point{at.X + min(max(goal-at.X, -2), 2), at.Y + b.climb}
	if at.Y < 0 && b.climb < 0 || at.Y > height && b.climb > 0 {
		b.climb = -b.climb
	}
	b.at.Set(tick, at)
	return at.X == goal
}
