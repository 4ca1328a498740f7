package main

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/replay"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) (*game, *ebitenloop.Driver) {
	t.Helper()
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	g := newGame(loop)
	driver, err := ebitenloop.NewDriver(loop, clock, g, ebitenloop.Config{})
	must(t, err)
	return g, driver
}

func TestTheMenusSpaceMakesNoJump(t *testing.T) {
	g, driver := start(t)
	driver.Press(ebiten.KeySpace, ebiten.KeyRight)
	must(t, driver.Run(200*time.Millisecond))
	if hero := g.world.Hero.Current; g.menu != nil || hero.X == 0 || hero.Y != 0 {
		t.Errorf("the hero is at %v", hero)
	}
}

func TestAnEarlyJumpWaitsForTheGround(t *testing.T) {
	for wait, want := range map[time.Duration]bool{400 * time.Millisecond: false, 600 * time.Millisecond: true} {
		g, driver := start(t)
		must(t, driver.Tap(ebiten.KeySpace), driver.Run(time.Second), driver.Tap(ebiten.KeySpace), driver.Run(wait), driver.Tap(ebiten.KeySpace))
		if must(t, driver.Run(900*time.Millisecond-wait)); g.world.Hero.Current.Y > 0 != want {
			t.Errorf("after %v the hero is at %v", wait, g.world.Hero.Current)
		}
	}
}

// strike runs at the first block and strikes it.
func strike(t *testing.T, g *game, driver *ebitenloop.Driver) {
	t.Helper()
	for driver.Press(ebiten.KeyRight); g.world.Block-g.world.Hero.Current.X > reach; {
		must(t, driver.Run(0))
	}
	must(t, driver.Tap(ebiten.KeyX))
}

func TestEffectsCanBeTurnedOff(t *testing.T) {
	var ticks [2]int
	for i, keys := range [][]ebiten.Key{{}, {ebiten.KeyDown, ebiten.KeySpace, ebiten.KeyDown, ebiten.KeySpace, ebiten.KeyEscape, ebiten.KeyUp}} {
		g, driver := start(t)
		for _, key := range append(keys, ebiten.KeySpace) {
			must(t, driver.Tap(key))
		}
		strike(t, g, driver)
		must(t, driver.Run(time.Second))
		ticks[i] = len(g.inputs)
	}
	// The hit-stop costs 100 ms, and the slow motion 420.
	if lost := ticks[1] - ticks[0]; lost < 30 || lost > 33 {
		t.Errorf("the effects cost %d ticks", lost)
	}
}

// A viewer is the world as a gameloop.Simulation.
type viewer struct{ world }

func (v *viewer) Update(tick gameloop.Tick, in controls) { v.step(tick, in) }
func (v *viewer) Save(into *world)                       { *into = v.world }
func (v *viewer) Restore(from *world)                    { v.world = *from }
func (v *viewer) Checksum() uint64                       { return uint64(v.Score) }

func TestTheGhostAndTheReplayGoThroughPausesAndLoads(t *testing.T) {
	var file bytes.Buffer
	g, driver := start(t)
	driver.Refresh, driver.Screen = gameloop.Hz(144), ebiten.NewImage(width, height)
	g.recorder, _ = replay.NewRecorder[controls](&file, replay.Header{})
	must(t, driver.Tap(ebiten.KeySpace), driver.Run(100*time.Millisecond), driver.Tap(ebiten.KeyF5))
	for range 2 {
		strike(t, g, driver)
		must(t, driver.Tap(ebiten.KeyEscape), driver.Run(time.Second), driver.Tap(ebiten.KeyEscape), driver.Run(time.Second), driver.Tap(ebiten.KeyF9))
	}
	strike(t, g, driver)
	must(t, driver.Run(3*time.Second))
	first := g.world
	driver.Release(ebiten.KeyRight)
	must(t, driver.Tap(ebiten.KeySpace), driver.Run(5*time.Second), g.recorder.Close())
	if !first.Over || first.Score != 1 || g.ghost != first {
		t.Errorf("the run ended in %+v, and its ghost in %+v", first, g.ghost)
	}

	player, err := replay.NewPlayer[controls](&file)
	must(t, err)
	v := &viewer{newWorld()}
	scrubber, err := replay.NewScrubber(player, v, 3)
	if must(t, err, scrubber.SeekTick(player.EndTick())); v.world != g.world {
		t.Errorf("the game is in %+v, and its replay in %+v", g.world, v.world)
	}
}
