package gameloop_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

type scene struct{ played time.Duration }

func (s *scene) Update(delta time.Duration) { s.played += delta }
func (*scene) Draw(float64)                 {}

func Example() {
	var world scene
	ctx, quit := context.WithCancel(context.Background())
	defer quit()
	pollInput := func() {
		if world.played > 50*time.Millisecond {
			quit()
		}
	}
	play := func() error {
		loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(60), FrameRate: gameloop.Hz(144)})
		if err != nil {
			return err
		}
		for frame := range loop.Frames(ctx) {
			pollInput()
			for tick := range loop.Ticks() {
				world.Update(tick.Delta)
			}
			world.Draw(frame.Alpha)
		}
		return nil
	}
	fmt.Println(play(), world.played > 0)
	// Output: <nil> true
}

// forFrames returns a loop on virtual time, and a context that ends after so many frames.
func forFrames(frames int64, config gameloop.Config) (context.Context, *gameloop.Loop) {
	config.Clock = new(looptest.Clock)
	loop, err := gameloop.New(config)
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	loop.Observe(func(finished gameloop.Timing) {
		if finished.Index+2 == frames {
			cancel(nil)
		}
	})
	return ctx, loop
}

func ExampleMotion() {
	const speed = 100
	ctx, loop := forFrames(9, gameloop.Config{TickRate: gameloop.Hz(10), FrameRate: gameloop.Hz(40)})
	draw := func(x float64) { fmt.Print(x, " ") }

	var x gameloop.Motion[float64]
	for frame := range loop.Frames(ctx) {
		for tick := range loop.Ticks() {
			x.Set(tick, x.Current+speed*tick.Delta.Seconds())
		}
		draw(x.At(frame))
	}
	// Output: 0 0 0 0 0 2.5 5 7.5 10
}

func ExampleRepeat() {
	ctx, loop := forFrames(61, gameloop.Config{})
	enemies := 0

	spawner := gameloop.Repeat(250 * time.Millisecond)
	for range loop.Frames(ctx) {
		for tick := range loop.Ticks() {
			enemies += spawner.Advance(tick)
		}
	}
	fmt.Println(enemies, "enemies in a second")
	// Output: 4 enemies in a second
}

// A host that owns the outer loop says when each frame begins.
func ExampleLoop_AdvanceTo() {
	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(100), FrameRate: gameloop.Unlimited})
	if err != nil {
		log.Fatal(err)
	}
	for _, now := range []time.Duration{0, 25 * time.Millisecond, time.Hour} {
		frame, _ := loop.AdvanceTo(now)
		ticks := 0
		for range loop.Ticks() {
			ticks++
		}
		fmt.Println(ticks, "ticks, alpha", frame.Alpha, "dropped", frame.Dropped)
	}
	// Output:
	// 0 ticks, alpha 0 dropped 0s
	// 2 ticks, alpha 0.5 dropped 0s
	// 25 ticks, alpha 0.5 dropped 59m59.725s
}

func ExampleParseRate() {
	for _, text := range []string{"59,94", "20ms", "60000/1001"} {
		fmt.Println(gameloop.ParseRate(text))
	}
	// Output:
	// 59.94 Hz <nil>
	// 50 Hz <nil>
	// 60000/1001 Hz <nil>
}

// An exclusive loop keeps a P, so add one for it.
func ExamplePrecision_exclusive() {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	loop, err := gameloop.New(gameloop.Config{Precision: gameloop.Exclusive})
	if err != nil {
		log.Fatal(err)
	}
	for frame := range loop.Frames(context.Background()) {
		if frame.Time > time.Second {
			break
		}
	}
}

func ExampleLoop_SetTickBudget() {
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	err := errors.Join(loop.SetSpeed(1000), loop.SetTickBudget(12*time.Millisecond))
	for range clock.Run(loop, time.Second) {
		for range loop.Ticks() {
			clock.Advance(500 * time.Microsecond)
		}
	}
	fmt.Printf("%.0f FPS, %d ticks, %v\n", loop.Stats().FPS, loop.Stats().Ticks, err)
	// Output: 60 FPS, 1440 ticks, <nil>
}
