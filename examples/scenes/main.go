// Scenes is a small action game with all that goes round one: menus, settings, a pause,
// hit-stop, slow motion, a quick-save and a ghost of the last run. With -record FILE it
// records a replay. It stops while its window is unfocused, and runs on while that is minimized.
package main

import (
	"context"
	"errors"
	"flag"
	"log"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/replay"
)

type game struct {
	run
	loop     *gameloop.Loop
	recorder *replay.Recorder[controls] // or nil
	saved    *save                      // or nil
	menu     *menu                      // nil in play
	effects  bool
	title    string
}

func newGame(loop *gameloop.Loop) *game {
	g := &game{run: run{world: newWorld()}, loop: loop, effects: true}
	g.open(g.titleMenu())
	return g
}

func main() {
	path := flag.String("record", "", "write a replay to this `file`")
	flag.Parse()
	if err := play(*path); err != nil {
		log.Fatal(err)
	}
}

func play(path string) (err error) {
	loop, err := gameloop.New(gameloop.Config{})
	if err != nil {
		return err
	}
	g := newGame(loop)
	if path != "" {
		if g.recorder, err = replay.Create[controls](path, replay.Header{}); err != nil {
			return err
		}
	}
	defer func() { err = errors.Join(err, g.recorder.Close()) }()
	return ebitenloop.Run(context.Background(), loop, g, ebitenloop.Config{Unfocused: gameloop.BackgroundPause, Hidden: gameloop.BackgroundTick})
}
