package main

const (
	width, height = 320, 240
	paddleHeight  = 40
	paddleX       = 12 // from either side
	paddleSpeed   = 3  // pixels a tick
)

// A world is all of the state. It has only integers, so every machine agrees on it.
type world struct {
	Paddles, Scores [2]int32
	X, Y, DX, DY    int32
}

func newWorld() world {
	return world{Paddles: [2]int32{height / 2, height / 2}, X: width / 2, Y: height / 2, DX: 2, DY: 1}
}

// step takes each player's input: -1 for up, 0, or 1 for down.
func (w *world) step(inputs [2]int8) {
	for i, in := range inputs {
		w.Paddles[i] = min(max(w.Paddles[i]+paddleSpeed*int32(min(max(in, -1), 1)), paddleHeight/2), height-paddleHeight/2)
	}
	w.X, w.Y = w.X+w.DX, w.Y+w.DY
	if w.Y < 0 && w.DY < 0 || w.Y > height && w.DY > 0 {
		w.DY = -w.DY
	}
	if w.X > paddleX && w.X < width-paddleX {
		return
	}
	side := w.X * 2 / (width + 1)
	if off := w.Y - w.Paddles[side]; max(off, -off) <= paddleHeight/2 {
		w.DX, w.DY = -w.DX, off/7
	} else {
		w.Scores[1-side]++
		w.X, w.Y, w.DX, w.DY = width/2, height/2, -w.DX, 1
	}
}
