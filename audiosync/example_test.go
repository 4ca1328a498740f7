package audiosync_test

import (
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/audiosync"
	"github.com/gameloop-go/gameloop/looptest"
)

// A coarsePlayer began its song 5 s before the loop, and tells its position in steps of 23 ms.
type coarsePlayer struct{ clock gameloop.Clock }

func (p coarsePlayer) Position() time.Duration {
	return (p.clock.Now() + 5*time.Second).Truncate(23 * time.Millisecond)
}

func ExampleSong() {
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	frames, music := clock.Run(loop, time.Minute), coarsePlayer{clock}
	const outputDelay = 72 * time.Millisecond
	var drawn time.Duration
	drawNotes := func(at time.Duration) { drawn = at - clock.Now() }

	song := audiosync.NewSong(loop)
	song.Offset = outputDelay
	for frame := range frames {
		song.Follow(music.Position())
		for range loop.Ticks() {
		}
		drawNotes(frame.Time)
	}
	fmt.Println(drawn.Round(4 * time.Millisecond))
	// Output: 4.928s
}

func ExampleCalibration() {
	loop, _ := gameloop.New(gameloop.Config{})
	song := audiosync.NewSong(loop)
	var ticksWithATap []gameloop.Tick
	for beat := range int64(10) {
		ticksWithATap = append(ticksWithATap, gameloop.Hz(100).Tick(50*beat+6))
	}

	calibration := audiosync.NewCalibration(time.Second / 2)
	for _, tick := range ticksWithATap {
		calibration.Tap(tick.Time)
	}
	if late, ok := calibration.Late(); ok {
		song.Offset += late
	}
	fmt.Println(song.Offset)
	// Output: 70ms
}
