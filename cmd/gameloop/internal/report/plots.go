package report

import (
	"image/color"
	"math"
	"sort"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/capture"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/chart"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/quantile"
)

const (
	// A timeline has at most mostColumns, and a page pageColumns in all, which
	// bounds its size whatever the number of frames.
	mostColumns = 1000
	pageColumns = 4000

	// Past this ratio of longest to typical, a linear axis would flatten the rest.
	logarithmicBeyond = 12

	distributionBins = 80
	mostNines        = 5
	timeLabels       = 20
)

var palette = [...]color.RGBA{
	chart.Blue, {R: 0x1b, G: 0x9e, B: 0x77, A: 0xff}, {R: 0x8e, G: 0x5b, B: 0xb5, A: 0xff}, {R: 0xc9, G: 0x91, B: 0x0a, A: 0xff},
	{R: 0xd1, G: 0x4f, B: 0x93, A: 0xff}, {R: 0x17, G: 0xa2, B: 0xb8, A: 0xff}, {R: 0x7a, G: 0x55, B: 0x3a, A: 0xff}, {R: 0x55, G: 0x5c, B: 0x66, A: 0xff},
}

func colorOf(file int) color.RGBA { return palette[file%len(palette)] }

// A scale is the frame-time axis that every file shares, so that they compare.
type scale struct {
	least, most float64
	logarithmic bool
}

func scaleOf(reports []*Report) scale {
	s, typical := scale{least: math.Inf(1)}, math.Inf(1)
	for _, r := range reports {
		s.most, typical = max(s.most, r.MaxMs*1.08), min(typical, max(r.MedianMs, 0.001))
		s.least = min(s.least, r.MinMs)
	}
	if s.logarithmic = s.most > logarithmicBeyond*typical; s.logarithmic {
		s.least = max(s.least, typical/8) / 1.1
	} else {
		s.least = 0
	}
	return s
}

func (s scale) clamp(ms float64) float64 { return max(ms, s.least) }

func (s scale) apply(axis *plot.Axis) {
	axis.Min, axis.Max = s.least, s.most
	if !s.logarithmic {
		axis.Tick.Marker = chart.EvenTicks(8)
		return
	}
	var values []float64
	for decade := 0.001; decade < s.most; decade *= 10 {
		if values = append(values, decade); s.most < 2000*s.least {
			values = append(values, 2*decade, 5*decade)
		}
	}
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, chart.TicksAt(values...)
}

// A column is a stretch of time, with the extremes of the frames in it.
type column struct {
	low, high, hitch plotter.XY
	used             bool
}

// reduce keeps the shortest and longest frame of each column, so that no spike
// is hidden, and marks the worst hitch in it.
func (r *Report) reduce(count int) (line, hitches plotter.XYs) {
	var span float64
	r.eachFrame(func(_ int, start float64) { span = max(span, start) })
	columns, next := make([]column, count), r.hitches
	r.eachFrame(func(i int, start float64) {
		point := plotter.XY{X: start, Y: r.stream.Lengths[i]}
		c := &columns[min(int(start/max(span, shortestFrame)*float64(count)), count-1)]
		if !c.used || point.Y < c.low.Y {
			c.low = point
		}
		if !c.used || point.Y > c.high.Y {
			c.high = point
		}
		if c.used = true; len(next) > 0 && int(next[0]) == i {
			if next = next[1:]; point.Y > c.hitch.Y {
				c.hitch = point
			}
		}
	})
	for _, c := range columns {
		switch {
		case !c.used:
		case c.low == c.high:
			line = append(line, c.low)
		case c.low.X < c.high.X:
			line = append(line, c.low, c.high)
		default:
			line = append(line, c.high, c.low)
		}
		if c.hitch.Y > 0 {
			hitches = append(hitches, c.hitch)
		}
	}
	return line, hitches
}

func addLine(p *plot.Plot, points plotter.XYs, ink color.Color) {
	style := plotter.DefaultLineStyle
	style.Color = ink
	p.Add(&plotter.Line{XYs: points, LineStyle: style})
}

func timeline(r *Report, ink color.Color, columns int, s scale) *plot.Plot {
	p := chart.New("", "seconds", "frame time, ms")
	p.X.Tick.Marker = chart.EvenTicks(timeLabels)
	points, hitches := r.reduce(columns)
	var line plotter.XYs
	for i, point := range points {
		point.Y = s.clamp(point.Y)
		line = append(line, point)
		// A stall is drawn as wide as it was long, not as a slope to the next frame.
		if point.Y > r.TotalMs/float64(columns)*2 && i+1 < len(points) && !r.Sampled {
			line = append(line, plotter.XY{X: min(point.X+point.Y/1000, points[i+1].X), Y: point.Y})
		}
	}
	addLine(p, line, ink)
	if len(hitches) > 0 {
		p.Add(&plotter.Scatter{XYs: hitches, GlyphStyle: draw.GlyphStyle{Color: chart.Orange, Radius: 2.5, Shape: draw.CircleGlyph{}}})
	}
	s.apply(&p.Y)
	if d := r.stream.Detail; d != nil && len(d.IdleSpans) > 0 {
		p.X.Min, p.X.Max = min(p.X.Min, d.IdleSpans[0].From), max(p.X.Max, d.IdleSpans[len(d.IdleSpans)-1].To)
		p.Add(shading(d.IdleSpans))
	}
	return p
}

// shading covers the spans that are left out of the figures, if they are wide enough to see.
type shading []capture.Span

func (s shading) Plot(c draw.Canvas, p *plot.Plot) {
	x, _ := p.Transforms(&c)
	for _, span := range s {
		if left, right := x(span.From), x(span.To); right-left >= 2 {
			c.FillPolygon(color.Gray{Y: 0xdd}, []vg.Point{{X: left, Y: c.Min.Y}, {X: right, Y: c.Min.Y}, {X: right, Y: c.Max.Y}, {X: left, Y: c.Max.Y}})
		}
	}
}

// distribution covers all but the extremes, which the other plots show.
func distribution(reports []*Report) *plot.Plot {
	p := chart.New("", "frame time, ms (without the extremes)", "% of frames")
	p.X.Tick.Marker, p.Y.Tick.Marker = chart.EvenTicks(8), chart.EvenTicks(8)
	from, to := math.Inf(1), 0.0
	for _, r := range reports {
		from, to = min(from, quantile.Of(r.sorted, 0.005)), max(to, min(quantile.Of(r.sorted, 0.995), 2*r.P90Ms))
	}
	pad := max((to-from)/20, to/200, 0.001)
	from, to = max(from-pad, 0), to+pad
	for file, r := range reports {
		points := plotter.XYs{{X: from}}
		for bin := range distributionBins {
			left, right := from+(to-from)*float64(bin)/distributionBins, from+(to-from)*float64(bin+1)/distributionBins
			share := 100 * float64(sort.SearchFloat64s(r.sorted, right)-sort.SearchFloat64s(r.sorted, left)) / float64(r.Frames)
			points = append(points, plotter.XY{X: left, Y: share}, plotter.XY{X: right, Y: share})
		}
		addLine(p, append(points, plotter.XY{X: to}), colorOf(file))
	}
	return p
}

// percentiles stretches the tail: each step along is another nine.
func percentiles(reports []*Report, s scale) *plot.Plot {
	const stepsPerNine = 20
	p := chart.New("", "percentile", "frame time, ms")
	for file, r := range reports {
		var points plotter.XYs
		for step := 0; step <= mostNines*stepsPerNine; step++ {
			nines := float64(step) / stepsPerNine
			points = append(points, plotter.XY{X: nines, Y: s.clamp(quantile.Of(r.sorted, 1-math.Pow(10, -nines)))})
			if math.Pow(10, nines) > 10*float64(r.Frames) {
				break
			}
		}
		addLine(p, points, colorOf(file))
	}
	ticks := plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: math.Log10(2), Label: "50"}}
	for nines := 1; nines <= mostNines; nines++ {
		ticks = append(ticks, plot.Tick{Value: float64(nines), Label: strconv.FormatFloat(100-math.Pow10(2-nines), 'f', max(nines-2, 0), 64)})
	}
	p.X.Tick.Marker = ticks
	s.apply(&p.Y)
	return p
}
