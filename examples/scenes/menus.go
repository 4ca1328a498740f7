package main

import (
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

type menu struct {
	title  string
	items  []item
	chosen int
	back   func() error // what Escape does
	age    time.Duration
}

type item struct {
	label string
	do    func() error
}

// open pauses the game under a menu, and resume takes that away.
func (g *game) open(m *menu) {
	g.menu = m
	g.loop.Pause()
}

func (g *game) resume() error {
	g.menu = nil
	g.loop.Resume()
	return nil
}

func quit() error { return ebiten.Termination }

func (g *game) titleMenu() *menu {
	return &menu{title: "Blocks", back: quit, items: []item{{"Start", g.restart}, {"Settings", g.openSettings}, {"Quit", quit}}}
}

func (g *game) pauseMenu() *menu {
	return &menu{title: "Paused", back: g.resume, items: []item{{"Resume", g.resume}, {"Restart", g.restart}, {"Settings", g.openSettings}, {"Quit", quit}}}
}

func (g *game) openSettings() error {
	from, m := g.menu, &menu{title: "Settings", items: make([]item, 2)}
	label := func() {
		m.items[0].label, m.items[1].label = fmt.Sprint("Speed ", g.loop.Speed()), fmt.Sprint("Effects ", g.effects)
	}
	m.items[0].do = func() error { defer label(); return g.loop.SetSpeed(1.5 - g.loop.Speed()) }
	m.items[1].do = func() error { g.effects = !g.effects; label(); return nil }
	m.back = func() error { g.open(from); return nil }
	label()
	g.open(m)
	return nil
}

// UpdateMenu runs in every frame. A press that it is told of reaches no tick.
func (g *game) UpdateMenu(frame gameloop.Frame, in *ebitenloop.FrameInput) error {
	g.showTitle(frame)
	switch {
	case in.Keys.Pressed(ebiten.KeyF9) && g.saved != nil:
		return g.load(*g.saved)
	case g.menu != nil:
		return g.menu.update(frame, in)
	case in.Keys.Pressed(ebiten.KeyEscape), in.PadPressed(ebiten.StandardGamepadButtonCenterRight):
		g.open(g.pauseMenu())
	case in.Keys.Pressed(ebiten.KeyF5):
		g.saved = &save{g.run, g.loop.NextTick()}
	}
	return nil
}

func (m *menu) update(frame gameloop.Frame, in *ebitenloop.FrameInput) error {
	m.age += frame.SmoothDelta
	stick := in.StickPushed(ebiten.StandardGamepadAxisLeftStickVertical)
	switch {
	case in.Keys.Pressed(ebiten.KeyDown), stick > 0:
		m.chosen = (m.chosen + 1) % len(m.items)
	case in.Keys.Pressed(ebiten.KeyUp), stick < 0:
		m.chosen = (m.chosen + len(m.items) - 1) % len(m.items)
	case in.Keys.Pressed(ebiten.KeySpace), in.PadPressed(ebiten.StandardGamepadButtonRightBottom):
		return m.items[m.chosen].do()
	case in.Keys.Pressed(ebiten.KeyEscape), in.PadPressed(ebiten.StandardGamepadButtonRightRight):
		return m.back()
	}
	return nil
}
