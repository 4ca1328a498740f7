package panel

import (
	"image"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	letterWidth  = 7
	widthPerSize = 0.6 // of Go Mono
)

// newLetters draws ASCII once at a scale, so that text is sharp and costs only copies.
func newLetters(scale float64) *basicfont.Face {
	width := int(letterWidth * scale)
	size := float64(width) / widthPerSize
	ascent, descent := int(math.Ceil(size*0.9)), int(math.Ceil(size*0.25))
	mask := image.NewAlpha(image.Rect(0, 0, width, (ascent+descent)*(128-' ')))

	// Neither fails on a font that is built in.
	outlines, _ := opentype.Parse(gomono.TTF)
	face, _ := opentype.NewFace(outlines, &opentype.FaceOptions{Size: size, DPI: 72})
	pen := font.Drawer{Dst: mask, Src: image.Opaque, Face: face}
	for letter := ' '; letter <= '~'; letter++ {
		pen.Dot = fixed.P(0, int(letter-' ')*(ascent+descent)+ascent)
		pen.DrawString(string(letter))
	}
	return &basicfont.Face{
		Advance: width, Width: width, Height: ascent + descent, Ascent: ascent, Descent: descent, Mask: mask,
		Ranges: []basicfont.Range{{Low: ' ', High: '~' + 1}, {Low: '\ufffd', High: '\ufffe', Offset: '?' - ' '}},
	}
}
