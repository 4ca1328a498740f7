//go:build !nowindow

package demo

import (
	"fmt"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

const stallLength = 600 * time.Millisecond

var (
	speeds    = []float64{1, 2, 4, 0.25, 0.5}
	tickRates = []gameloop.Rate{gameloop.Hz(20), gameloop.Hz(60), gameloop.Hz(120), gameloop.Hz(5), gameloop.Hz(10)}
	caps      = []gameloop.Rate{gameloop.Hz(60), gameloop.Hz(144), gameloop.Unlimited, gameloop.Hz(15), gameloop.Hz(30)}
	loads     = []time.Duration{0, 8 * time.Millisecond, 25 * time.Millisecond, 70 * time.Millisecond}
)

// A control is a key, what the screen says of it, and what it does.
type control struct {
	key         ebiten.Key
	name, label string
	value       func(w *window) string
	act         func(w *window) error
}

var controls = []control{
	{ebiten.KeySpace, "Space", "pause", nil, (*window).togglePause},
	{ebiten.KeyN, "N", "single step", nil, func(w *window) error { w.loop.Pause(); w.loop.Step(); return nil }},
	{
		ebiten.KeyS, "S", "speed",
		func(w *window) string { return fmt.Sprintf("%g×", w.loop.Speed()) },
		func(w *window) error { return w.loop.SetSpeed(after(speeds, w.loop.Speed())) },
	},
	{
		ebiten.KeyT, "T", "tick rate",
		func(w *window) string { return w.loop.TickRate().String() },
		func(w *window) error { return w.loop.SetTickRate(after(tickRates, w.loop.TickRate())) },
	},
	{
		ebiten.KeyC, "C", "cap",
		func(w *window) string { return w.loop.FrameRate().String() },
		func(w *window) error { return w.loop.SetFrameRate(after(caps, w.loop.FrameRate())) },
	},
	{
		ebiten.KeyF, "F", "step",
		func(w *window) string { return either(w.loop.Variable(), "variable", "fixed") },
		func(w *window) error { w.loop.SetVariable(!w.loop.Variable()); return nil },
	},
	{
		ebiten.KeyV, "V", "vsync",
		func(w *window) string { return either(w.loop.VSync(), "on", "off") },
		func(*window) error { ebiten.SetVsyncEnabled(!ebiten.IsVsyncEnabled()); return nil },
	},
	{
		ebiten.KeyA, "A", "low latency",
		func(w *window) string { return either(w.loop.LowLatency(), "on", "off") },
		func(w *window) error { w.loop.SetLowLatency(!w.loop.LowLatency()); return nil },
	},
	{
		ebiten.KeyD, "D", "on demand",
		func(w *window) string { return either(hook.Of(w.loop).OnDemand(), "on", "off") },
		func(w *window) error { w.loop.SetOnDemand(!hook.Of(w.loop).OnDemand()); return nil },
	},
	{
		ebiten.KeyL, "L", "add load",
		func(w *window) string { return fmt.Sprintf("%d ms", w.load.Milliseconds()) },
		func(w *window) error { w.load = after(loads, w.load); return nil },
	},
	{ebiten.KeyX, "X", "cause a stall", nil, func(w *window) error { w.recorder.Begin("load"); w.burn(stallLength); return nil }},
	{ebiten.KeyH, "H", "plant a hitch", nil, func(w *window) error { w.recorder.Mark("H pressed"); w.lost = true; return nil }},
	{ebiten.KeyQ, "Q", "quit", nil, func(*window) error { return ebiten.Termination }},
}

func (w *window) readControls() error {
	for _, c := range controls {
		if inpututil.IsKeyJustPressed(c.key) {
			w.reworded = true
			if err := c.act(w); err != nil {
				return err
			}
		}
	}
	w.touches = inpututil.AppendJustPressedTouchIDs(w.touches[:0])
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyEscape):
		return ebiten.Termination
	case inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) || len(w.touches) > 0:
		return w.loop.SetFrameRate(either(w.loop.FrameRate() == gameloop.Hz(30), gameloop.Hz(60), gameloop.Hz(30)))
	}
	return nil
}

func (w *window) togglePause() error {
	either(w.loop.Paused(), w.loop.Resume, w.loop.Pause)()
	return nil
}

// after returns the choice that follows current, or the first.
func after[T comparable](choices []T, current T) T {
	return choices[(slices.Index(choices, current)+1)%len(choices)]
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
