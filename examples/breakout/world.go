package main

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/portable"
)

const (
	width, height           = 320, 240
	columns, rows           = 10, 5
	brickWidth, brickHeight = width / columns, 10
	bricksTop               = 30
	paddleY, paddleWidth    = height - 20, 48
	paddleSpeed             = 240 // pixels a second, like the ball's
)

// A world is all of the game's state. It is plain data, so a copy is a save.
type world struct {
	Paddle, X, Y gameloop.Motion[float64]
	Heading      float64 // of the ball, clockwise from straight up
	Speed        float64 // zero until it is served
	Faster       gameloop.Timer
	Broken       [rows][columns]bool
	Score, Lives int32
	Autopilot    bool
}

func newWorld() world {
	w := world{Lives: 3, Faster: gameloop.Repeat(5 * time.Second)}
	w.Paddle.Teleport(width / 2)
	w.holdBall()
	return w
}

func (w *world) checksum() uint64 {
	hash := fnv.New64a()
	_ = binary.Write(hash, binary.LittleEndian, w) // Every field has a fixed size.
	return hash.Sum64()
}

func (w *world) over() bool { return w.Lives == 0 || w.Score == rows*columns }

// holdBall teleports, so that the ball is not drawn flying back to the paddle.
func (w *world) holdBall() {
	w.Speed = 0
	w.X.Teleport(w.Paddle.Current)
	w.Y.Teleport(paddleY - 3)
}

// chase is the computer player. It meets the ball off centre, to vary the angle.
func (w *world) chase() float64 {
	aim := w.X.Current + float64(12*portable.Sin(float64(w.Score)+w.Speed))
	return min(max((aim-w.Paddle.Current)/4, -1), 1)
}

func (w *world) step(tick gameloop.Tick, steer float64, serve bool) {
	seconds := tick.Delta.Seconds()
	w.Paddle.Set(tick, min(max(w.Paddle.Current+float64(steer*paddleSpeed*seconds), paddleWidth/2), width-paddleWidth/2))
	switch {
	case w.Speed > 0:
		w.Speed = min(w.Speed+float64(5*float64(w.Faster.Advance(tick))), paddleSpeed)
		w.fly(tick, w.Speed*seconds)
	case serve && w.over():
		autopilot := w.Autopilot
		*w = newWorld()
		w.Autopilot = autopilot
	case serve:
		w.Speed, w.Heading = 140, 0.5
	default:
		w.X.Set(tick, w.Paddle.Current)
	}
}

// fly moves along one axis at a time, so each bounce knows which way it hit.
func (w *world) fly(tick gameloop.Tick, distance float64) {
	x, y := w.X.Current, w.Y.Current
	dx, dy := float64(distance*portable.Sin(w.Heading)), float64(-distance*portable.Cos(w.Heading))
	if x+dx < 0 || x+dx >= width || w.hitBrick(x+dx, y) {
		w.Heading, dx = -w.Heading, 0
	}
	offCentre := (x - w.Paddle.Current) / (paddleWidth/2 + 2)
	switch {
	case y+dy < 0 || w.hitBrick(x+dx, y+dy):
		w.Heading, dy = math.Pi-w.Heading, 0
	case y < paddleY && y+dy >= paddleY && math.Abs(offCentre) <= 1:
		w.Heading, dy = offCentre, 0
	}
	w.X.Set(tick, x+dx)
	w.Y.Set(tick, y+dy)
	if y > height {
		w.Lives--
	}
	if y > height || w.over() {
		w.holdBall()
	}
}

func (w *world) hitBrick(x, y float64) bool {
	row, column := int(math.Floor((y-bricksTop)/brickHeight)), int(x/brickWidth)
	if row < 0 || row >= rows || w.Broken[row][column] {
		return false
	}
	w.Broken[row][column] = true
	w.Score++
	return true
}
