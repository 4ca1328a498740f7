// Package ebitenloop puts a [gameloop.Loop] under an Ebitengine game, in one of
// two ways. docs/ebitengine.md helps to choose, and ports a game step by step.
//
// [Wrap] runs any ebiten.Game unchanged:
//
//	ebiten.RunGame(ebitenloop.Wrap(game))
//
// Ebitengine keeps the ticks. The game can then have a smoothed frame delta,
// interpolation, a frame cap apart from vsync, statistics and recordings.
//
// [Run] gives the ticks to the loop, which adds pause, speed, fractional rates,
// replay and netcode. A frame may then run no tick or several, so a tick must read
// its [Input] and not package inpututil, which would miss or double presses. Menus
// and hotkeys, which must also work while paused, belong in [MenuUpdater].
// Under Run, ebiten.TPS is -1 and ebiten.Tick counts frames.
//
// Either can show an [Overlay]. A [Driver] plays a game for Run in a test, with no window.
package ebitenloop
