//go:build !nowindow

package demo

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

const ballRadius = 10

// A painter draws text, boxes and balls, cheaply enough for a software renderer.
type painter struct {
	screen                    *ebiten.Image
	ball                      *ebiten.Image
	small, body, bold, figure text.Face
}

func newPainter() (*painter, error) {
	regular, err1 := text.NewGoTextFaceSource(bytes.NewReader(goregular.TTF))
	bold, err2 := text.NewGoTextFaceSource(bytes.NewReader(gobold.TTF))
	return &painter{
		small:  &text.GoTextFace{Source: regular, Size: 12},
		body:   &text.GoTextFace{Source: regular, Size: 14},
		bold:   &text.GoTextFace{Source: bold, Size: 14},
		figure: &text.GoTextFace{Source: bold, Size: 22},
	}, errors.Join(err1, err2)
}

// write returns where the text ends.
func (p *painter) write(s string, face text.Face, x, y float64, ink color.Color) float64 {
	var options text.DrawOptions
	options.GeoM.Translate(math.Round(x), y)
	options.ColorScale.ScaleWithColor(ink)
	text.Draw(p.screen, s, face, &options)
	width, _ := text.Measure(s, face, 0)
	return x + width
}

func (p *painter) box(x, y, width, height float64, fill color.Color) {
	vector.FillRect(p.screen, float32(x), float32(y), float32(width), float32(height), fill, false)
}

func (p *painter) dot(x, y, scale float64, fill color.Color, opacity float32) {
	if p.ball == nil {
		p.ball = ebiten.NewImageFromImage(disc())
	}
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	options.GeoM.Translate(-ballRadius-1, -ballRadius-1)
	options.GeoM.Scale(scale, scale)
	options.GeoM.Translate(x, y)
	options.ColorScale.ScaleWithColor(fill)
	options.ColorScale.ScaleAlpha(opacity)
	p.screen.DrawImage(p.ball, &options)
}

func disc() image.Image {
	const size = 2*ballRadius + 2
	mask := image.NewAlpha(image.Rect(0, 0, size, size))
	for i := range mask.Pix {
		distance := math.Hypot(float64(i%size)+0.5-size/2, float64(i/size)+0.5-size/2)
		mask.Pix[i] = uint8(255 * min(max(ballRadius+0.5-distance, 0), 1))
	}
	return mask
}
