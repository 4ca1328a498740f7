//go:build !android && !ios && !js && !nintendosdk && !playstation5

package ebitenloop

import "github.com/hajimehoshi/ebiten/v2"

const onDesktop = true

func isHidden() bool { return ebiten.IsWindowMinimized() || !ebiten.IsWindowVisible() }
