// Package panel paints the overlay's picture, on the CPU and without allocating.
package panel

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/stack"
)

// The size of the picture at a scale of 1, in pixels.
const (
	Width  = frames + 2*padding
	Height = 132
)

const (
	frames  = 252 // in the graph, a pixel each
	padding = 6

	graphTop, graphHeight = 50, 48

	lineHeight  = 14
	longestName = frames/letterWidth - len("hitch 999.9 ms ")
)

var (
	backdrop   = image.NewUniform(color.RGBA{R: 0x0c, G: 0x0f, B: 0x16, A: 0xe8})
	bright     = image.NewUniform(color.RGBA{R: 0xe8, G: 0xec, B: 0xf4, A: 0xff})
	faint      = image.NewUniform(color.RGBA{R: 0x93, G: 0xa0, B: 0xb8, A: 0xff})
	tickInk    = image.NewUniform(color.RGBA{R: 0xff, G: 0xc2, B: 0x4b, A: 0xff})
	drawInk    = image.NewUniform(color.RGBA{R: 0x5a, G: 0xa9, B: 0xff, A: 0xff})
	waitInk    = image.NewUniform(color.RGBA{R: 0x66, G: 0x75, B: 0x9a, A: 0xff})
	droppedInk = image.NewUniform(color.RGBA{R: 0xff, G: 0x6b, B: 0x6b, A: 0xff})
)

// A Panel keeps the recent frames, and a picture to paint them in.
type Panel struct {
	timings [frames]gameloop.Timing // a ring
	oldest  int

	hitchLength time.Duration // of the last, or zero
	hitchName   string

	scale   float64
	picture *image.RGBA
	pen     font.Drawer
	digits  []byte
}

// New returns a panel with no frames.
func New() *Panel { return new(Panel) }

// Add puts a frame in the graph.
func (p *Panel) Add(timing gameloop.Timing) {
	p.timings[p.oldest], p.oldest = timing, (p.oldest+1)%frames
}

// SetHitch makes a frame the last hitch.
func (p *Panel) SetHitch(t gameloop.Timing, samples []hitch.Sample) {
	work := t.TickTime + t.DrawTime
	p.hitchLength, p.hitchName = t.RealDelta, hitch.Culprit(samples).Function
	switch {
	case t.PresentTime > 3*work:
		p.hitchName = "presenting"
	case t.WaitTime > 3*work:
		p.hitchName = "woke late"
	case p.hitchName != "":
		p.hitchName = stack.Short(p.hitchName)
	case t.TickTime > t.DrawTime:
		p.hitchName = "in ticks"
	default:
		p.hitchName = "in drawing"
	}
	p.hitchName = shorten(p.hitchName)
}

// shorten drops a name's package and receiver before it cuts into the function's own, which it then marks.
func shorten(name string) string {
	for len(name) > longestName {
		_, rest, found := strings.Cut(name, ".")
		if !found || strings.HasPrefix(rest, "func") {
			return name[:longestName-2] + ".."
		}
		name = rest
	}
	return name
}

// Paint returns the picture at a scale, which the next call paints over.
func (p *Panel) Paint(stats gameloop.Stats, scale float64) *image.RGBA {
	if scale != p.scale {
		p.scale = scale
		p.picture = image.NewRGBA(p.rect(0, 0, Width, Height))
		p.pen = font.Drawer{Dst: p.picture, Face: newLetters(scale)}
	}
	draw.Draw(p.picture, p.picture.Rect, backdrop, image.Point{}, draw.Src)

	p.line(1 + lineHeight)
	p.figure("FPS ", stats.FPS, "  ", faint)
	p.figure("TPS ", stats.TPS, "  ", faint)
	p.figure("1% low ", stats.LowFPS, "", faint)

	p.line(1 + 2*lineHeight)
	p.figure("waits ", waited(stats), " ms  ", faint)
	if stats.Locked {
		p.figure("display ", stats.RefreshRate, " Hz", faint)
	} else {
		p.write("display unknown", faint)
	}

	p.line(1 + 3*lineHeight)
	p.figure("delay ", milliseconds(stats.Delay), " ms  ", faint)
	p.write("missed ", faint)
	p.number(float64(min(stats.Missed, 999_999)), 0)

	if stats.Idle > 0 {
		p.write("  idle ", faint)
		p.number(min(stats.Idle.Seconds(), 9999), 0)
		p.write(" s", faint)
	}

	p.paintGraph(stats.P50)

	p.line(Height - padding - lineHeight)
	p.figure("ticks ", milliseconds(stats.TickTime), "  ", tickInk)
	p.figure("draw ", milliseconds(stats.DrawTime), "  ", drawInk)
	p.write("wait  ", waitInk)
	p.write("lost", droppedInk)

	if p.line(Height - padding); p.hitchLength == 0 {
		p.write("no hitch yet", faint)
	} else {
		p.figure("hitch ", milliseconds(p.hitchLength), " ms ", droppedInk)
		p.write(p.hitchName, bright)
	}
	return p.picture
}

// waited is in milliseconds, and includes presenting. The mean wait may be over other frames than the rate is.
func waited(stats gameloop.Stats) float64 {
	return min(milliseconds(stats.WaitTime), 1000/stats.FPS)
}

func (p *Panel) pixels(length int) int { return int(math.Round(float64(length) * p.scale)) }

func (p *Panel) rect(left, top, right, bottom int) image.Rectangle {
	return image.Rect(p.pixels(left), p.pixels(top), p.pixels(right), p.pixels(bottom))
}

// line moves the pen to the start of a line of text.
func (p *Panel) line(baseline int) { p.pen.Dot = fixed.P(p.pixels(padding), p.pixels(baseline)) }

// paintGraph stacks each frame's parts, on a scale that has room for about two
// usual frames, and doubles or halves as those change.
func (p *Panel) paintGraph(usual time.Duration) {
	ceiling := 2500 * time.Microsecond
	for ceiling < min(usual, time.Hour)*7/4 {
		ceiling *= 2
	}
	for x := range frames {
		t := &p.timings[(p.oldest+x)%frames]
		bar := func(height time.Duration, ink *image.Uniform) {
			top := graphTop + graphHeight - int(min(height, ceiling)*graphHeight/ceiling)
			draw.Draw(p.picture, p.rect(padding+x, top, padding+x+1, graphTop+graphHeight), ink, image.Point{}, draw.Src)
		}
		if t.Dropped > 0 {
			bar(ceiling, droppedInk)
			continue
		}
		bar(t.RealDelta, waitInk)
		bar(t.TickTime+t.DrawTime, drawInk)
		bar(t.TickTime, tickInk)
	}
	draw.Draw(p.picture, p.rect(padding, graphTop-1, padding+frames, graphTop), waitInk, image.Point{}, draw.Src)
	p.line(graphTop + 12)
	p.figure("", milliseconds(ceiling), " ms", faint)
}

// figure writes a value with at most four digits, where the last text ended.
func (p *Panel) figure(label string, value float64, unit string, ink *image.Uniform) {
	decimals := 1
	if value >= 999.95 {
		decimals = 0
	}
	p.write(label, ink)
	p.number(value, decimals)
	p.write(unit, ink)
}

func (p *Panel) number(value float64, decimals int) {
	p.digits = strconv.AppendFloat(p.digits[:0], value, 'f', decimals, 64)
	p.pen.Src = bright
	p.pen.DrawBytes(p.digits)
}

func (p *Panel) write(text string, ink *image.Uniform) {
	p.pen.Src = ink
	p.pen.DrawString(text)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
