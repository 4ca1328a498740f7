package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/plain"
)

// mostListed keeps a capture of a whole desktop readable. JSON has them all.
const mostListed = 12

// WriteText prints the reports for a terminal.
func WriteText(out io.Writer, reports []*Report) error {
	var b strings.Builder
	for i, r := range reports {
		if i > 0 {
			b.WriteString("\n")
		}
		r.writeText(&b)
	}
	_, err := io.WriteString(out, b.String())
	return err
}

func (r *Report) writeText(b *strings.Builder) {
	line := func(label, format string, args ...any) {
		fmt.Fprintf(b, "  %-11s %s\n", label, plain.Text(fmt.Sprintf(format, args...)))
	}
	fmt.Fprintln(b, plain.Text(r.File))
	line("Format", "%s", r.Format)
	if r.Stream != "" {
		line("Stream", "%s", r.Stream)
	}
	if r.Sampled {
		line("Samples", "%d, taken at intervals: the figures are of these samples, and miss hitches between them", r.Frames)
	} else {
		line("Frames", "%d in %.2f s", r.Frames, r.TotalMs/1000)
	}
	line("FPS", "avg %.2f   min %.2f   max %.2f", r.AvgFPS, r.MinFPS, r.MaxFPS)
	line("Frame time", "median %.2f   p90 %.2f   p95 %.2f   p99 %.2f   p99.9 %.2f   max %.2f ms", r.MedianMs, r.P90Ms, r.P95Ms, r.P99Ms, r.P999Ms, r.MaxMs)
	const lows = "%.1f by percentile   %.1f by average of the worst   %.1f by integral of time"
	line("1% low", lows, r.Low1.Percentile, r.Low1.Average, r.Low1.Integral)
	line("0.1% low", lows, r.Low01.Percentile, r.Low01.Average, r.Low01.Integral)
	line("Stutter", "%.2f%% of the time is in %s over 2.5 times the trailing average", r.StutterPercent, r.rows())
	if r.DroppedMs > 0 {
		line("Dropped", "%.0f ms of real time were given up", r.DroppedMs)
	}
	for i, p := range r.Parts {
		label := map[int]string{ticksPart: "Time in", firstPhase: "Phases"}[i]
		line(label, "mean %7.3f   max %8.2f ms   %s", p.MeanMs, p.MaxMs, p.Name)
	}
	if r.HitchCount > len(r.Hitches) {
		line("Hitches", "%d, of which the worst:", r.HitchCount)
	} else {
		line("Hitches", "%d", r.HitchCount)
	}
	for _, h := range r.Hitches {
		line("", "%s", strings.TrimRight(fmt.Sprintf("%8.2f ms at %8.3f s   %s", h.Ms, h.Seconds, h.Blame()), " "))
	}
	if len(r.OtherStreams) > 0 {
		line("Not shown", "%d other streams; choose one with --process", len(r.OtherStreams))
	}
	for _, s := range r.OtherStreams[:min(len(r.OtherStreams), mostListed)] {
		line("", "%8d frames  %s", s.Frames, s.Stream)
	}
	for _, warning := range r.Warnings {
		line("Warning", "%s", warning)
	}
}
