package ebitenloop

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop/internal/panel"
)

const (
	// Painting ten times a second costs a frame next to nothing, and figures that
	// changed in every frame could not be read.
	repaintEvery = 100 * time.Millisecond

	// The overlay doubles at 900 pixels of height, and trebles at 1440.
	heightPerScale = 540
	overlayMargin  = 8
)

// An Overlay shows a loop's rates and a graph of its frames in the window's top
// right corner. It is drawn at the window's resolution, after the game and outside
// its timing. Give it to [Wrapper.WithOverlay] or [Config].Overlay.
type Overlay struct {
	// Hidden is what the key toggles. The game may set it too, from its own methods.
	Hidden bool

	key     ebiten.Key
	loop    *gameloop.Loop
	panel   *panel.Panel
	image   *ebiten.Image
	shown   bool
	painted time.Duration
}

// NewOverlay returns an overlay that key, such as ebiten.KeyF3, hides and shows.
func NewOverlay(key ebiten.Key) *Overlay { return &Overlay{key: key, panel: panel.New()} }

// The unexported methods do nothing on a nil Overlay.

func (o *Overlay) attach(loop *gameloop.Loop) {
	if o != nil {
		o.loop = loop
		loop.Observe(o.panel.Add)
	}
}

func (o *Overlay) readKey() {
	if o != nil && inpututil.IsKeyJustPressed(o.key) {
		o.Hidden = !o.Hidden
	}
}

// refresh paints the overlay if it is time to.
func (o *Overlay) refresh(offscreen *ebiten.Image) {
	if o == nil {
		return
	}
	now := o.loop.Now()
	if o.shown == !o.Hidden && (o.Hidden || now-o.painted < repaintEvery) {
		return
	}
	if o.image == nil {
		o.image = ebiten.NewImage(panel.Width, panel.Height)
	}
	o.shown, o.painted = !o.Hidden, now
	o.image.WritePixels(o.panel.Paint(o.loop.Stats()).Pix)

	// Ebitengine stops showing pictures that the game leaves alone, so draw nothing on this one.
	var invisible ebiten.DrawImageOptions
	invisible.ColorScale.ScaleAlpha(0)
	offscreen.DrawImage(o.image, &invisible)
}

func (o *Overlay) draw(final ebiten.FinalScreen) {
	if o == nil || !o.shown {
		return
	}
	size := final.Bounds().Size()
	scale, margin := overlayScale(size.X, size.Y)
	var options ebiten.DrawImageOptions
	options.GeoM.Scale(scale, scale)
	options.GeoM.Translate(float64(size.X)-panel.Width*scale-margin, margin)
	if scale < 1 {
		options.Filter = ebiten.FilterLinear
	}
	final.DrawImage(o.image, &options)
}

// overlayScale is whole, to keep the letters sharp, unless the window is too narrow.
func overlayScale(width, height int) (scale, margin float64) {
	fits := width / (panel.Width + 2*overlayMargin)
	if fits == 0 {
		return min(float64(width)/panel.Width, 1), 0
	}
	scale = float64(min(max((height+heightPerScale/3)/heightPerScale, 1), fits))
	return scale, overlayMargin * scale
}
