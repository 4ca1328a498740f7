package record_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/record"
)

func Example() {
	path := filepath.Join(os.TempDir(), fmt.Sprint("run-", os.Getpid(), ".csv"))
	loop, _ := gameloop.New(gameloop.Config{Clock: new(looptest.Clock)})
	ctx, quit := context.WithCancel(context.Background())
	think, draw := quit, func() {}

	play := func() error {
		recorder, err := record.Create(path, loop, "ai", "render")
		if err != nil {
			return err
		}
		for range loop.Frames(ctx) {
			for range loop.Ticks() {
				recorder.Begin("ai")
				think()
			}
			recorder.Begin("render")
			draw()
			recorder.End()
		}
		return recorder.Close()
	}
	fmt.Println(play(), os.Remove(path))
	// Output: <nil> <nil>
}

func ExampleRecorder_SampleHitches() {
	path := filepath.Join(os.TempDir(), fmt.Sprint("hitches-", os.Getpid(), ".csv"))
	loop, _ := gameloop.New(gameloop.Config{})
	play := func() (err error) {
		recorder, err := record.Create(path, loop)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, recorder.Close()) }()
		if err := recorder.SampleHitches(); err != nil {
			return err
		}
		recorder.Mark("boss spawned")
		_, err = loop.Next(context.Background())
		return err
	}
	fmt.Println(play(), os.Remove(path))
	// Output: <nil> <nil>
}
