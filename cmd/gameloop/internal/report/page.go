package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/plain"
	"github.com/gameloop-go/gameloop/internal/stack"
)

// MostOnPage is how many files a page can show side by side.
const MostOnPage = 16

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"plain":   plain.Text,
	"short":   stack.Short,
	"seconds": func(ms float64) float64 { return ms / 1000 },
}).Parse(pageSource))

type pageFile struct {
	*Report
	Color    template.CSS
	Rows     string
	Timeline template.HTML
}

// Share is a part's mean as a percentage of the mean frame.
func (f pageFile) Share(p Part) float64 { return min(100*p.MeanMs*float64(f.Frames)/f.TotalMs, 100) }

// IsPage reports whether data is the start of what WriteHTML writes. Pages of earlier
// releases must pass too, so the template has to keep its first lines.
func IsPage(data []byte) bool {
	start, _, _ := strings.Cut(pageSource, "{{")
	return bytes.HasPrefix(data, []byte(start))
}

// WriteHTML writes one page that needs no script and no network.
func WriteHTML(out io.Writer, reports []*Report) error {
	var failure error
	// No text from a file is in any plot, so their markup can be trusted.
	inline := func(p *plot.Plot, width, height vg.Length) template.HTML {
		markup, err := svg(p, width, height)
		if err != nil {
			failure = err
		}
		return template.HTML(markup) //nolint:gosec // See above.
	}
	s := scaleOf(reports)
	page := struct {
		Files                     []pageFile
		Distribution, Percentiles template.HTML
	}{Distribution: inline(distribution(reports), 420, 240), Percentiles: inline(percentiles(reports, s), 420, 240)}
	for i, r := range reports {
		ink := colorOf(i)
		page.Files = append(page.Files, pageFile{
			Report: r, Rows: r.rows(),
			Color:    template.CSS(fmt.Sprintf("#%02x%02x%02x", ink.R, ink.G, ink.B)), //nolint:gosec // From the palette.
			Timeline: inline(timeline(r, ink, min(mostColumns, pageColumns/len(reports)), s), 860, 200),
		})
	}
	if failure != nil {
		return failure
	}
	return pageTemplate.Execute(out, page)
}

var fontFamily = regexp.MustCompile(`font-family:[^;]*`)

func svg(p *plot.Plot, width, height vg.Length) (string, error) {
	const margin = 8 // The plot leaves none, and a browser's font may be wider than it reckons.
	canvas := vgsvg.New(width, height)
	p.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var markup bytes.Buffer
	if _, err := canvas.WriteTo(&markup); err != nil {
		return "", err
	}
	// Drop the XML prologue, and name fonts that every system has.
	_, body, _ := bytes.Cut(markup.Bytes(), []byte("<svg"))
	return "<svg" + fontFamily.ReplaceAllString(string(body), "font-family:Arial,sans-serif"), nil
}
