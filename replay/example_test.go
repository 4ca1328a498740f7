package replay_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/replay"
)

type Controls struct {
	Steer int
	Jump  bool
}

type World struct{ X int }

func (w *World) Update(_ gameloop.Tick, in *Controls) { w.X += in.Steer }
func (w *World) Checksum() uint64                     { return uint64(w.X) }

func record(file *bytes.Buffer) error {
	clock, world := new(looptest.Clock), new(World)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	frames := clock.Run(loop, time.Minute)
	readControls := func(tick gameloop.Tick) Controls { return Controls{Steer: int(tick.Index / 100 % 3)} }

	header := replay.Header{Rate: loop.TickRate(), FirstTick: loop.NextTick(), Game: map[string]string{"seed": "42"}}
	recorder, err := replay.NewRecorder[Controls](file, header) // or replay.Create, with a path
	if err != nil {
		return err
	}
	var in Controls
	for range frames {
		for tick := range loop.Ticks() {
			in = readControls(tick)
			if err := recorder.Record(tick, &in); err != nil {
				log.Print(err)
			}
			world.Update(tick, &in)
			recorder.RecordChecksum(world.Checksum())
		}
	}
	return recorder.Close()
}

func play(file *bytes.Buffer, world *World) error {
	player, err := replay.NewPlayer[Controls](file) // or replay.Open
	if err != nil {
		return err
	}
	for _, warning := range player.Warnings() {
		log.Print(warning)
	}
	for tick, in := range player.Ticks() {
		world.Update(tick, in)
		if err := player.Check(tick, world.Checksum()); err != nil {
			return err // It names the first tick that differs.
		}
	}
	return player.Err()
}

func Example() {
	var file bytes.Buffer
	var world World
	fmt.Println(record(&file), play(&file, &world))
	fmt.Println(world.X)
	// Output:
	// <nil> <nil>
	// 3600
}
