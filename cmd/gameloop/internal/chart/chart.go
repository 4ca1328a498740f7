// Package chart gives the project's plots one look.
package chart

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	_ "gonum.org/v1/plot/vg/vgimg" // PNG
	_ "gonum.org/v1/plot/vg/vgsvg" // SVG
)

// The colors of ordinary data, and of what deserves attention.
var (
	Blue   = color.RGBA{R: 0x3b, G: 0x6e, B: 0xa8, A: 0xff}
	Orange = color.RGBA{R: 0xd9, G: 0x48, B: 0x1e, A: 0xff}
)

// New returns an empty plot with a light grid.
func New(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding, p.X.Label.Text, p.Y.Label.Text = title, 8, x, y
	for _, style := range []*text.Style{
		&p.Title.TextStyle, &p.Legend.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		style.Font.Variant = "Sans"
	}
	p.Legend.Top, p.Legend.TextStyle.Font.Size = true, 10
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 0xe4}
	p.Add(grid)
	return p
}

// TicksAt marks an axis at the given values.
func TicksAt(values ...float64) (ticks plot.ConstantTicks) {
	for _, value := range values {
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(math.Round(value*1000)/1000, 'f', -1, 64)})
	}
	return ticks
}

// EvenTicks labels an axis in steps of 1, 2 or 5 times a power of ten, at most so many times.
type EvenTicks int

// Ticks implements [plot.Ticker].
func (most EvenTicks) Ticks(from, to float64) []plot.Tick {
	least := max((to-from)/float64(most), 0.001)
	step := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	var values []float64
	for i := range int(most) + 1 {
		if value := (math.Ceil(from/step) + float64(i)) * step; value <= to {
			values = append(values, value)
		}
	}
	return TicksAt(values...)
}
