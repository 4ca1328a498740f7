package main

import (
	"errors"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/replay"
)

// A run is one attempt, and the ghost of the one before.
type run struct {
	world, ghost   world
	inputs, ghosts []controls // of each tick so far, and of the ghost's
}

type save struct {
	run      run
	nextTick int64
}

// restart begins a run. The last one becomes its ghost.
func (g *game) restart() error {
	return g.load(save{run: run{world: newWorld(), ghost: newWorld(), ghosts: g.inputs}})
}

// load goes on from a save.
func (g *game) load(saved save) error {
	saved.run.inputs = slices.Clone(saved.run.inputs)
	g.run, g.menu = saved.run, nil // A run has the world.
	g.loop.Resume()
	return errors.Join(g.loop.Restart(saved.nextTick), replay.RecordLoad(g.recorder, &g.world))
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	c := controls{Run: in.Keys.Down(ebiten.KeyRight), Jump: in.Keys.Pressed(ebiten.KeySpace), Strike: in.Keys.Pressed(ebiten.KeyX)}
	err := g.recorder.Record(tick, &c)
	g.world.step(tick, c)

	g.inputs = append(g.inputs, c)
	if tick.Index < int64(len(g.ghosts)) {
		g.ghost.step(tick, g.ghosts[tick.Index])
	}

	if g.world.Struck && g.effects {
		g.loop.HitStop(100 * time.Millisecond)
		err = errors.Join(err, g.loop.SlowMotion(0.3, 600*time.Millisecond))
	}
	if g.world.Over {
		g.open(g.titleMenu())
	}
	return err
}
