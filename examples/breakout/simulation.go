package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/record"
)

// A simulation is the world as a gameloop.Simulation, which a replay can scrub.
type simulation struct {
	world   world
	timings *record.Recorder // or nil
}

func (s *simulation) Save(into *world)    { *into = s.world }
func (s *simulation) Restore(from *world) { s.world = *from }
func (s *simulation) Checksum() uint64    { return s.world.checksum() }

func (s *simulation) Update(tick gameloop.Tick, in ebitenloop.Input) {
	s.timings.Begin("input")
	var steer float64
	if in.Keys.Down(ebiten.KeyLeft) {
		steer--
	}
	if in.Keys.Down(ebiten.KeyRight) {
		steer++
	}
	serve := in.Keys.Pressed(ebiten.KeySpace)
	s.world.Autopilot = s.world.Autopilot != in.Keys.Pressed(ebiten.KeyA)

	s.timings.Begin("ai")
	if s.world.Autopilot {
		steer, serve = s.world.chase(), true
	}

	s.timings.Begin("collision")
	s.world.step(tick, steer, serve)
	s.timings.End()
}
