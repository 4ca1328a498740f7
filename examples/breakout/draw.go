package main

import (
	"fmt"
	"image/color"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
)

var rowColors = [rows]color.RGBA{{255, 107, 107, 255}, {255, 194, 75, 255}, {79, 214, 156, 255}, {90, 169, 255, 255}, {177, 140, 255, 255}}

func (w *world) draw(screen *ebiten.Image, frame gameloop.Frame) {
	screen.Fill(color.RGBA{R: 16, G: 20, B: 28, A: 255})
	for row := range w.Broken {
		for column, broken := range w.Broken[row] {
			if !broken {
				x, y := float32(column*brickWidth), float32(bricksTop+row*brickHeight)
				vector.FillRect(screen, x+1, y+1, brickWidth-2, brickHeight-2, rowColors[row], false)
			}
		}
	}
	vector.FillRect(screen, float32(w.Paddle.At(frame))-paddleWidth/2, paddleY, paddleWidth, 5, color.White, false)
	vector.FillRect(screen, float32(w.X.At(frame))-2, float32(w.Y.At(frame))-2, 4, 4, color.White, false)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("Score %d   Lives %d", w.Score, w.Lives), 4, 4)
	switch {
	case w.Lives == 0:
		ebitenutil.DebugPrintAt(screen, "Game over. Space plays again.", 74, 150)
	case w.over():
		ebitenutil.DebugPrintAt(screen, "You won! Space plays again.", 80, 150)
	case w.Speed == 0:
		ebitenutil.DebugPrintAt(screen, "Arrows move, Space serves, A autoplay, P pause", 22, 150)
		ebitenutil.DebugPrintAt(screen, "F5 saves, F9 restores", 97, 166)
	}
}

// drawPaused bobs on real time, which a pause does not stop.
func drawPaused(screen *ebiten.Image, realTime time.Duration) {
	ebitenutil.DebugPrintAt(screen, "PAUSED", width/2-18, 115+int(4*math.Sin(4*realTime.Seconds())))
}
