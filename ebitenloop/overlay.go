package ebitenloop

import (
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop/internal/panel"
	"github.com/gameloop-go/gameloop/internal/hitch"
)

const (
	// Painting ten times a second costs a frame next to nothing, and figures that
	// changed in every frame could not be read.
	repaintEvery = 100 * time.Millisecond

	// The overlay grows with a window that is higher than this, or with the display's density.
	heightPerScale = 720
	overlayMargin  = 8
)

// An Overlay shows a loop's rates, a graph of its frames, and the last hitch with the function
// behind it, in the window's top right corner. It is drawn at the window's resolution, after the game.
// Give it to [Wrapper.WithOverlay] or [Config].Overlay.
type Overlay struct {
	// Hidden is what the key toggles. The game may set it too, from its own methods.
	Hidden bool

	key     ebiten.Key
	loop    *gameloop.Loop
	panel   *panel.Panel
	image   *ebiten.Image
	scale   float64 // that suits the window
	shown   bool
	painted time.Duration
}

// NewOverlay returns an overlay that key, such as ebiten.KeyF3, hides and shows.
func NewOverlay(key ebiten.Key) *Overlay { return &Overlay{key: key, panel: panel.New(), scale: 1} }

// The unexported methods do nothing on a nil Overlay.

func (o *Overlay) attach(loop *gameloop.Loop) {
	if o == nil {
		return
	}
	o.loop = loop
	watch := hitch.NewWatch(loop)
	loop.Observe(func(t gameloop.Timing) {
		o.panel.Add(t)
		if found, hitched := watch.Turn(t); hitched {
			o.panel.SetHitch(t, found.Samples)
		}
	})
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
	picture := o.panel.Paint(o.loop.Stats(), o.scale)
	if o.image == nil || o.image.Bounds() != picture.Rect {
		o.image = ebiten.NewImage(picture.Rect.Dx(), picture.Rect.Dy())
	}
	o.shown, o.painted = !o.Hidden, now
	o.image.WritePixels(picture.Pix)

	// Ebitengine stops showing pictures that the game leaves alone, so draw nothing on this one.
	var invisible ebiten.DrawImageOptions
	invisible.ColorScale.ScaleAlpha(0)
	offscreen.DrawImage(o.image, &invisible)
}

func (o *Overlay) draw(final ebiten.FinalScreen, windowWidth float64) {
	if o == nil || !o.shown {
		return
	}
	size := final.Bounds().Size()
	o.scale = overlayScale(size.X, size.Y, float64(size.X)/max(windowWidth, 1))
	spare := float64(size.X - o.image.Bounds().Dx())
	margin := math.Round(min(overlayMargin*o.scale, max(spare/2, 0)))
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(spare-margin, margin)
	final.DrawImage(o.image, &options)
}

// overlayScale goes in eighths, so that dragging a window's edge seldom makes new letters.
func overlayScale(width, height int, density float64) float64 {
	scale := min(max(float64(height)/heightPerScale, density, 1), float64(width)/panel.Width)
	return min(max(math.Floor(scale*8)/8, 0.5), 8)
}
