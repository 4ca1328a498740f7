package main

import (
	"encoding/json"
	"os"

	"github.com/gameloop-go/gameloop/replay"
)

// A save has the tick too, since the world's Timer depends on it.
type save struct {
	World    world
	NextTick int64
}

func (g *game) save() error {
	data, err := json.Marshal(save{g.world, g.loop.NextTick()})
	if err != nil {
		return err
	}
	return os.WriteFile(g.saveFile, data, 0o600)
}

func (g *game) restore() error {
	data, err := os.ReadFile(g.saveFile)
	if err != nil {
		return err
	}
	var saved save
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	if err := g.loop.SeekTick(saved.NextTick); err != nil {
		return err
	}
	g.world = saved.World
	return replay.RecordLoad(g.recorder, &g.world)
}
