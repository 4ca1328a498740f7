package looptest_test

import (
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func ExampleClock_Run() {
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	for range clock.Run(loop, time.Hour) {
		for range loop.Ticks() {
			clock.Advance(2 * time.Millisecond) // What the tick would cost.
		}
	}
	fmt.Println(loop.Stats().Ticks)
	// Output: 216000
}

func ExampleDisplay() {
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{VSync: true, Clock: clock})
	screen, _ := looptest.NewDisplay(clock, looptest.DisplayConfig{Rate: gameloop.Hz(165), Jitter: time.Millisecond})
	for frame := range clock.Run(loop, time.Minute) {
		for range loop.Ticks() {
		}
		screen.Present(frame.Time) // Without interpolation, pass the last tick's Time.
	}
	fmt.Println(screen.AnimationError(95) < 10*time.Microsecond)
	// Output: true
}

func ExampleReadRecording() {
	file := strings.NewReader(`GameloopFormat,TimeInSeconds,MsBetweenPresents,MsInTicks,MsInDraw,MsInWait,MsLate,MsDropped,MsGCCPU,RowsLost,Last
1,0.02,20,0,20,0,0,0,0,0,0
1,0.52,500,0,500,0,0,250,0,0,1
`)
	recording, err := looptest.ReadRecording(file)
	if err != nil {
		log.Fatal(err)
	}
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{FrameRate: gameloop.Unlimited, Clock: clock})
	for frame := range clock.Replay(loop, recording.FrameTimes) {
		for range loop.Ticks() {
		}
		if frame.Dropped > 0 {
			fmt.Println("frame", frame.Index, "dropped", frame.Dropped)
		}
	}
	// Output: frame 2 dropped 250ms
}
