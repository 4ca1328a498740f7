package compare

import (
	"bytes"
	"cmp"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/chart"
)

var barColors = [...]color.Color{color.RGBA{R: 0xa9, G: 0xc4, B: 0xe4, A: 0xff}, chart.Blue, color.RGBA{R: 0x1b, G: 0x33, B: 0x52, A: 0xff}}

const chartWidth, chartHeight = 12 * vg.Inch, 4.6 * vg.Inch

// IsChart reports whether data is the start of a picture of the size that Chart draws.
func IsChart(data []byte) bool {
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil {
		return size.Width == int(chartWidth.Dots(vgimg.DefaultDPI)+0.5) && size.Height == int(chartHeight.Dots(vgimg.DefaultDPI)+0.5)
	}
	return bytes.Contains(data, fmt.Appendf(nil, "Plotinum VG -->\n<svg width=\"%.5gpt\" height=\"%.5gpt\"", chartWidth, chartHeight))
}

// ChartFormat returns "svg" or "png", by the file's name.
func ChartFormat(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if format != "svg" && format != "png" {
		return "", fmt.Errorf("%q must end in .svg or .png", path)
	}
	return format, nil
}

// Chart draws the frame rates beside a perfect one, and error against CPU.
func Chart(out io.Writer, path string, results []Result, options Options) error {
	format, err := ChartFormat(path)
	if err != nil {
		return err
	}
	rates, err := ratePlot(results, options)
	if err != nil {
		return err
	}
	costs, err := costPlot(results)
	if err != nil {
		return err
	}
	canvas, err := draw.NewFormattedCanvas(chartWidth, chartHeight, format)
	if err != nil {
		return err
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	rates.Draw(draw.Crop(page, 8, -5.2*vg.Inch, 8, -8))
	costs.Draw(draw.Crop(page, 7.1*vg.Inch, -12, 8, -8))
	_, err = canvas.WriteTo(out)
	return err
}

func newLabels(at plotter.XYs, texts []string, size font.Length) (*plotter.Labels, error) {
	labels, err := plotter.NewLabels(plotter.XYLabels{XYs: at, Labels: texts})
	if err != nil {
		return nil, err
	}
	for i := range labels.TextStyle {
		labels.TextStyle[i].Font.Variant, labels.TextStyle[i].Font.Size = "Sans", size
	}
	return labels, nil
}

// ratePlot cuts bars off at twice the target, and writes the average over each.
func ratePlot(results []Result, options Options) (*plot.Plot, error) {
	target := options.Rate.Hz()
	results = append(slices.Clone(results), Result{Name: "perfect", MinFPS: target, AvgFPS: target, MaxFPS: target})
	p := chart.New(fmt.Sprintf("Frames a second, aiming at %v with %v of work a frame", options.Rate, &options.Work), "", "FPS (bars stop at twice the target)")
	var (
		heights         [len(barColors)]plotter.Values
		names, averages []string
		tops            plotter.XYs
	)
	for i, r := range results {
		for kind, fps := range [...]float64{r.MinFPS, r.AvgFPS, r.MaxFPS} {
			heights[kind] = append(heights[kind], min(fps, 2*target))
		}
		names, averages = append(names, r.Name), append(averages, figure(r.AvgFPS, 2))
		tops = append(tops, plotter.XY{X: float64(i), Y: max(min(r.MaxFPS, 2*target), target) + target/30})
	}
	const width = 8
	for kind, name := range [...]string{"min", "avg (written above)", "max"} {
		bars, err := plotter.NewBarChart(heights[kind], width)
		if err != nil {
			return nil, err
		}
		bars.Color, bars.Offset, bars.LineStyle.Width = barColors[kind], vg.Length(kind-1)*width, 0
		p.Add(bars)
		p.Legend.Add(name, bars)
	}
	labels, err := newLabels(tops, averages, 9)
	if err != nil {
		return nil, err
	}
	for i := range labels.TextStyle {
		labels.TextStyle[i].XAlign = text.XCenter
	}
	perfect := plotter.NewFunction(func(float64) float64 { return target })
	perfect.Color, perfect.Dashes = chart.Orange, []vg.Length{4, 3}
	p.Add(labels, perfect)
	p.NominalX(names...)
	p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/5, text.XRight, text.YTop
	p.X.Min, p.X.Max, p.Y.Max = -0.5, float64(len(results))-0.5, 2.5*target
	p.Y.Tick.Marker = chart.TicksAt(0, target/2, target, 1.5*target, 2*target)
	return p, nil
}

func costPlot(results []Result) (*plot.Plot, error) {
	const leastError = 0.01 // for the logarithmic axis
	p := chart.New("Error against CPU: lower left is better", "CPU, % of a core", "p90 error, µs")
	results = slices.SortedFunc(slices.Values(results), func(a, b Result) int { return cmp.Compare(b.P90, a.P90) })
	var points, labelAt plotter.XYs
	var names []string
	mostCPU := slices.MaxFunc(results, func(a, b Result) int { return cmp.Compare(a.CPUPercent, b.CPUPercent) }).CPUPercent
	for _, r := range results {
		point := plotter.XY{X: r.CPUPercent, Y: max(r.P90, leastError)}
		label := point
		// Labels of points that nearly coincide are stacked downward.
		for _, other := range labelAt {
			if math.Abs(other.X-label.X) < mostCPU/3 {
				label.Y = min(label.Y, other.Y/1.75)
			}
		}
		points, labelAt, names = append(points, point), append(labelAt, label), append(names, r.Name)
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		return nil, err
	}
	labels, err := newLabels(labelAt, names, 10)
	if err != nil {
		return nil, err
	}
	dots.GlyphStyleFunc = func(i int) draw.GlyphStyle {
		if names[i] == ourName {
			return draw.GlyphStyle{Color: chart.Orange, Radius: 5, Shape: draw.CircleGlyph{}}
		}
		return draw.GlyphStyle{Color: chart.Blue, Radius: 3, Shape: draw.CircleGlyph{}}
	}
	labels.Offset = vg.Point{X: 8, Y: -3}
	p.Add(dots, labels)
	p.X.Min, p.X.Max = 0, mostCPU*1.15+1
	p.Y.Min, p.Y.Max = p.Y.Min/3, p.Y.Max*3
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, chart.TicksAt(0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6)
	return p, nil
}
