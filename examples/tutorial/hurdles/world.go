package main

import "github.com/gameloop-go/gameloop"

const runnerX, size = 60, 20

type world struct {
	height, hurdle gameloop.Motion[float64]
	rising         float64 // pixels a second
	score          int
}

func (w *world) step(tick gameloop.Tick, jump bool) {
	seconds := tick.Delta.Seconds()
	if jump && w.height.Current == 0 {
		w.rising = 300
	}
	w.rising -= float64(800 * seconds)
	w.height.Set(tick, max(w.height.Current+float64(w.rising*seconds), 0))

	w.hurdle.Set(tick, w.hurdle.Current-float64(160*seconds))
	switch x := w.hurdle.Current; {
	case x > runnerX-size && x < runnerX+size && w.height.Current < size:
		w.score = 0
		w.hurdle.Teleport(320)
	case x < -size:
		w.score++
		w.hurdle.Teleport(320)
	}
}
