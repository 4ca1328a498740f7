package ebitenloop

import (
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"
)

// A screen passes Ebitengine's optional calls on to a game, and adds the overlay.
type screen struct {
	game interface {
		Layout(outsideWidth, outsideHeight int) (screenWidth, screenHeight int)
	}
	overlay       *Overlay // or nil
	finish        func()   // is called when the game has drawn all that it will
	idle          bool     // the loop has no frame for this one of Ebitengine's
	speck         *ebiten.Image
	resizing      int // the frames for which that may still be going on
	resized       bool
	width, height float64 // of the window, in the system's units

	// A game that embeds its Wrapper has these methods from it, and so calls them back.
	inLayout, inFinalScreen bool
}

// Layout calls the game's.
func (s *screen) Layout(outsideWidth, outsideHeight int) (screenWidth, screenHeight int) {
	return s.game.Layout(outsideWidth, outsideHeight)
}

// LayoutF calls the game's if it has one, and otherwise its Layout.
func (s *screen) LayoutF(outsideWidth, outsideHeight float64) (screenWidth, screenHeight float64) {
	s.resized = s.resized || s.width != 0 && (outsideWidth != s.width || outsideHeight != s.height)
	s.width, s.height = outsideWidth, outsideHeight
	if game, ok := s.game.(ebiten.LayoutFer); ok && !s.inLayout {
		s.inLayout = true
		defer func() { s.inLayout = false }()
		return game.LayoutF(outsideWidth, outsideHeight)
	}
	width, height := s.Layout(max(int(outsideWidth), 1), max(int(outsideHeight), 1))
	return float64(width), float64(height)
}

// In a live resize macOS presents on the main thread, so for so many frames after a change of size that is not kept busy.
const resizeFrames = 30

// takeResize is called once in each frame.
func (s *screen) takeResize() (resized bool) {
	if s.resizing = max(s.resizing-1, 0); s.resized {
		s.resizing = resizeFrames
	}
	resized, s.resized = s.resized, false
	return resized
}

func (s *screen) mayBeResizing() bool { return runtime.GOOS == "darwin" && s.resizing > 0 }

// showAgain has Ebitengine show the picture that it has, in case the window was covered. It shows only one that is drawn on.
func (s *screen) showAgain(image *ebiten.Image) {
	if image == nil {
		return
	}
	if s.speck == nil {
		s.speck = ebiten.NewImage(1, 1)
	}
	image.DrawImage(s.speck, nil)
}

// drawn ends the frame's work, unless the game has a final screen still to draw.
func (s *screen) drawn() {
	if _, more := s.game.(ebiten.FinalScreenDrawer); !more {
		s.finish()
	}
}

// DrawFinalScreen calls the game's if it has one, and otherwise Ebitengine's.
func (s *screen) DrawFinalScreen(final ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	if s.inFinalScreen {
		ebiten.DefaultDrawFinalScreen(final, offscreen, geoM)
		return
	}
	if game, ok := s.game.(ebiten.FinalScreenDrawer); ok {
		s.inFinalScreen = true
		game.DrawFinalScreen(final, offscreen, geoM)
		s.inFinalScreen = false
		s.finish()
	} else {
		ebiten.DefaultDrawFinalScreen(final, offscreen, geoM)
	}
	s.overlay.draw(final, s.width)
}
