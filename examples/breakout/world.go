package main

import (
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	width, height           = 320, 240
	columns, rows           = 10, 5
	brickWidth, brickHeight = width / columns, 10
	bricksTop               = 30
	paddleY, paddleWidth    = height - 20, 48
	paddleSpeed             = 240 // pixels a second, like the ball's
)

type world struct {
	paddle, x, y gameloop.Interpolated
	heading      float64 // of the ball, clockwise from straight up
	speed        float64 // zero until it is served
	faster       gameloop.Timer
	broken       [rows][columns]bool
	score, lives int
}

func newWorld() world {
	w := world{lives: 3, faster: gameloop.Repeat(5 * time.Second)}
	w.paddle.Teleport(width / 2)
	w.holdBall()
	return w
}

func (w *world) over() bool { return w.lives == 0 || w.score == rows*columns }

// holdBall teleports, so that the ball is not drawn flying back to the paddle.
func (w *world) holdBall() {
	w.speed = 0
	w.x.Teleport(w.paddle.Current)
	w.y.Teleport(paddleY - 3)
}

// chase is the computer player. It meets the ball off centre, to vary the angle.
func (w *world) chase() float64 {
	aim := w.x.Current + 12*math.Sin(float64(w.score)+w.speed)
	return min(max((aim-w.paddle.Current)/4, -1), 1)
}

func (w *world) step(tick gameloop.Tick, steer float64, serve bool) {
	seconds := tick.Delta.Seconds()
	w.paddle.Set(min(max(w.paddle.Current+steer*paddleSpeed*seconds, paddleWidth/2), width-paddleWidth/2))
	switch {
	case w.speed > 0:
		w.speed = min(w.speed+5*float64(w.faster.Advance(tick)), paddleSpeed)
		w.fly(w.speed * seconds)
	case serve && w.over():
		*w = newWorld()
	case serve:
		w.speed, w.heading = 140, 0.5
	default:
		w.x.Set(w.paddle.Current)
	}
}

// fly moves along one axis at a time, so each bounce knows which way it hit.
func (w *world) fly(distance float64) {
	x, y := w.x.Current, w.y.Current
	dx, dy := distance*math.Sin(w.heading), -distance*math.Cos(w.heading)
	if x+dx < 0 || x+dx >= width || w.hitBrick(x+dx, y) {
		w.heading, dx = -w.heading, 0
	}
	offCentre := (x - w.paddle.Current) / (paddleWidth/2 + 2)
	switch {
	case y+dy < 0 || w.hitBrick(x+dx, y+dy):
		w.heading, dy = math.Pi-w.heading, 0
	case y < paddleY && y+dy >= paddleY && math.Abs(offCentre) <= 1:
		w.heading, dy = offCentre, 0
	}
	w.x.Set(x + dx)
	w.y.Set(y + dy)
	if y > height {
		w.lives--
	}
	if y > height || w.over() {
		w.holdBall()
	}
}

func (w *world) hitBrick(x, y float64) bool {
	row, column := int(math.Floor((y-bricksTop)/brickHeight)), int(x/brickWidth)
	if row < 0 || row >= rows || w.broken[row][column] {
		return false
	}
	w.broken[row][column] = true
	w.score++
	return true
}
