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
	var drawn time.Duration
	drawNotes := func(at time.Duration) { drawn = at - clock.Now() }

	song := audiosync.NewSong(loop)
	for frame := range frames {
		song.Follow(music.Position())
		for range loop.Ticks() {
		}
		drawNotes(frame.Time)
	}
	fmt.Println(drawn.Round(4 * time.Millisecond))
	// Output: 5s
}
