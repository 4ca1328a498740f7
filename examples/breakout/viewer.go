package main

import (
	"fmt"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/replay"
)

const timelineY = height - 8

// A viewer plays a replay, with a timeline to drag.
type viewer struct {
	loop       *gameloop.Loop
	scrubber   *replay.Scrubber[ebitenloop.Input, world]
	first, end int64
	dragging   bool
	touched    bool // so the window stays at the end
}

func openViewer(path string, loop *gameloop.Loop, game *simulation) (*viewer, error) {
	player, err := replay.Open[ebitenloop.Input](path)
	if err != nil {
		return nil, err
	}
	scrubber, err := replay.NewScrubber(player, game, 300) // It keeps at most 300 saves.
	if err != nil {
		return nil, err
	}
	for _, warning := range player.Warnings() {
		log.Print(warning)
	}
	v := &viewer{loop: loop, scrubber: scrubber, first: player.Header().FirstTick, end: player.EndTick()}
	return v, loop.SetTickRate(player.Header().Rate)
}

func (v *viewer) play() error {
	if v.scrubber.NextTick() == v.end && !v.touched {
		return ebiten.Termination
	}
	return v.scrubber.SeekTick(v.scrubber.NextTick() + 1)
}

func (v *viewer) steer(in *ebitenloop.FrameInput) error {
	x, y := in.CursorPosition()
	v.dragging = in.Mouse.Pressed(ebiten.MouseButtonLeft) && y > timelineY-16 || v.dragging && in.Mouse.Down(ebiten.MouseButtonLeft)
	to := v.scrubber.NextTick()
	switch {
	case v.dragging:
		to = v.first + (v.end-v.first)*int64(x)/(width-1)
	case in.Keys.Pressed(ebiten.KeyLeft):
		to--
	case in.Keys.Pressed(ebiten.KeyRight):
		to++
	default:
		return nil
	}
	v.touched = true
	v.loop.Pause()
	return v.scrubber.SeekTick(to)
}

// still reports whether the world stands at one tick, and so has nothing to interpolate.
func (v *viewer) still() bool { return v.loop.Paused() || v.scrubber.NextTick() == v.end }

func (v *viewer) draw(screen *ebiten.Image) {
	played := v.scrubber.NextTick() - v.first
	x := width * float32(played) / float32(max(v.end-v.first, 1))
	vector.FillRect(screen, 0, timelineY, width, 4, color.RGBA{R: 60, G: 68, B: 84, A: 255}, false)
	vector.FillRect(screen, 0, timelineY, x, 4, rowColors[3], false)
	vector.FillRect(screen, min(max(x-2, 0), width-4), timelineY-3, 4, 10, color.White, false)
	label := fmt.Sprintf("tick %d of %d", played, v.end-v.first)
	ebitenutil.DebugPrintAt(screen, label, width-4-6*len(label), 4)
}
