package main

import (
	"fmt"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
)

const width, height, ground, heroX = 320, 240, 190, 80

var (
	green = color.RGBA{R: 79, G: 214, B: 156, A: 255}
	red   = color.RGBA{R: 255, G: 107, B: 107, A: 255}
	grey  = color.RGBA{R: 60, G: 68, B: 84, A: 255}
)

func (*game) Layout(int, int) (int, int) { return width, height }

func (g *game) Draw(screen *ebiten.Image, frame gameloop.Frame) {
	hero := g.world.Hero.At(frame)
	box := func(at point, c color.Color) {
		vector.FillRect(screen, float32(heroX+at.X-hero.X), float32(ground-size-at.Y), size, size, c, false)
	}
	screen.Fill(color.RGBA{R: 16, G: 20, B: 28, A: 255})
	vector.FillRect(screen, 0, ground, width, 2, grey, false)
	if len(g.ghosts) > 0 {
		box(g.ghost.Hero.At(frame), grey)
	}
	box(point{X: g.world.Block}, red)
	box(point{X: g.world.Block + spacing}, red)
	box(hero, green)

	ready := g.world.Cooldown.Progress()
	vector.FillRect(screen, width-64, 8, 60, 6, grey, false)
	vector.FillRect(screen, width-64, 8, float32(60*ready), 6, green, false)
	ebitenutil.DebugPrintAt(screen, fmt.Sprint("Score ", g.world.Score), 4, 2)
	ebitenutil.DebugPrintAt(screen, "Right runs, Space jumps, X strikes\nF5 saves, F9 loads, Escape pauses", 4, ground+10)
	if g.menu != nil {
		g.menu.draw(screen)
	}
}

func (m *menu) draw(screen *ebiten.Image) {
	x := 110 + int(width*math.Exp(-12*m.age.Seconds())) // It slides in.
	vector.FillRect(screen, float32(x-20), 34, 140, float32(34+16*len(m.items)), grey, false)
	ebitenutil.DebugPrintAt(screen, m.title, x, 40)
	for i, item := range m.items {
		ebitenutil.DebugPrintAt(screen, item.label, x, 62+16*i)
	}
	vector.FillCircle(screen, float32(x-10)+2*float32(math.Sin(6*m.age.Seconds())), float32(70+16*m.chosen), 3, green, true)
}

func (g *game) showTitle(frame gameloop.Frame) {
	scene := "Playing"
	if g.menu != nil {
		scene = g.menu.title
	}
	if title := fmt.Sprintf("scenes: %s, second %d", scene, int(frame.Time.Seconds())); title != g.title {
		g.title = title
		ebiten.SetWindowTitle(title)
	}
}
