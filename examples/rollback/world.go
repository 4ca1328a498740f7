package main

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/rollback"
)

const (
	width, height         = 320, 240
	paddleX, paddleHeight = 12, 40
	up, down              = 0, 1 // the buttons
)

// A world is all of the state. It has only integers, so every machine agrees on it.
type world struct {
	Paddles, Scores [2]int32
	X, Y, DX, DY    int32
}

func (w *world) Save(into *world)    { *into = *w }
func (w *world) Restore(from *world) { *w = *from }

func (w *world) Checksum() uint64 {
	data, _ := binary.Append(nil, binary.LittleEndian, w) // Every field has a fixed size.
	return uint64(crc32.ChecksumIEEE(data))
}

func (w *world) Update(_ gameloop.Tick, in rollback.Inputs[rollback.Buttons]) {
	for i, player := range in.Players {
		if player.Now.Down(up) {
			w.Paddles[i] = max(w.Paddles[i]-3, paddleHeight/2)
		}
		if player.Now.Down(down) {
			w.Paddles[i] = min(w.Paddles[i]+3, height-paddleHeight/2)
		}
	}
	if w.X, w.Y = w.X+w.DX, w.Y+w.DY; w.Y < 0 && w.DY < 0 || w.Y > height && w.DY > 0 {
		w.DY = -w.DY
	}
	side := w.X * 2 / (width + 1)
	switch off := w.Y - w.Paddles[side]; {
	case w.X > paddleX && w.X < width-paddleX:
	case max(off, -off) <= paddleHeight/2:
		w.DX, w.DY = -w.DX, off/7
	default:
		w.Scores[1-side]++
		w.X, w.Y, w.DX, w.DY = width/2, height/2, -w.DX, 1
	}
}
