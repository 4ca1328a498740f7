// Package ebitenloop runs an Ebitengine game on a [gameloop.Loop], which adds
// interpolation, a frame cap apart from vsync, a frame delta, fractional tick
// rates, speed and pause.
//
// To move a game over, give Update a tick and an [Input], give Draw a frame,
// and call [Run] in place of ebiten.RunGame.
//
// A frame may run no tick or several, so a tick must read its Input and not
// package inpututil, which would miss or double presses. Menus and hotkeys,
// which must also work while paused, belong in [FrameUpdater], where inpututil
// is right.
//
// Under Run, ebiten.TPS is -1 and ebiten.Tick counts frames. Ebitengine has no
// input timestamps, so a frame's input goes to the next tick, and two taps of
// one key in a frame merge. docs/hosts.md lists the other limits.
package ebitenloop
