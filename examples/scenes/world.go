package main

import (
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	runSpeed, jumpSpeed, gravity = 120, 280, 800 // in pixels and seconds
	size, reach, spacing         = 16, 30, 170
)

type point struct{ X, Y float64 }

// controls are all that the world hears of the player.
type controls struct{ Run, Jump, Strike bool }

// A world is a hero, who runs at a row of blocks and jumps or strikes them. It is plain data, so a copy is a save.
type world struct {
	Hero     gameloop.Motion[point]
	Rising   float64
	Jumping  gameloop.Timer // runs while a press of jump waits for the ground
	Cooldown gameloop.Timer
	Block    float64 // where the next one is
	Score    int
	Struck   bool // in the last tick
	Over     bool
}

func newWorld() world { return world{Block: spacing} }

func (w *world) step(tick gameloop.Tick, in controls) {
	if w.Struck = false; w.Over {
		return
	}
	hero, seconds := w.Hero.Current, tick.Delta.Seconds()

	w.Jumping.Advance(tick)
	if in.Jump {
		w.Jumping = gameloop.After(120 * time.Millisecond)
	}
	if w.Jumping.Running && hero.Y == 0 {
		w.Rising, w.Jumping = jumpSpeed, gameloop.Timer{}
	}

	w.Cooldown.Advance(tick)
	if in.Strike && !w.Cooldown.Running {
		w.Cooldown = gameloop.After(2 * time.Second)
		w.Struck = w.Block > hero.X && w.Block-hero.X < size+reach
	}

	if hero.Y > 0 || w.Rising > 0 {
		w.Rising -= float64(gravity * seconds)
		hero.Y = max(hero.Y+float64(w.Rising*seconds), 0)
	}
	if in.Run {
		hero.X += float64(runSpeed * seconds)
	}
	w.Hero.Set(tick, hero)

	if w.Struck || hero.X > w.Block+size {
		w.Block, w.Score = w.Block+spacing, w.Score+1
	}
	w.Over = hero.X+size > w.Block && hero.Y < size
}
