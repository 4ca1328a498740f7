// Metronome plays a click every half second with Ebitengine's player, and follows it as a song. For each
// beat that game time passes it prints when that was on the wall clock, in nanoseconds.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/audiosync"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

const sampleRate, sampleBytes, beat = 48000, 4, time.Second / 2

type game struct {
	song   *audiosync.Song
	player *audio.Player
	last   time.Duration
}

func (g *game) UpdateFrame(frame gameloop.Frame) error {
	g.song.Follow(g.player.Position())
	if frame.Time < g.last && g.last > 2*time.Second {
		return fmt.Errorf("game time went from %v to %v", g.last, frame.Time)
	}
	if frame.Time/beat > g.last/beat {
		fmt.Println(time.Now().Add(-frame.Time % beat).UnixNano())
	}
	g.last = frame.Time
	return nil
}

func (*game) Update(gameloop.Tick, *ebitenloop.Input) error { return nil }
func (*game) Draw(*ebiten.Image, gameloop.Frame)            {}
func (*game) Layout(int, int) (int, int)                    { return 64, 64 }

func main() {
	offset := flag.Duration("offset", 0, "the song's")
	flag.Parse()
	sound := make([]byte, 120*sampleRate*sampleBytes)
	for at := 0; at < len(sound); at += sampleRate / 2 * sampleBytes {
		for i := range 200 {
			sound[at+i] = 0x40
		}
	}
	loop, _ := gameloop.New(gameloop.Config{FrameRate: gameloop.Hz(120)})
	g := &game{song: audiosync.NewSong(loop), player: audio.NewContext(sampleRate).NewPlayerFromBytes(sound)}
	g.song.Offset = *offset
	g.player.Play()
	ebiten.SetWindowTitle("metronome")
	ebiten.SetWindowSize(128, 128)
	ebiten.SetVsyncEnabled(false)
	if err := ebitenloop.Run(context.Background(), loop, g, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
}
